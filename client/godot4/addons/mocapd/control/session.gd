extends RefCounted
## One connection to the control port: it writes calls as lines of JSON-RPC, and matches the replies to them.

signal event_received(event: Dictionary)

const Connection := preload("../wire/connection.gd")
const Json := preload("../json.gd")
const Messages := preload("../wire/messages.gd")
const Reply := preload("reply.gd")

const MAX_CALLS := 1024
const MAX_UNSENT_SIZE := 16 << 20
## The list of a crowd's characters takes some hundreds of bytes for each.
const MAX_LINE_SIZE := 128 << 20
const MAX_BYTES_A_POLL := 4 << 20
## A longer time between two polls counts as this many seconds, so a hitch of the game is not blamed on the server.
const LONGEST_STEP := 0.25
const NEWLINE := 10
const HELLO := "server.hello"

## Why the session has ended, or an empty string while it lasts.
var ending := ""

var _address: String
var _connection: Connection
var _unread := PackedByteArray()
var _last_id := 0
var _last_poll := Connection.now()
# The server answers calls in order, so the next reply is for the first of these.
var _calls: Array[Call] = []


func _init(host: String, port: int) -> void:
	_address = Connection.address_text(host, port)
	_connection = Connection.new(host.strip_edges(), port)


func send(reply: Reply, params: Dictionary, timeout: float) -> void:
	if _calls.size() >= MAX_CALLS or _connection.count_unsent() >= MAX_UNSENT_SIZE:
		reply.fail("limit", "1,024 calls, or 16 MiB of them, are already waiting")
		return
	_last_id += 1
	_calls.append(Call.new(_last_id, reply, timeout))
	var request := {"jsonrpc": "2.0", "id": _last_id, "method": reply.method, "params": params}
	_connection.send((Json.write(request) + "\n").to_utf8_buffer())


func is_idle() -> bool:
	return _calls.is_empty()


func poll() -> void:
	_take_bytes(_connection.poll(MAX_BYTES_A_POLL))
	if _connection.state == Connection.State.UNREACHABLE:
		end("unreachable", _connection.error)
	elif _connection.state == Connection.State.CLOSED:
		end("disconnected", "the server closed the connection")
	else:
		_count_down()


## Closes the connection, and fails every call that waits.
func end(error: String, what: String) -> void:
	if ending:
		return
	ending = "%s: %s" % [_address, what]
	for waiting in _calls:
		waiting.reply.fail(error, ending)
	_calls.clear()


# Only the first call is timed, since the server has not started on the others.
func _count_down() -> void:
	var step := minf(Connection.now() - _last_poll, LONGEST_STEP)
	_last_poll = Connection.now()
	if _calls.is_empty():
		return
	_calls[0].seconds_left -= step
	if _calls[0].seconds_left > 0.0:
		return
	if _connection.state == Connection.State.OPEN:
		end("timeout", "the server did not answer %s in time" % _calls[0].reply.method)
	else:
		end("unreachable", Connection.CANNOT_CONNECT)


func _take_bytes(bytes: PackedByteArray) -> void:
	var searched := _unread.size()
	_unread.append_array(bytes)
	if Messages.has_identifier(_unread):
		end("wrong_port", "this is the stream port, not the control port")
	var start := 0
	var line_end := _unread.find(NEWLINE, searched)
	while line_end >= 0 and ending.is_empty():
		_take_line(_unread.slice(start, line_end).get_string_from_utf8())
		start = line_end + 1
		line_end = _unread.find(NEWLINE, start)
	if start > 0:
		_unread = _unread.slice(start)
	if _unread.size() > MAX_LINE_SIZE:
		end("bad_reply", "a reply is over the limit of 128 MiB")


func _take_line(line: String) -> void:
	var parser := JSON.new()
	if parser.parse(line) != OK or parser.data is not Dictionary:
		end("bad_reply", "the answer is not JSON-RPC; is this the control port?")
		return
	var message: Dictionary = parser.data
	if not message.has("method"):
		_take_reply(message)
	elif Json.text(message, "method") == "event":
		event_received.emit(Json.object(message, "params"))


func _take_reply(message: Dictionary) -> void:
	var error := Json.object(message, "error")
	var kind := Json.text(Json.object(error, "data"), "kind", "internal")
	if _calls.is_empty():
		end("bad_reply", Json.text(error, "message", "a reply answers no call"))
		return
	# An error has no id if the server could not read the call.
	var id := Json.integer(message, "id", _calls[0].id if error else -1)
	if id != _calls[0].id or (error.is_empty() and message.get("result") is not Dictionary):
		end("bad_reply", "a reply does not answer its call")
		return
	var answered: Call = _calls.pop_front()
	var reply := answered.reply
	reply.result = Json.object(message, "result")
	if error:
		reply.error = kind
		reply.message = Json.text(error, "message")
		reply.code = Json.integer(error, "code", 0)
		reply.data = Json.object(error, "data")
	reply.finish()
	if error and reply.method == HELLO:
		end(reply.error, reply.message)


class Call:
	var id: int
	var reply: Reply
	var seconds_left: float

	func _init(own_id: int, own_reply: Reply, timeout: float) -> void:
		id = own_id
		reply = own_reply
		seconds_left = timeout
