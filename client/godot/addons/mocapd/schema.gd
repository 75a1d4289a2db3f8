extends Reference
# schemas/stream.fbs, as data for the reader and the writer. Enums travel as numbers.

enum Format { SEGMENTS, CHANNELS, LOCAL, WORLD }
enum Axes { RIGHT_HANDED_Y_UP, UNITY, UNREAL, GODOT, BLENDER }

const IDENTIFIER = "MCPD"
const MAX_SIZE = 4 << 20  # After the prefix.
const PREFIX_SIZE = 4
const HEAD_SIZE = 12  # The prefix, the root's offset and the identifier.

const BODIES = [
	"Unknown", "Subscribe", "Unsubscribe", "Describe", "Ping", "Challenge", "Welcome", "Description", "Frame",
	"Fragment", "Pong", "Error", "Farewell",
]

# The types that lie in place. Any other is reached by an offset.
const SIZES = {
	"bool": 1, "u8": 1, "u16": 2, "u32": 4, "i32": 4, "i64": 8, "float": 4, "double": 8,
	"Vec3": 12, "Origin": 16, "Box": 24, "Transform": 28,
}

# A field is [name, type, default]. One with no default is required, and a type in an array is a vector.
const TABLES = {
	"Message": [["type", "u8", 0], ["body", "Body", null], ["run_id", "i64", 0]],
	"Options": [
		["format", "u8", 0], ["axes", "u8", 0], ["metres_per_unit", "double", 1.0], ["rate_divisor", "u16", 1],
		["joints", ["string"], null], ["packed_rotations", "bool", false],
	],
	"Subscribe": [
		["characters", ["string"], null], ["options", "Options", null], ["cookie", "i64", 0], ["padding", ["u8"], null],
		["token", "string", null], ["allow_absent", "bool", false],
	],
	"Ping": [["client_time_ns", "i64", 0]],
	"Challenge": [["cookie", "i64", 0]],
	"Welcome": [
		["server_version", "string", null], ["tick_rate", "double", 0.0], ["options", "Options", null],
		["lapse_ms", "u32", 0], ["epoch_unix_ns", "i64", 0],
	],
	"Joint": [
		["name", "string"], ["parent", "i32", -1], ["offset", "Vec3"], ["end_site", "Vec3", null], ["channels", ["u8"]],
		["bone", "Vec3"], ["box", "Box"],
	],
	"Description": [
		["view", "u32", 0], ["character", "u32", 0], ["name", "string"], ["revision", "u32", 0], ["options", "Options"],
		["tick_rate", "double", 0.0], ["metres_per_unit", "double", 1.0], ["axes", "u8", 0], ["scale_meaning", "u8", 0],
		["scale_label", "string", null], ["joints", ["Joint"]], ["rest_pose", ["Transform"]],
		["t_pose", ["Transform"], null], ["epoch_unix_ns", "i64", 0], ["model", "string", null],
		["curves", ["string"], null],
	],
	"Frame": [
		["view", "u32", 0], ["character", "u32", 0], ["revision", "u32", 0], ["tick", "i64", 0], ["time_ns", "i64", 0],
		["playhead", "double", 0.0], ["pass_index", "i64", 0], ["item", "i64", 0], ["state", "u8", 0],
		["contacts", "u8", 0], ["jump", "bool", false], ["jump_count", "u32", 0], ["origin", "Origin", null],
		["values", ["float"]], ["rotations", ["u16"], null], ["curves", ["float"], null], ["show_time", "double", null],
	],
	"Fragment": [["message_id", "i64", 0], ["index", "u16", 0], ["count", "u16", 0], ["bytes", ["u8"]]],
	"Pong": [["client_time_ns", "i64", 0], ["received_ns", "i64", 0], ["sent_ns", "i64", 0]],
	"Error": [["code", "u16", 0], ["message", "string"]],
	"Farewell": [["characters", ["u32"]]],
}


static func has_identifier(bytes: PoolByteArray) -> bool:
	return bytes.size() >= HEAD_SIZE and bytes.subarray(8, 11) == IDENTIFIER.to_ascii()
