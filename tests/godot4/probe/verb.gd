extends Node
## One kind of task. It prints a line of JSON for each sight.

const Decoder := preload("res://addons/mocapd/wire/decoder.gd")
const Messages := preload("res://addons/mocapd/wire/messages.gd")
const Subscriber := preload("res://addons/mocapd/stream/subscriber.gd")

var task: Variant


static func print_line(fields: Dictionary) -> void:
	print(JSON.stringify(to_plain(fields), "", false, true))


static func to_plain(value: Variant) -> Variant:
	if value is Vector3:
		return [value.x, value.y, value.z]
	if value is Basis:
		var rotation: Quaternion = value.get_rotation_quaternion()
		return [rotation.x, rotation.y, rotation.z, rotation.w]
	if value is Transform3D:
		return to_plain({"position": value.origin, "rotation": value.basis})
	if value is AABB:
		return to_plain({"low": value.position, "high": value.end})
	if value is Dictionary:
		var members := {}
		for key in value:
			members[key] = to_plain(value[key])
		return members
	return ([] + Array(value)).map(to_plain) if typeof(value) >= TYPE_ARRAY else value


static func describe_pose(world: Array) -> Dictionary:
	return {
		"world_positions": world.map(func(joint): return joint.origin),
		"world_rotations": world.map(func(joint): return joint.basis),
	}


static func describe_status(source: Object) -> Dictionary:
	return {"fault": Subscriber.Fault.keys()[source.fault], "status": source.status}


static func describe_skeleton(skeleton: Skeleton3D) -> Dictionary:
	var bones := range(skeleton.get_bone_count())
	var world := bones.map(func(bone): return skeleton.global_transform * skeleton.get_bone_global_pose(bone))
	return describe_pose(world).merged({"names": bones.map(skeleton.get_bone_name)})


## Returns the messages of a recording, and sets `joined` on each last fragment, since the add-on has no UDP.
static func read(recording: Array, decoder: Decoder) -> Array:
	var messages := []
	var pieces := PackedByteArray()
	for text in recording:
		for message in decoder.feed(Marshalls.base64_to_raw(text)):
			messages.append(message)
			if message is Messages.Fragment:
				pieces = pieces + message.bytes if message.index > 0 else message.bytes
				for joined in decoder.feed(pieces) if message.index == message.count - 1 else []:
					message.set_meta("joined", joined)
	return messages
