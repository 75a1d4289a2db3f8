extends RefCounted
## The joints of a rig, or the bones of a skeleton, as they rest on the stage. -1 stands for none.

const Description := preload("../stream/description.gd")
const Hierarchy := preload("hierarchy.gd")

var names := PackedStringArray()
var parents := PackedInt32Array()
var rest: Array[Transform3D] = []
## Every index, with parents first, which a skeleton's own order need not be.
var order := PackedInt32Array()


static func of_rig(description: Description) -> Hierarchy:
	var rig := Hierarchy.new()
	for joint in description.joints:
		rig.order.append(rig.names.size())
		rig.names.append(joint.name)
		rig.parents.append(joint.parent)
	rig.rest = description.to_world(description.rest_pose)
	return rig


## With [param as_posed], the skeleton's present pose counts as its rest.
static func of_skeleton(skeleton: Skeleton3D, to_stage: Transform3D, as_posed: bool) -> Hierarchy:
	var model := Hierarchy.new()
	model.order = skeleton.get_parentless_bones()
	for bone in skeleton.get_bone_count():
		model.names.append(skeleton.get_bone_name(bone))
		model.parents.append(skeleton.get_bone_parent(bone))
		var placed := skeleton.get_bone_global_pose(bone) if as_posed else skeleton.get_bone_global_rest(bone)
		model.rest.append(to_stage * placed)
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


func get_span(from: int, to: int) -> Vector3:
	return rest[to].origin - rest[from].origin
