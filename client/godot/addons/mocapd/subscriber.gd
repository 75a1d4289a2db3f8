extends Reference
# Receives frames over TCP without ever blocking, and subscribes again after any fault.

const Decoder = preload("decoder.gd")
const Writer = preload("writer.gd")

enum Fault { NONE, UNREACHABLE, SILENT, DISCONNECTED, WRONG_PORT, REFUSED, MALFORMED }
enum _Step { PAUSING, RESOLVING, CONNECTING, LISTENING }

const MAX_BYTES_A_POLL = 256 << 10  # For a small stage.
const BYTES_A_CHARACTER = 4 << 10  # A poll may read this much for each, which is about four frames.
const CROWD_BYTES_A_POLL = 1 << 20  # To decode more than this at once would freeze the game.
const FIRST_PAUSE = 0.1  # Seconds, as are the next two.
const LONGEST_PAUSE = 2.0
const QUIET_BEFORE_PING = 0.5

var timeout := 3.0  # Seconds that the server may take to accept a connection, or to answer a ping.
var is_subscribed := false
var fault: int = Fault.NONE  # It stands until the next subscription is accepted.
var status := ""  # A sentence for the user. It can hold text from the server.
var notice := ""  # The latest error that the server sent during a subscription, which does not end it.
var notice_count := 0

var _host: String
var _port: int
var _subscribe: Dictionary
var _peer := StreamPeerTCP.new()
var _decoder: Decoder
var _lookup := IP.RESOLVER_INVALID_ID
var _step: int = _Step.PAUSING
var _deadline := 0.0
var _pause := FIRST_PAUSE
var _has_pinged := false


# `subscribe` has the fields of the schema's Subscribe, such as {"characters": ["ada"], "options": {"format": 2}}.
func _init(host: String, port: int, subscribe: Dictionary):
	_host = host.strip_edges()
	_port = port
	_subscribe = subscribe.duplicate(true)
	_report(Fault.NONE, "connecting")


func _notification(what):
	if what == NOTIFICATION_PREDELETE and _lookup != IP.RESOLVER_INVALID_ID:
		IP.erase_resolve_item(_lookup)


# Seconds on a steady clock.
static func now() -> float:
	return OS.get_ticks_usec() / 1e6


# The frames that have come since the last call, oldest first.
func poll() -> Array:
	if _step == _Step.PAUSING and now() >= _deadline:
		_start()
	if _step == _Step.RESOLVING:
		_await_address()
	if _step == _Step.CONNECTING:
		_await_connection()
	return _listen() if _step == _Step.LISTENING else []


func _start():
	if _port < 1 or _port > 65535 or not _host:
		_fail(Fault.UNREACHABLE, "the host must not be empty, and the port must be from 1 to 65535")
	elif _host.is_valid_ip_address():
		_connect_to(_host)
	else:
		_lookup = IP.resolve_hostname_queue_item(_host, IP.TYPE_IPV4)
		_step = _Step.RESOLVING


func _await_address():
	var address = ""
	if _lookup != IP.RESOLVER_INVALID_ID:
		var progress = IP.get_resolve_item_status(_lookup)
		if progress == IP.RESOLVER_STATUS_WAITING:
			return
		if progress == IP.RESOLVER_STATUS_DONE:
			address = IP.get_resolve_item_address(_lookup)
		IP.erase_resolve_item(_lookup)
		_lookup = IP.RESOLVER_INVALID_ID
	if address.is_valid_ip_address():
		_connect_to(address)
	else:
		_fail(Fault.UNREACHABLE, "the host is unknown")


func _connect_to(address: String):
	var _shown_by_status = _peer.connect_to_host(address, _port)
	_step = _Step.CONNECTING
	_deadline = now() + timeout


func _await_connection():
	var progress = _peer.get_status()
	if progress == StreamPeerTCP.STATUS_CONNECTED:
		_peer.set_no_delay(true)
		_decoder = Decoder.new()
		_step = _Step.LISTENING
		_send("Subscribe", _subscribe)
		_note_life()
	elif progress != StreamPeerTCP.STATUS_CONNECTING or now() > _deadline:
		_fail(Fault.UNREACHABLE, "cannot connect; is mocapd running?")


func _listen() -> Array:
	var is_open = _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED
	var available = _peer.get_available_bytes() if is_open else 0
	if available > 0:
		_note_life()
		var most = clamp(BYTES_A_CHARACTER * _decoder.count_characters(), MAX_BYTES_A_POLL, CROWD_BYTES_A_POLL)
		return _frames_in(_peer.get_partial_data(int(min(available, most)))[1])
	if not is_open:
		var when = " within a message" if _decoder.is_within_message() else ""
		_fail(Fault.DISCONNECTED, "the server closed the connection" + when)
	elif now() > _deadline and _has_pinged:
		_fail(Fault.SILENT, "the server does not answer")
	elif now() > _deadline:  # Silence counts from a ping, so a hitch of the game is not blamed on the server.
		_send("Ping", {})
		_has_pinged = true
		_deadline = now() + timeout
	return []


func _frames_in(bytes: PoolByteArray) -> Array:
	var frames = []
	for message in _decoder.feed(bytes):
		if message.type == "Frame":
			frames.append(message)
			_pause = FIRST_PAUSE
		elif message.type == "Error" and is_subscribed:
			notice = message.message
			notice_count += 1
		elif message.type == "Error":
			_fail(Fault.REFUSED, message.message)
		elif message.type == "Welcome":
			_greet(message)
		if _step != _Step.LISTENING:
			return frames
	if _decoder.error:
		_fail(Fault.MALFORMED if _decoder.is_stream else Fault.WRONG_PORT, _decoder.error)
	return frames


func _greet(welcome: Dictionary):
	var options = _subscribe.get("options", {})
	for option in options:
		if option != "joints" and (welcome.options == null or welcome.options.get(option) != options[option]):
			_fail(Fault.REFUSED, "the server ignored the option " + option)
			return
	if _subscribe.get("characters", []).size() > 1:  # One that is absent later must not cost it the others.
		_subscribe.allow_absent = true
	is_subscribed = true
	_report(Fault.NONE, "subscribed to mocapd %s" % [welcome.server_version])


func _note_life():
	_has_pinged = false
	_deadline = now() + QUIET_BEFORE_PING


# A request is far smaller than a socket's buffer, so it leaves whole.
func _send(type: String, body: Dictionary):
	var _shown_by_status = _peer.put_partial_data(Writer.new().write(type, body))


func _fail(cause: int, what: String):
	_peer.disconnect_from_host()
	_step = _Step.PAUSING
	_deadline = now() + _pause
	_pause = min(2 * _pause, LONGEST_PAUSE)
	is_subscribed = false
	_report(cause, what)


func _report(cause: int, what: String):
	fault = cause
	status = ("[%s]:%d: %s" if ":" in _host else "%s:%d: %s") % [_host, _port, what]
