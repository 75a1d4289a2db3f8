extends Skeleton
# A Skeleton that is made from a description, with a box around each segment. Its bones are in the description's order.

const UNIT_BOX = preload("unit_box.tres")


func _init(description: Dictionary):
	name = "Mannequin"
	for bone in description.joints.size():
		var joint = description.joints[bone]
		add_bone(_unused_name(joint.name))
		set_bone_parent(bone, joint.parent)
		set_bone_rest(bone, description.rest_pose[bone])

		var box = MeshInstance.new()
		box.mesh = UNIT_BOX
		box.scale = joint.box.high - joint.box.low
		box.translation = (joint.box.low + joint.box.high) / 2
		var attachment = BoneAttachment.new()
		attachment.bone_name = get_bone_name(bone)
		attachment.add_child(box)
		add_child(attachment)


# Takes each joint's Transform relative to its parent.
func apply(local_pose: Array):
	for bone in local_pose.size():
		set_bone_pose(bone, get_bone_rest(bone).inverse() * local_pose[bone])


# Godot refuses a name that is empty or taken, or that has a colon or a slash.
func _unused_name(wanted: String) -> String:
	var bone_name = wanted.replace(":", "_").replace("/", "_")
	while not bone_name or find_bone(bone_name) >= 0:
		bone_name += "_"
	return bone_name
