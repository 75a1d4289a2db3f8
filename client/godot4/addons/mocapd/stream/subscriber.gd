class_name MocapdSubscriber
extends RefCounted
## Receives frames over TCP without ever blocking, and subscribes again after any fault.
##
## Set the properties, and then call [method poll] for every picture. They are read at each attempt.

## It subscribed, or met a fault that differs from the one before.
signal status_changed(fault: Fault, status: String)
## The server sent an error that does not end the subscription.
signal notice_received(notice: String)
## A character left the stage or the vicinity. The [method poll] that emits this may still return its last frames.
signal character_removed(description: Description)

enum Fault { NONE, UNREACHABLE, SILENT, DISCONNECTED, WRONG_PORT, REFUSED, MALFORMED }

const Connection := preload("../wire/connection.gd")
const Decoder := preload("../wire/decoder.gd")
const Description := preload("description.gd")
const Frame := preload("frame.gd")
const Messages := preload("../wire/messages.gd")
const Options := preload("options.gd")
const Requests := preload("../wire/requests.gd")
const Vicinity := preload("vicinity.gd")

# These are in seconds.
const FIRST_PAUSE := 0.1
const LONGEST_PAUSE := 2.0
const QUIET_BEFORE_PING := 0.5
const REST_AFTER_MOVE := 1.0 / 30.0

## A poll may read this many bytes for each character, which is about four frames.
const BYTES_A_CHARACTER := 4 << 10
## GDScript takes about a tenth of a second to decode this much, so more would freeze the game.
const CROWD_BYTES_A_POLL := 1 << 20

var host := "127.0.0.1"
var port := 7700
## The stream token, if the server has one.
var token := ""
## The names of the characters to receive. If there are none, all are received.
var characters := PackedStringArray()
var options := Options.new()
## Only the characters that are here are received. Null means wherever they are. It may change at any time.
var vicinity: Vicinity:
	set = set_vicinity
## Whether characters and joints that the stage lacks are waited for, instead of being refused.
var allow_absent := false
## The seconds that the server may take to accept a connection, or to answer a ping.
var timeout := 3.0

var is_subscribed := false
## It stands until the next subscription is accepted.
var fault := Fault.NONE
## A sentence for the user. It can hold text from the server.
var status := "connecting"

var _connection: Connection
var _decoder: Decoder
var _deadline := 0.0
var _pause := FIRST_PAUSE
var _has_pinged := false
var _was_welcomed := false
var _knows_vicinity := false
var _has_told_of_ignored_vicinity := false
var _sent_vicinity := PackedFloat64Array()
var _rest_end := 0.0


## Returns the frames that have come since the last call, oldest first.
func poll() -> Array[Frame]:
	if _connection == null:
		if Connection.now() < _deadline:
			return []
		_start()
	var was_open := _connection.state == Connection.State.OPEN
	if is_subscribed and Connection.now() >= _rest_end:
		_send_move()
	var wanted_size := BYTES_A_CHARACTER * _decoder.count_characters()
	var bytes := _connection.poll(clampi(wanted_size, Connection.MAX_BYTES_A_POLL, CROWD_BYTES_A_POLL))
	if _connection.state == Connection.State.OPEN and (bytes or not was_open):
		_has_pinged = false
		_deadline = Connection.now() + QUIET_BEFORE_PING
	if bytes:
		return _take_frames(bytes)
	_check_health()
	return []


## Moves the vicinity, or clears it with null. Call it as often as you like: [method poll] sends the latest.
## One that is not valid is logged and ignored.
func set_vicinity(value: Vicinity) -> void:
	if value == null or value.is_valid():
		vicinity = value
	else:
		push_warning("mocapd: a vicinity must have a finite centre, and a finite radius of 0 or more")


func _start() -> void:
	_connection = Connection.new(host.strip_edges(), port)
	_decoder = Decoder.new()
	_decoder.character_removed.connect(character_removed.emit)
	_deadline = Connection.now() + timeout
	# One character that has since gone must not cost it the others.
	var waits := allow_absent or (_was_welcomed and characters.size() > 1)
	_sent_vicinity = _vicinity_as_doubles()
	_has_told_of_ignored_vicinity = false
	_connection.send(Requests.new().subscribe(characters, options, token, waits, _sent_vicinity))


func _vicinity_as_doubles() -> PackedFloat64Array:
	return vicinity.to_doubles() if vicinity else PackedFloat64Array()


func _send_move() -> void:
	var wanted := _vicinity_as_doubles()
	# Moves must not pile up behind a server that has stopped reading.
	if wanted == _sent_vicinity or _connection.count_unsent() > 0:
		return
	if _knows_vicinity:
		_connection.send(Requests.new().set_vicinity(wanted))
		_sent_vicinity = wanted
		_rest_end = Connection.now() + REST_AFTER_MOVE
	elif not _has_told_of_ignored_vicinity:
		_has_told_of_ignored_vicinity = true
		notice_received.emit("the server ignores the vicinity, since it is too old")


func _check_health() -> void:
	if _connection.state == Connection.State.UNREACHABLE:
		_fail(Fault.UNREACHABLE, _connection.error)
	elif _connection.state == Connection.State.CLOSED:
		var moment := " within a message" if _decoder.is_within_message() else ""
		_fail(Fault.DISCONNECTED, "the server closed the connection" + moment)
	elif Connection.now() > _deadline:
		_act_on_silence()


# Silence counts from a ping, so that a hitch of the game is not blamed on the server.
func _act_on_silence() -> void:
	if _connection.state != Connection.State.OPEN:
		_fail(Fault.UNREACHABLE, Connection.CANNOT_CONNECT)
	elif _has_pinged:
		_fail(Fault.SILENT, "the server does not answer")
	else:
		_connection.send(Requests.new().ping())
		_has_pinged = true
		_deadline = Connection.now() + timeout


func _take_frames(bytes: PackedByteArray) -> Array[Frame]:
	var frames: Array[Frame] = []
	for message in _decoder.feed(bytes):
		if message is Frame:
			frames.append(message)
			_pause = FIRST_PAUSE
		elif message is Messages.Welcome:
			_take_welcome(message as Messages.Welcome)
		elif message is Messages.ServerError:
			_take_error(message as Messages.ServerError)
		if _connection == null:
			return frames
	if _decoder.error:
		_fail(Fault.MALFORMED if _decoder.is_stream else Fault.WRONG_PORT, _decoder.error)
	return frames


func _take_welcome(welcome: Messages.Welcome) -> void:
	var ignored := options.find_ignored(welcome.options)
	if ignored.is_empty() and _sent_vicinity and not welcome.knows_vicinity:
		ignored = "vicinity"
	if ignored:
		_fail(Fault.REFUSED, "the server ignored the option " + ignored)
		return
	is_subscribed = true
	_was_welcomed = true
	_knows_vicinity = welcome.knows_vicinity
	_report(Fault.NONE, "subscribed to mocapd " + welcome.server_version)


func _take_error(error: Messages.ServerError) -> void:
	if is_subscribed:
		notice_received.emit(error.message)
	else:
		_fail(Fault.REFUSED, error.message)


func _fail(cause: Fault, what: String) -> void:
	_connection = null
	_deadline = Connection.now() + _pause
	_pause = minf(2.0 * _pause, LONGEST_PAUSE)
	is_subscribed = false
	_report(cause, what)


func _report(cause: Fault, what: String) -> void:
	var sentence := "%s: %s" % [Connection.address_text(host, port), what]
	if sentence != status:
		fault = cause
		status = sentence
		status_changed.emit(fault, status)
