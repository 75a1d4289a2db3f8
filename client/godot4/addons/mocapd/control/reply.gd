class_name MocapdReply
extends RefCounted
## What came of one call to the control port.

## Gives this reply, once it is filled in.
signal finished(reply: MocapdReply)

## The method that was called.
var method := ""
## The result of a call that succeeded. As in all of Godot's JSON, every number is a [float].
var result := {}
## It is empty if the call succeeded. Otherwise it is the server's kind of error, such as [code]unknown_clip[/code], or
## one of [code]unreachable[/code], [code]disconnected[/code], [code]timeout[/code], [code]wrong_port[/code],
## [code]bad_reply[/code] and [code]limit[/code].
var error := ""
## A sentence about the error.
var message := ""
## The JSON-RPC code of an error from the server, or else 0.
var code := 0
## The details of an error from the server, such as the [code]path[/code] of the parameter at fault.
var data := {}


func is_ok() -> bool:
	return error.is_empty()


## Emits [signal finished]. That is deferred, so that the caller is waiting by then, and cannot reenter the connection.
func finish() -> void:
	# The argument keeps the reply alive until then.
	_emit_finished.call_deferred(self)


## Finishes a call that has no answer from the server.
func fail(kind: String, sentence: String) -> void:
	error = kind
	message = sentence
	finish()


func _emit_finished(reply: MocapdReply) -> void:
	finished.emit(reply)
