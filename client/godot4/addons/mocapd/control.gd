class_name MocapdControl
extends Node
## Calls a mocapd server's control port, and passes on its events. It never blocks.
##
## [codeblock]
## var reply: MocapdReply = await $MocapdControl.request("transport.seek", {"character": "ada", "time": 2.5})
## if not reply.is_ok():
##     print(reply.message)
## [/codeblock]

## Events have started, or have started again after a break. [param snapshot] is the result of events.subscribe.
signal events_started(snapshot: Dictionary)
## [param event] has its [code]type[/code], its [code]tick[/code] and that type's fields.
signal event_received(event: Dictionary)
## Events have stopped, or could not start, for a reason that differs from the one before. The node tries again.
signal events_stopped(reason: String)

const Connection := preload("wire/connection.gd")
const Reply := preload("control/reply.gd")
const Session := preload("control/session.gd")

## The seconds between attempts to get events, and between checks that the server which sends them still answers.
const CHECK_PERIOD := 2.0

## The address is read for each new connection. [method close] ends the present one.
@export var host := "127.0.0.1"
@export_range(1, 65535) var port := 7701
## The seconds that the server may take over one call.
@export_range(0.1, 600.0, 0.1, "suffix:s") var timeout := 10.0
## Whether to stay connected, and emit [signal event_received].
@export var receive_events := false

## The control token. It is not exported, so that it is never saved with a scene.
var token := ""

var _session: Session
var _has_asked_for_events := false
var _next_check := 0.0
var _stop_reason := ""


func _init() -> void:
	# A pause menu can then call the server too.
	process_mode = Node.PROCESS_MODE_ALWAYS


func _exit_tree() -> void:
	close()


func _process(_delta: float) -> void:
	_keep_events_as_asked()
	if _session == null:
		return
	_session.poll()
	if _session.ending:
		if _has_asked_for_events:
			_report_stop(_session.ending)
		close()


## Calls a method, and returns a signal that gives its [MocapdReply]. Await that at once, or connect it, or ignore it.
## Calls run in the order in which they were made. One that fails is never repeated.
func request(method: String, params := {}) -> Signal:
	var reply := Reply.new()
	reply.method = method
	if not is_inside_tree():
		reply.fail("disconnected", "the MocapdControl is not in the scene tree")
		return reply.finished
	if _session == null:
		_open()
	_session.send(reply, params, timeout)
	return reply.finished


## Ends the connection, and fails the calls that wait. The next call makes a new one.
func close() -> void:
	var closing := _session
	_session = null
	_has_asked_for_events = false
	if closing:
		closing.end("disconnected", "the connection was closed before the reply came")


func _open() -> void:
	_session = Session.new(host, port)
	# It is deferred as replies are, which keeps the two in order.
	_session.event_received.connect(_on_event_received, CONNECT_DEFERRED)
	if token:
		request(Session.HELLO, {"token": token})


func _keep_events_as_asked() -> void:
	if _has_asked_for_events and not receive_events:
		_has_asked_for_events = false
		request("events.unsubscribe")
	if not receive_events or Connection.now() < _next_check:
		return
	_next_check = Connection.now() + CHECK_PERIOD
	if not _has_asked_for_events:
		_has_asked_for_events = true
		request("events.subscribe").connect(_on_subscribed)
	elif _session.is_idle():
		request(Session.HELLO, {"token": token} if token else {})


func _on_subscribed(reply: Reply) -> void:
	if reply.is_ok():
		_stop_reason = ""
		events_started.emit(reply.result)
	elif reply.code != 0:
		# The server refused. Any other failure ends the session, and is reported with that.
		_has_asked_for_events = false
		_report_stop(reply.message)


func _on_event_received(event: Dictionary) -> void:
	event_received.emit(event)


func _report_stop(reason: String) -> void:
	if reason != _stop_reason:
		_stop_reason = reason
		push_warning("mocapd: no events: " + reason.strip_escapes())
		events_stopped.emit.call_deferred(reason)
