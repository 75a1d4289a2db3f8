extends RefCounted
## Puts a humanoid in the pose in which its meshes were modelled, which their skins record.

const Hierarchy := preload("hierarchy.gd")
const Turns := preload("turns.gd")

## How far a skin may put a bone from where its parent carries it, as a share of the body's height.
const TOLERANCE := 0.002
## A body that leans further than this in its mesh's axes was not modelled upright in them, in radians.
const MAX_LEAN := 0.15


## Makes that pose the rest of [param model], with the hips where they were. [param bones] has each role's bone.
## It does nothing if no skin has the hips, or if the skins differ from the rest by more than the bones' turns.
static func apply(skeleton: Skeleton3D, model: Hierarchy, bones: Dictionary[String, int]) -> void:
	var hips := bones["Hips"]
	var bound: Dictionary[int, Transform3D] = {hips: model.rest[hips]}
	var skins := _read_skins(skeleton)
	var with_hips := skins.filter(func(binds: Dictionary) -> bool: return binds.has(hips))
	if with_hips.is_empty():
		return
	for binds: Dictionary[int, Transform3D] in with_hips + skins:
		_add_skin(binds, bound)

	var pose := _turn_bones(model, hips, bound)
	var allowance := TOLERANCE * _find_body_axis(model.rest, bones).length()
	for bone: int in bones.values():
		if bound.has(bone) and not pose[bone].origin.distance_to(bound[bone].origin) <= allowance:
			return
	var hips_bind: Transform3D = with_hips[0][hips]
	model.rest = _stand_upright(pose, bones, (pose[hips] * hips_bind).basis)
	model.origins.append(model.rest[hips] * hips_bind.origin)


# Returns each skin's bind poses by bone, with the largest skin first.
static func _read_skins(skeleton: Skeleton3D) -> Array[Dictionary]:
	var skins: Array[Dictionary] = []
	for mesh: MeshInstance3D in skeleton.find_children("*", "MeshInstance3D", true, false):
		if mesh.skin == null or mesh.get_node_or_null(mesh.skeleton) != skeleton:
			continue
		var binds: Dictionary[int, Transform3D] = {}
		for index in mesh.skin.get_bind_count():
			var name := mesh.skin.get_bind_name(index)
			var bone := skeleton.find_bone(name) if name else mesh.skin.get_bind_bone(index)
			if bone >= 0 and mesh.skin.get_bind_pose(index).basis.determinant() != 0.0:
				binds[bone] = mesh.skin.get_bind_pose(index)
		skins.append(binds)
	skins.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.size() > b.size())
	return skins


# Each mesh has a space of its own, so a skin is placed by a bone that is already known.
static func _add_skin(binds: Dictionary[int, Transform3D], bound: Dictionary[int, Transform3D]) -> void:
	var shared := bound.keys().filter(func(bone: int) -> bool: return binds.has(bone))
	if shared.is_empty():
		return
	var from_mesh := bound[shared[0]] * binds[shared[0]]
	for bone in binds:
		bound.get_or_add(bone, from_mesh * binds[bone].affine_inverse())


# Returns the rest pose, with the basis of each bone that is bound. Any that the hips do not carry moves as well.
static func _turn_bones(model: Hierarchy, hips: int, bound: Dictionary[int, Transform3D]) -> Array[Transform3D]:
	var pose: Array[Transform3D] = model.rest.duplicate()
	for bone in model.order:
		var parent := model.parents[bone]
		if model.find_chain(hips, bone).is_empty():
			pose[bone] = bound.get(bone, pose[bone])
			continue
		pose[bone] = pose[parent] * model.rest[parent].affine_inverse() * model.rest[bone]
		if bound.has(bone):
			pose[bone].basis = bound[bone].basis
	return pose


# The hips may rest at a tilt, which the whole pose then has. The axes of the mesh show it.
static func _stand_upright(pose: Array[Transform3D], bones: Dictionary[String, int], mesh: Basis) -> Array[Transform3D]:
	var body := _find_body_axis(pose, bones)
	var up := Turns.nearest_axis(body)
	var turn := Turns.swing(mesh * Turns.nearest_axis(mesh.inverse() * body), up)
	if (turn * body).angle_to(up) > MAX_LEAN:
		return pose
	var pivot := pose[bones["Hips"]].origin
	for bone in pose.size():
		pose[bone] = Transform3D(turn, pivot - turn * pivot) * pose[bone]
	return pose


# Returns the way from between the ankles to between the shoulders.
static func _find_body_axis(pose: Array[Transform3D], bones: Dictionary[String, int]) -> Vector3:
	var left := pose[bones["LeftUpperArm"]].origin - pose[bones["LeftFoot"]].origin
	var right := pose[bones["RightUpperArm"]].origin - pose[bones["RightFoot"]].origin
	return left.lerp(right, 0.5)
