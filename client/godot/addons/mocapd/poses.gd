extends Reference
# Turns a frame of any format into a pose: an array with a Transform for each joint, parents first.

const Schema = preload("schema.gd")

const AXES = [Vector3.RIGHT, Vector3.UP, Vector3.BACK]


# Whether a frame has as many numbers as its description calls for.
static func fits(frame: Dictionary) -> bool:
	var joints = frame.description.joints
	var options = frame.description.options
	if options.format == Schema.Format.CHANNELS:
		var channels = 0
		for joint in joints:
			channels += joint.channels.size()
		return frame["values"].size() == channels
	if _stride(options) == 3 and (frame.rotations == null or frame.rotations.size() != 3 * joints.size()):
		return false
	return frame["values"].size() == _stride(options) * joints.size()


# Each joint relative to its parent. Roots have the frame's origin added.
static func local_pose(frame: Dictionary) -> Array:
	var description = frame.description
	var format = description.options.format
	var pose = _from_channels(frame) if format == Schema.Format.CHANNELS else _from_rows(frame)
	var is_in_world = format == Schema.Format.SEGMENTS or format == Schema.Format.WORLD
	if not is_in_world and frame.origin == null:
		return pose
	for joint in range(pose.size() - 1, -1, -1):
		var parent = description.joints[joint].parent
		if parent < 0:
			pose[joint].origin += _origin(frame)
		elif is_in_world:
			pose[joint] = pose[parent].inverse() * pose[joint]
	return pose


# Forward kinematics.
static func to_world(description: Dictionary, local: Array) -> Array:
	var world = local.duplicate()
	for joint in world.size():
		var parent = description.joints[joint].parent
		if parent >= 0:
			world[joint] = world[parent] * world[joint]
	return world


static func _stride(options: Dictionary) -> int:
	if options.format == Schema.Format.SEGMENTS:
		return 9
	return 3 if options.packed_rotations else 7


static func _origin(frame: Dictionary) -> Vector3:
	if frame.origin == null:
		return Vector3.ZERO
	if frame.description.axes in [Schema.Axes.UNREAL, Schema.Axes.BLENDER]:
		return Vector3(frame.origin[0], frame.origin[1], 0)
	return Vector3(frame.origin[0], 0, frame.origin[1])


static func _from_rows(frame: Dictionary) -> Array:
	var values = frame["values"]
	var stride = _stride(frame.description.options)
	var pose = []
	for at in range(0, values.size(), stride):
		var basis: Basis
		if stride == 9:
			basis = _turn(2, values[at + 5]) * _turn(0, values[at + 3]) * _turn(1, values[at + 4])
		elif stride == 3:
			basis = _basis(_unpack(frame.rotations, at))
		else:
			basis = _basis(Quat(values[at + 3], values[at + 4], values[at + 5], values[at + 6]))
		pose.append(Transform(basis, Vector3(values[at], values[at + 1], values[at + 2])))
	return pose


static func _from_channels(frame: Dictionary) -> Array:
	var pose = []
	var at = 0
	for joint in frame.description.joints:
		var local = Transform(Basis(), joint.offset)
		for channel in joint.channels:
			if channel < 3:
				local.origin[channel] = frame["values"][at]
			else:
				local.basis *= _turn(channel - 3, frame["values"][at])
			at += 1
		pose.append(local)
	return pose


static func _turn(axis: int, degrees: float) -> Basis:
	return Basis(AXES[axis], deg2rad(degrees))


static func _basis(rotation: Quat) -> Basis:
	return Basis(rotation.normalized()) if abs(rotation.length_squared() - 1) < 0.5 else Basis()


static func _unpack(words: Array, at: int) -> Quat:
	var parts = []
	var rest = 1.0
	for index in 3:
		parts.append(((words[at + index] & 0x7FFF) - 16383) / (16383 * sqrt(2)))
		rest -= parts[index] * parts[index]
	parts.insert((words[at] >> 15) + 2 * (words[at + 1] >> 15), sqrt(max(rest, 0)))
	return Quat(parts[0], parts[1], parts[2], parts[3])
