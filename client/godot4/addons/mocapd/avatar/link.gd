extends RefCounted
## How one bone follows its joint. All is in the stage's space.

const Joint := preload("../stream/joint.gd")
const Link := preload("link.gd")

var bone: int
var joint: int
## From the joint's basis to the bone's, with the bone's own scale.
var correction: Basis
## The link whose bone this one keeps its distance from. If it is null, the bone travels with its anchors.
var carrier: Link
## The two joints whose middle the bone travels with. They may be the same.
var anchors: Vector2i
## Where the bone is, in the space of its carrier's bone, or else from its anchors in the frame of its joint.
var offset := Vector3.ZERO
## The joints whose displacements from their rest offsets move the bone from its place on its carrier.
var sliders: Dictionary[int, Joint] = {}
## Where the bone is in the latest pose.
var placed: Transform3D


## [param of_joint] is the joint's basis in some pose, and [param of_bone] is the bone's in the same pose.
func _init(own_bone: int, own_joint: int, of_joint: Basis, of_bone: Basis) -> void:
	bone = own_bone
	joint = own_joint
	anchors = Vector2i(joint, joint)
	correction = of_joint.inverse() * of_bone


## [param rests] has every bone's rest.
func hang_from(link: Link, rests: Array[Transform3D]) -> void:
	carrier = link
	offset = rests[link.bone].affine_inverse() * rests[bone].origin


## The carrier must have been placed. [param travel] takes a point of the rig's stage to the skeleton's.
func place(pose: Array[Transform3D], travel: Transform3D) -> void:
	placed.basis = pose[joint].basis * correction
	if carrier:
		placed.origin = carrier.placed * offset + travel.basis * _sum_displacements(pose)
	else:
		placed.origin = travel * pose[anchors.x].origin.lerp(pose[anchors.y].origin, 0.5) + pose[joint].basis * offset


func _sum_displacements(pose: Array[Transform3D]) -> Vector3:
	var sum := Vector3.ZERO
	for index in sliders:
		sum += pose[index].origin - pose[sliders[index].parent] * sliders[index].offset
	return sum
