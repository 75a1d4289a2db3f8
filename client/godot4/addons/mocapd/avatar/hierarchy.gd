extends RefCounted
## The joints of a rig, or the bones of a skeleton, as they rest, in the stage's units. -1 stands for none.

const Description := preload("../stream/description.gd")
const Hierarchy := preload("hierarchy.gd")

var names := PackedStringArray()
var parents := PackedInt32Array()
var rest: Array[Transform3D] = []
## Every index, with parents first, which a skeleton's own order need not be.
var order := PackedInt32Array()
## For a skeleton, the points that it may stand on, with the likeliest first.
var origins: Array[Vector3] = []


static func of_rig(description: Description) -> Hierarchy:
	var rig := Hierarchy.new()
	for joint in description.joints:
		rig.order.append(rig.names.size())
		rig.names.append(joint.name)
		rig.parents.append(joint.parent)
	rig.rest = description.to_world(description.rest_pose)
	return rig


## [param to_model] takes the skeleton's space to that of its model's root, in which the rests are given.
## With [param as_posed], the skeleton's present pose counts as its rest.
static func of_skeleton(skeleton: Skeleton3D, to_model: Transform3D, as_posed: bool) -> Hierarchy:
	var model := Hierarchy.new()
	model.origins = [to_model.origin, Vector3.ZERO]
	model.order = skeleton.get_parentless_bones()
	for bone in skeleton.get_bone_count():
		model.names.append(skeleton.get_bone_name(bone))
		model.parents.append(skeleton.get_bone_parent(bone))
		var placed := skeleton.get_bone_global_pose(bone) if as_posed else skeleton.get_bone_global_rest(bone)
		model.rest.append(to_model * placed)
		model.order.append_array(skeleton.get_bone_children(model.order[bone]))
	return model


## Godot's importers replace some punctuation in a name, such as the colon of mixamorig:Hips.
func find(name: String) -> int:
	for spelling: String in [name, name.replace(":", "_").replace("/", "_"), name.validate_node_name()]:
		if spelling in names:
			return names.find(spelling)
	return -1


## Returns the nearest ancestor of [param index] that is a key of [param chosen].
func find_ancestor(index: int, chosen: Dictionary) -> int:
	var ancestor := parents[index]
	while ancestor >= 0 and not chosen.has(ancestor):
		ancestor = parents[ancestor]
	return ancestor


## Returns the way down from below [param top] to [param bottom]. It is empty if there is no such way.
func find_chain(top: int, bottom: int) -> PackedInt32Array:
	var chain := PackedInt32Array()
	while bottom >= 0 and bottom != top:
		chain.insert(0, bottom)
		bottom = parents[bottom]
	return chain if bottom == top else PackedInt32Array()


func get_span(from: int, to: int) -> Vector3:
	return rest[to].origin - rest[from].origin
