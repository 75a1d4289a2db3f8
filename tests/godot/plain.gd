extends Reference
# Prints what the probe sees as JSON. Godot's own writer keeps only six decimals.

const Poses = preload("res://addons/mocapd/poses.gd")

const AS_TEXT = ["run_id", "cookie", "message_id"]


static func print_line(fields: Dictionary):
	print(_text(fields))


static func of_message(message: Dictionary) -> Dictionary:
	var fields = message.duplicate()
	for key in fields:
		if key in AS_TEXT:
			fields[key] = _unsigned(fields[key])
		elif key.ends_with("_ns"):
			fields[key] = str(fields[key])
	if message.type == "Frame":
		fields.erase("description")
		return with_pose(fields, Poses.to_world(message.description, Poses.local_pose(message)))
	return fields


static func with_pose(fields: Dictionary, world: Array) -> Dictionary:
	fields.world_positions = []
	fields.world_rotations = []
	for joint in world:
		fields.world_positions.append(joint.origin)
		fields.world_rotations.append(joint.basis.get_rotation_quat())
	return fields


static func _unsigned(bits: int) -> String:
	var half = bits >> 1 & 0x7FFFFFFFFFFFFFFF
	return str(bits) if bits >= 0 else str(half / 5) + str(half % 5 * 2 + (bits & 1))


static func _text(value) -> String:
	var parts = PoolStringArray()
	match typeof(value):
		TYPE_REAL:
			return "%.9f" % value
		TYPE_INT:
			return str(value)
		TYPE_VECTOR3:
			return _text([value.x, value.y, value.z])
		TYPE_QUAT:
			return _text([value.x, value.y, value.z, value.w])
		TYPE_TRANSFORM:
			return _text({"position": value.origin, "rotation": value.basis.get_rotation_quat()})
		TYPE_ARRAY:
			for item in value:
				parts.append(_text(item))
			return "[" + parts.join(",") + "]"
		TYPE_DICTIONARY:
			for key in value:
				parts.append(to_json(key) + ":" + _text(value[key]))
			return "{" + parts.join(",") + "}"
	return to_json(value)
