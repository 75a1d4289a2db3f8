extends "verb.gd"
## Prints the messages of each recording, in the form of tests/wire/valid.

const AS_UNSIGNED := ["run_id", "cookie", "message_id"]
const NULL_IF_EMPTY := ["joints", "t_pose", "model", "curves", "humanoid", "rotations", "scale_label", "server_version"]

var _types := {
	Messages.Message: "Unknown", Messages.Challenge: "Challenge", Messages.Welcome: "Welcome", Messages.Pong: "Pong",
	Messages.Fragment: "Fragment", Messages.ServerError: "Error", Messages.Farewell: "Farewell",
	Decoder.Description: "Description", Decoder.Frame: "Frame",
}


func _ready() -> void:
	for recording in task:
		var decoder := Decoder.new()
		print_line({"messages": read(recording, decoder).map(_describe_message), "error": decoder.error})
	get_tree().quit()


func _describe_message(message: Messages.Message) -> Dictionary:
	var fields := _describe(message).merged({"type": _types[message.get_script()]})
	if message.has_meta("joined"):
		fields.joined = _describe_message(message.get_meta("joined"))
	if message is Decoder.Frame:
		fields.merge(describe_pose(message.get_world_pose()))
		if message.rotations:
			fields.rotations = range(0, message.rotations.size(), 2).map(message.rotations.decode_u16)
		if message.origin.count(0.0) == 2:
			fields.origin = null
	return fields


func _describe(object: Object) -> Dictionary:
	var fields := {}
	for property in object.get_property_list():
		var key: String = property.name
		if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and key != "description" and not key.begins_with("_"):
			fields[key] = null if object.get("has_" + key) == false else _describe_field(key, object.get(key))
	return fields


func _describe_field(key: String, value: Variant) -> Variant:
	if key in AS_UNSIGNED:
		return String.num_uint64(value)
	if key.ends_with("_ns"):
		return str(value)
	if key in NULL_IF_EMPTY and value.is_empty():
		return null
	if value is Array and value and value[0] is Object:
		return value.map(_describe)
	return _describe(value) if value is Object else value
