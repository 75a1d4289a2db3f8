extends Reference
# Puts a rig's poses on a Skeleton whose bones have other names, axes, lengths or another rest pose.

const Hierarchy = preload("hierarchy.gd")
const Humanoid = preload("humanoid.gd")
const Poses = preload("poses.gd")

enum Fit {
	EXACT,  # The Skeleton is the rig, at any size and with any bone axes. Every bone lands on its joint.
	HUMANOID,  # Both are humanoids. Limbs point as the rig's do, and keep their own lengths.
	NAMES,  # Bones turn from their rest as the joints with their names do from theirs.
}

const EXACT_TOLERANCE = 0.002  # Of the Skeleton's size.

var error := ""  # If it is set, nothing is driven.
var fit: int = Fit.NAMES
var scale := 1.0  # The Skeleton's size over the rig's. Travel is scaled by it, so that feet do not slide.
var joint_of := {}  # For each bone that is driven.

var _skeleton: Skeleton
var _to_stage: Transform
var _rig: Hierarchy
var _model: Hierarchy
var _order: Array  # Parents first, which a Skeleton's own order need not be.
var _rest := {}  # By bone, on the stage.
var _chosen := {}  # Joints by bone, as the user linked them.
var _corrections := {}  # From a joint's basis to its bone's, with the bone's scale.
var _anchors := {}  # For a bone that moves, the joints whose middle it follows.
var _from_anchor := Vector3.ZERO  # In the frame of the hips' joint.
var _lift := 0.0  # Makes up for feet of another height.


# `to_stage` stands the Skeleton upright in the stream's space. `links` has bone names by joint name.
func _init(description: Dictionary, skeleton: Skeleton, to_stage: Transform, links: Dictionary):
	_skeleton = skeleton
	_to_stage = to_stage
	_read_rig(description)
	_read_skeleton()
	for joint in links:
		var bone = _model.find(str(links[joint]))
		if bone < 0 or _rig.find(str(joint)) < 0:
			error = "the link from %s to %s names no such %s" % [joint, links[joint], "bone" if bone < 0 else "joint"]
			return
		_chosen[bone] = _rig.find(str(joint))
	_fit_by_name(Poses.to_world(description, description.rest_pose))
	if fit != Fit.EXACT and description.t_pose:
		_try_humanoid(Poses.to_world(description, description.t_pose))
	if joint_of.empty():
		error = "no bone is named like a joint of \"%s\", such as \"%s\", " % [description.name, _rig.names[0]]
		error += "and the two are not both humanoids"


# Takes each joint's Transform on the stage. Bones that follow no joint keep their poses.
func apply(pose: Array):
	var posed = {-1: _to_stage}
	for bone in _order:
		var at_rest = posed[_model.parents[bone]] * _skeleton.get_bone_rest(bone)
		if not bone in joint_of:
			posed[bone] = at_rest * _skeleton.get_bone_pose(bone)
			continue
		var basis = pose[joint_of[bone]].basis
		posed[bone] = Transform(basis * _corrections[bone], at_rest.origin)
		if bone in _anchors:
			posed[bone].origin = _middle(pose, _anchors[bone]) * scale + basis * _from_anchor + Vector3.UP * _lift
		_skeleton.set_bone_pose(bone, at_rest.affine_inverse() * posed[bone])


# Returns the driven bones to their rest, since the next rig may drive fewer.
func release():
	for bone in joint_of:
		_skeleton.set_bone_pose(bone, Transform())


func _read_rig(description: Dictionary):
	var names = []
	var parents = []
	for joint in description.joints:
		names.append(joint.name)
		parents.append(joint.parent)
	_rig = Hierarchy.new(names, parents)


func _read_skeleton():
	var names = []
	var parents = []
	for bone in _skeleton.get_bone_count():
		names.append(_skeleton.get_bone_name(bone))
		parents.append(_skeleton.get_bone_parent(bone))
	_model = Hierarchy.new(names, parents)
	_order = _model.below(-1)
	for bone in _order:
		_rest[bone] = _rest.get(parents[bone], _to_stage) * _skeleton.get_bone_rest(bone)


func _fit_by_name(rest: Array):
	for joint in rest.size():
		_pair(_model.find(_rig.names[joint]), joint)
	_pair_chosen()
	if joint_of.empty():
		return
	fit = Fit.EXACT if _measure_against(rest) else Fit.NAMES
	for bone in joint_of:
		_corrections[bone] = rest[joint_of[bone]].basis.inverse() * _rest[bone].basis
		if fit == Fit.EXACT or not _hangs_from_driven(bone):
			_anchors[bone] = [joint_of[bone]]


# Sets the scale, and tells whether every joint then has a bone in its place.
func _measure_against(rest: Array) -> bool:
	var first = joint_of.keys()[0]
	var in_model = []
	var in_rig = []
	var sizes = Vector2.ZERO
	var reach = 0.0
	for bone in joint_of:
		in_model.append(_rest[bone].origin - _rest[first].origin)
		in_rig.append(rest[joint_of[bone]].origin - rest[joint_of[first]].origin)
		sizes += Vector2(in_model.back().length(), in_rig.back().length())
		reach = max(reach, in_model.back().length())
	scale = _ratio(sizes.x, sizes.y)
	for index in in_model.size():
		if in_model[index].distance_to(in_rig[index] * scale) > EXACT_TOLERANCE * reach:
			return false
	var paired = joint_of.values()
	for joint in rest.size():
		if not joint in paired:
			return false
	return true


func _hangs_from_driven(bone: int) -> bool:
	for link in _model.chain(-1, _model.parents[bone]):
		if link in joint_of:
			return true
	return false


func _try_humanoid(t_pose: Array):
	var source = Humanoid.new(_rig)
	var target = Humanoid.new(_model)
	for bone in _chosen:  # A link shares its role, so a hand is found on both sides if either name tells of it.
		var role = Humanoid.landmark_of(_model.names[bone])
		if role:
			source.roles[role] = _chosen[bone]
	if not source.complete():
		return
	for role in source.roles:
		for bone in _chosen:
			if _chosen[bone] == source.roles[role]:
				target.roles[role] = bone
	if not target.complete():
		return
	fit = Fit.HUMANOID
	joint_of.clear()
	_spread(target.spine, source.spine)
	_spread(target.neck, source.neck)
	for role in target.roles:
		_pair(target.roles[role], source.roles.get(role, -1))
	_pair_chosen()
	_calibrate(source.roles, target.roles, t_pose)


func _calibrate(joints: Dictionary, bones: Dictionary, t_pose: Array):
	var in_rig = _positions(joints, t_pose)
	var in_model = _positions(bones, _rest)
	var facing = Basis(Vector3.UP, _yaw_of(in_rig) - _yaw_of(in_model))
	var to_t_pose = _straighten(bones, facing, in_model, in_rig)
	for bone in joint_of:
		_corrections[bone] = t_pose[joint_of[bone]].basis.inverse() * to_t_pose.get(bone, facing) * _rest[bone].basis

	# Rigs put their hips at any height, so it is the tops of the legs that are lined up.
	scale = _ratio(_leg_length(in_model), _leg_length(in_rig))
	_anchors = {bones.Hips: [joints.LeftUpperLeg, joints.RightUpperLeg]}
	var pelvis = (in_model.LeftUpperLeg + in_model.RightUpperLeg) / 2
	_from_anchor = t_pose[joint_of[bones.Hips]].basis.inverse() * facing * (in_model.Hips - pelvis)
	if "LeftToes" in bones and "LeftToes" in joints:
		_lift = (in_model.LeftFoot - in_model.LeftToes).y - scale * (in_rig.LeftFoot - in_rig.LeftToes).y


# How the bones of the limbs turn from the Skeleton's rest, such as an A-pose, into the rig's T-pose.
func _straighten(bones: Dictionary, facing: Basis, in_model: Dictionary, in_rig: Dictionary) -> Dictionary:
	var turns = {}
	for side in Humanoid.SIDES:
		for limb in [Humanoid.LEG, Humanoid.ARM]:
			var turn = facing
			for link in 2:
				var start = side + limb[link]
				var end = side + limb[link + 1]
				turn = _between(turn * (in_model[end] - in_model[start]), in_rig[end] - in_rig[start]) * turn
				_turn_from(bones[start], turn, turns)
		_turn_from(bones[side + "Foot"], facing, turns)  # It was flat on the ground already.
	return turns


func _turn_from(top: int, turn: Basis, turns: Dictionary):
	for bone in [top] + _model.below(top):
		turns[bone] = turn


func _pair(bone: int, joint: int):
	if bone >= 0 and joint >= 0:
		joint_of[bone] = joint


func _pair_chosen():
	for bone in _chosen:
		_pair(bone, _chosen[bone])


# Pairs each bone of a chain with the joint that is as far along the other.
func _spread(bones: Array, joints: Array):
	if joints.empty():
		return
	for place in bones.size():
		_pair(bones[place], joints[int(((place + 1) * joints.size() - 1.0) / bones.size())])


static func _positions(roles: Dictionary, transforms) -> Dictionary:
	var positions = {}
	for role in roles:
		positions[role] = transforms[roles[role]].origin
	return positions


static func _middle(pose: Array, joints: Array) -> Vector3:
	return (pose[joints.front()].origin + pose[joints.back()].origin) / 2


static func _yaw_of(at: Dictionary) -> float:
	var left = at.LeftUpperLeg - at.RightUpperLeg
	return atan2(-left.z, left.x)


static func _leg_length(at: Dictionary) -> float:
	var length = 0.0
	for side in Humanoid.SIDES:
		var knee = at[side + "LowerLeg"]
		length += knee.distance_to(at[side + "UpperLeg"]) + knee.distance_to(at[side + "Foot"])
	return length


# The least turn from one direction to another.
static func _between(from: Vector3, to: Vector3) -> Basis:
	var axis = from.normalized().cross(to.normalized())
	if axis.length() < 1e-6:
		axis = from.normalized().cross(Vector3.RIGHT if abs(from.x) < abs(from.y) else Vector3.UP)
	return Basis(axis.normalized(), from.angle_to(to)) if axis.length() > 0 else Basis()


static func _ratio(a: float, b: float) -> float:
	return a / b if a > 0 and b > 0 else 1.0
