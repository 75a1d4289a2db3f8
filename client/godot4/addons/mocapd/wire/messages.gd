extends RefCounted
## The stream's framing, and its small messages. Their fields are those of schemas/stream.fbs.

const Options := preload("../stream/options.gd")

const IDENTIFIER := "MCPD"
const PREFIX_SIZE := 4
const IDENTIFIER_AT := 8
## The size prefix, the root's offset and the identifier.
const HEAD_SIZE := 12


static func has_identifier(bytes: PackedByteArray) -> bool:
	return bytes.slice(IDENTIFIER_AT, HEAD_SIZE) == IDENTIFIER.to_ascii_buffer()


## A message of this class alone is of a type that a client ignores.
class Message:
	## It changes when the server restarts.
	var run_id := 0


class Challenge extends Message:
	var cookie := 0


class Welcome extends Message:
	var server_version := ""
	var tick_rate := 0.0
	var options: Options
	var lapse_ms := 0
	var epoch_unix_ns := 0
	var knows_vicinity := false


class Fragment extends Message:
	var message_id := 0
	var index := 0
	var count := 0
	var bytes := PackedByteArray()


class Pong extends Message:
	var client_time_ns := 0
	var received_ns := 0
	var sent_ns := 0


## The schema's Error, which is a name that Godot has taken.
class ServerError extends Message:
	var code := 0
	var message := ""


class Farewell extends Message:
	var characters := PackedInt64Array()
