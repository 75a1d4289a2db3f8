extends RefCounted
## One attempt at a TCP connection, from the lookup of its host to its end. No call waits.

enum State { RESOLVING, CONNECTING, OPEN, UNREACHABLE, CLOSED }

## This is the default. A caller that expects more asks for more.
const MAX_BYTES_A_POLL := 256 << 10
const CANNOT_CONNECT := "cannot connect; is mocapd running?"

var state := State.RESOLVING
## Why the state is UNREACHABLE.
var error := ""

var _port: int
var _peer := StreamPeerTCP.new()
var _lookup := IP.RESOLVER_INVALID_ID
var _unsent := PackedByteArray()


func _init(host: String, port: int) -> void:
	_port = port
	if host.is_empty() or port < 1 or port > 65535:
		_give_up("the host must not be empty, and the port must be from 1 to 65535")
	elif host.is_valid_ip_address():
		_connect_to(host)
	else:
		_lookup = IP.resolve_hostname_queue_item(host, IP.TYPE_IPV4)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _lookup != IP.RESOLVER_INVALID_ID:
		IP.erase_resolve_item(_lookup)


## Seconds on a steady clock.
static func now() -> float:
	return Time.get_ticks_usec() / 1e6


static func address_text(host: String, port: int) -> String:
	return ("[%s]:%d" if ":" in host else "%s:%d") % [host, port]


## Queues bytes, which leave in later polls once the connection is open.
func send(bytes: PackedByteArray) -> void:
	_unsent.append_array(bytes)


func count_unsent() -> int:
	return _unsent.size()


## Moves the connection on, and returns the bytes that have come.
func poll(max_bytes := MAX_BYTES_A_POLL) -> PackedByteArray:
	if state == State.RESOLVING:
		_poll_lookup()
	if state == State.CONNECTING:
		_poll_handshake()
	return _exchange(max_bytes) if state == State.OPEN else PackedByteArray()


func _poll_lookup() -> void:
	if _lookup == IP.RESOLVER_INVALID_ID:
		_give_up("Godot has too many host names to look up")
		return
	var status := IP.get_resolve_item_status(_lookup)
	if status == IP.RESOLVER_STATUS_WAITING:
		return
	var address := IP.get_resolve_item_address(_lookup) if status == IP.RESOLVER_STATUS_DONE else ""
	IP.erase_resolve_item(_lookup)
	_lookup = IP.RESOLVER_INVALID_ID
	if address.is_valid_ip_address():
		_connect_to(address)
	else:
		_give_up("the host is unknown")


func _connect_to(address: String) -> void:
	if _peer.connect_to_host(address, _port) == OK:
		state = State.CONNECTING
	else:
		_give_up(CANNOT_CONNECT)


func _poll_handshake() -> void:
	_peer.poll()
	if _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED:
		_peer.set_no_delay(true)
		state = State.OPEN
	elif _peer.get_status() != StreamPeerTCP.STATUS_CONNECTING:
		_give_up(CANNOT_CONNECT)


# It reads before it polls, since Godot discards a server's last words when it sees that the connection was reset.
func _exchange(max_bytes: int) -> PackedByteArray:
	var received := PackedByteArray()
	var available := _peer.get_available_bytes()
	if available > 0:
		received = _peer.get_partial_data(mini(available, max_bytes))[1]
	else:
		_peer.poll()
	if _is_connected() and not _unsent.is_empty():
		var sent: int = _peer.put_partial_data(_unsent)[1]
		_unsent = _unsent.slice(sent)
	if not _is_connected():
		state = State.CLOSED
	return received


func _is_connected() -> bool:
	return _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED


func _give_up(why: String) -> void:
	state = State.UNREACHABLE
	error = why
