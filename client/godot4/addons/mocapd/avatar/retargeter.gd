extends RefCounted
## Puts a rig's poses on a skeleton whose bones have other axes, other lengths or another rest pose.

const BindPose := preload("bind_pose.gd")
const Description := preload("../stream/description.gd")
const Hierarchy := preload("hierarchy.gd")
const Humanoid := preload("humanoid.gd")
const HumanoidStance := preload("humanoid_stance.gd")
const Link := preload("link.gd")
const Pairing := preload("pairing.gd")
const Retargeter := preload("retargeter.gd")
const Turns := preload("turns.gd")

var pairing: Pairing

# Takes a point of the rig's stage to the skeleton's, which is larger if the skeleton is.
var _travel := Transform3D.IDENTITY
var _model: Hierarchy
var _joint_of: Dictionary[int, int]
# By bone, with each carrier before those that it carries.
var _links: Dictionary[int, Link] = {}
var _is_rest_shared := false


func _init(description: Description, chosen: Pairing, skeleton: Skeleton3D) -> void:
	pairing = chosen
	_model = pairing.model
	_joint_of = pairing.joint_of
	if pairing.fit == Pairing.Fit.HUMANOID:
		# The importer's Fix Silhouette bends the feet and the trunk of the rest pose, and leaves the skin as it was.
		BindPose.apply(skeleton, _model, pairing.bones)
		_link_humanoids(description.to_world(description.t_pose))
	elif pairing.fit != Pairing.Fit.NONE:
		_travel = Transform3D.IDENTITY.scaled(Vector3.ONE * pairing.scale)
		if pairing.fit == Pairing.Fit.EXACT:
			_link_same_build(description)
		else:
			_link_names(description)


## [param to_model] takes the skeleton's space to that of its model's root, in the stage's units.
static func fit(description: Description, skeleton: Skeleton3D, to_model: Transform3D, bone_map: BoneMap) -> Retargeter:
	var tries: Array[Retargeter] = []
	# Where a file has both, Godot's rest is its bind pose, and the server's is the pose that the skeleton starts in.
	for as_posed: bool in [false, true]:
		var model := Hierarchy.of_skeleton(skeleton, to_model, as_posed)
		tries.append(new(description, Pairing.new(description, model, bone_map), skeleton))
		if tries[-1]._is_rest_shared:
			return tries[-1]
	return tries[0]


## [param pose] has each joint on the stage. Bones that follow no joint keep their poses.
func apply(pose: Array[Transform3D], skeleton: Skeleton3D, to_skeleton: Transform3D) -> void:
	for bone in _links:
		_links[bone].place(pose, _travel)
	for bone in _model.order:
		if _links.has(bone):
			skeleton.set_bone_global_pose(bone, to_skeleton * _links[bone].placed)


# `turn` takes the bone from its rest into the pose `stance`.
func _link(bone: int, stance: Array[Transform3D], turn: Basis) -> Link:
	var joint := _joint_of[bone]
	_links[bone] = Link.new(bone, joint, stance[joint].basis, turn * _model.rest[bone].basis)
	return _links[bone]


func _link_names(description: Description) -> void:
	var turn := _find_facing()
	for bone in _model.order:
		if _joint_of.has(bone):
			var link := _link(bone, pairing.rig.rest, turn)
			var above := _model.find_ancestor(bone, _joint_of)
			if above >= 0:
				link.hang_from(_links[above], _model.rest)
				for joint in pairing.rig.find_chain(_joint_of[above], link.joint):
					link.sliders[joint] = description.joints[joint]


# Returns the turn that has a skeleton of other proportions face as the rig does.
func _find_facing() -> Basis:
	var in_model: Array[Vector3] = []
	var in_rig: Array[Vector3] = []
	for bone in _joint_of:
		var above := _model.find_ancestor(bone, _joint_of)
		if above < 0:
			continue
		var bone_span := _model.get_span(above, bone)
		var joint_span := pairing.rig.get_span(_joint_of[above], _joint_of[bone])
		if not bone_span.is_zero_approx() and not joint_span.is_zero_approx():
			in_model.append(bone_span)
			in_rig.append(joint_span)
	return Turns.align_roughly(in_model, in_rig)


func _link_same_build(description: Description) -> void:
	var first: int = _joint_of.keys()[0]
	var turn := _align(Basis.IDENTITY, first, _joint_of.keys(), pairing.rig.rest)
	_is_rest_shared = _rests_as_rig(first, turn)
	if _is_rest_shared:
		for bone in _joint_of:
			_link(bone, pairing.rig.rest, turn)
	elif pairing.bones.is_empty():
		_link_reposed(pairing.rig.rest, Basis.IDENTITY)
	else:
		# A rig with no model can rest as no body does, which says less of a limb's twist than its T-pose.
		var stance := pairing.rig.rest if description.model else description.to_world(description.t_pose)
		_link_reposed(stance, HumanoidStance.new(pairing, stance).facing)


# Whether the skeleton's rest is the rig's, once it is turned about the bone `first` and scaled.
func _rests_as_rig(first: int, turn: Basis) -> bool:
	for bone in _joint_of:
		var in_rig := _travel.basis * pairing.rig.get_span(_joint_of[first], _joint_of[bone])
		if in_rig.distance_to(turn * _model.get_span(first, bone)) > pairing.allowance:
			return false
	return true


# Turns each bone so that its children lie as they do in `stance`.
func _link_reposed(stance: Array[Transform3D], facing: Basis) -> void:
	var above: Dictionary[int, int] = {}
	for bone in _joint_of:
		above[bone] = _model.find_ancestor(bone, _joint_of)
	var turns: Dictionary[int, Basis] = {-1: facing}
	for bone in _model.order:
		if _joint_of.has(bone):
			var children := above.keys().filter(func(child: int) -> bool: return above[child] == bone)
			turns[bone] = _align(turns[above[bone]], bone, children, stance)
			_link(bone, stance, turns[bone])


# A bone at another distance has slid, as a control may, and says nothing of how the pivot has turned.
func _align(start: Basis, pivot: int, others: Array, stance: Array[Transform3D]) -> Basis:
	var in_model: Array[Vector3] = []
	var in_rig: Array[Vector3] = []
	for bone: int in others:
		var span := stance[_joint_of[bone]].origin - stance[_joint_of[pivot]].origin
		if pairing.is_as_long(_model.get_span(pivot, bone), span):
			in_model.append(_model.get_span(pivot, bone))
			in_rig.append(span)
	return Turns.align(start, in_model, in_rig)


# It goes by the profile's tree, so a limb that hangs from a control in the skeleton still moves with the body.
func _link_humanoids(t_pose: Array[Transform3D]) -> void:
	var bones := pairing.bones
	var comparison := HumanoidStance.new(pairing, t_pose)
	var roles: Array[String] = []
	roles.assign(bones.keys().filter(func(role: String) -> bool: return _joint_of.has(bones[role])))
	var parents := Humanoid.find_parents(roles)
	var turns: Dictionary[String, Basis] = {"": comparison.facing}
	for role in parents:
		var children := roles.filter(func(child: String) -> bool: return parents[child] == role)
		turns[role] = comparison.find_turn(role, turns[parents[role]], children)
		var link := _link(bones[role], t_pose, turns[role])
		if parents[role]:
			link.hang_from(_links[bones[parents[role]]], _model.rest)

	# Rigs put their hips at any height, so it is the tops of the legs that are lined up.
	var hips := _links[bones["Hips"]]
	hips.anchors = Vector2i(pairing.joints["LeftUpperLeg"], pairing.joints["RightUpperLeg"])
	hips.offset = t_pose[hips.joint].basis.inverse() * comparison.find_hips_from_legs()
	_travel = comparison.find_travel()
