extends Skeleton3D
## A skeleton that is made from a description, with a box around each segment. Its bones are in the joints' order.

const Description := preload("stream/description.gd")


func _init(description: Description = null) -> void:
	name = "Mannequin"
	if description == null:
		return
	for bone in description.joints.size():
		var joint := description.joints[bone]
		add_bone(_to_unused_name(joint.name))
		set_bone_parent(bone, joint.parent)
		set_bone_rest(bone, description.rest_pose[bone])
		_attach_box(bone, joint.box)


## Takes each joint relative to its parent.
func apply(local_pose: Array[Transform3D]) -> void:
	for bone in local_pose.size():
		set_bone_pose(bone, local_pose[bone])


func _attach_box(bone: int, box: AABB) -> void:
	var mesh := BoxMesh.new()
	mesh.size = box.size
	var instance := MeshInstance3D.new()
	instance.mesh = mesh
	instance.position = box.get_center()
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = get_bone_name(bone)
	attachment.add_child(instance)
	add_child(attachment)


# Godot refuses a bone's name if it is empty or taken, or has a colon or a slash.
func _to_unused_name(wanted: String) -> String:
	var unused := wanted.replace(":", "_").replace("/", "_")
	while unused.is_empty() or find_bone(unused) >= 0:
		unused += "_"
	return unused
