extends RefCounted
## Turns the numbers of a frame, in any of the stream's formats, into transforms.

const Description := preload("description.gd")
const Joint := preload("joint.gd")
const Options := preload("options.gd")

const AXES: Array[Vector3] = [Vector3.RIGHT, Vector3.UP, Vector3.BACK]
const PACKED_SIZE := 6
const PACKED_ZERO := 16383

# How many values a joint has.
const SEGMENT_ROW := 9
const QUATERNION_ROW := 7
const POSITION_ROW := 3


## Whether there are as many numbers as the description calls for.
static func fits(description: Description, values: PackedFloat32Array, packed: PackedByteArray) -> bool:
	if description.options.format == Options.Format.CHANNELS:
		var channels := 0
		for joint in description.joints:
			channels += joint.channels.size()
		return values.size() == channels
	var count := description.joints.size()
	var row := _row_size(description.options)
	return values.size() == row * count and (row != POSITION_ROW or packed.size() == PACKED_SIZE * count)


## Returns each joint relative to its parent, with [param shift] added to the roots.
static func to_local_pose(
		description: Description, values: PackedFloat32Array, packed: PackedByteArray, shift: Vector3
) -> Array[Transform3D]:
	var format := description.options.format
	var pose: Array[Transform3D]
	if format == Options.Format.CHANNELS:
		pose = _from_channels(description.joints, values)
	else:
		pose = _from_rows(_row_size(description.options), values, packed)
	var is_in_world := format == Options.Format.SEGMENTS or format == Options.Format.WORLD
	for index in range(pose.size() - 1, -1, -1):
		var parent := description.joints[index].parent
		if parent < 0:
			pose[index] = pose[index].translated(shift)
		elif is_in_world:
			pose[index] = pose[parent].inverse() * pose[index]
	return pose


static func _row_size(options: Options) -> int:
	if options.format == Options.Format.SEGMENTS:
		return SEGMENT_ROW
	return POSITION_ROW if options.packed_rotations else QUATERNION_ROW


static func _from_rows(row: int, values: PackedFloat32Array, packed: PackedByteArray) -> Array[Transform3D]:
	var pose: Array[Transform3D] = []
	for at in range(0, values.size(), row):
		var basis: Basis
		if row == QUATERNION_ROW:
			basis = _to_basis(Quaternion(values[at + 3], values[at + 4], values[at + 5], values[at + 6]))
		elif row == POSITION_ROW:
			basis = _to_basis(_unpack(packed, PACKED_SIZE * pose.size()))
		else:
			var degrees := Vector3(values[at + 3], values[at + 4], values[at + 5])
			basis = Basis.from_euler(degrees * (PI / 180.0), EULER_ORDER_ZXY)
		pose.append(Transform3D(basis, Vector3(values[at], values[at + 1], values[at + 2])))
	return pose


static func _from_channels(joints: Array[Joint], values: PackedFloat32Array) -> Array[Transform3D]:
	var pose: Array[Transform3D] = []
	var at := 0
	for joint in joints:
		var local := Transform3D(Basis.IDENTITY, joint.offset)
		for channel in joint.channels:
			if channel < Joint.Channel.X_ROTATION:
				local.origin[channel] = values[at]
			else:
				local.basis *= Basis(AXES[channel - Joint.Channel.X_ROTATION], deg_to_rad(values[at]))
			at += 1
		pose.append(local)
	return pose


# Godot logs an error for every use of a quaternion that is no rotation, so such a one counts as no turn.
static func _to_basis(rotation: Quaternion) -> Basis:
	return Basis(rotation.normalized()) if absf(rotation.length_squared() - 1.0) < 0.5 else Basis.IDENTITY


static func _unpack(packed: PackedByteArray, at: int) -> Quaternion:
	var smallest := Vector3.ZERO
	for index in 3:
		smallest[index] = ((packed.decode_u16(at + 2 * index) & 0x7FFF) - PACKED_ZERO) / (PACKED_ZERO * sqrt(2.0))
	var largest_index := (packed.decode_u16(at) >> 15) + 2 * (packed.decode_u16(at + 2) >> 15)
	var parts: Array[float] = [smallest.x, smallest.y, smallest.z]
	parts.insert(largest_index, sqrt(maxf(1.0 - smallest.length_squared(), 0.0)))
	return Quaternion(parts[0], parts[1], parts[2], parts[3])
