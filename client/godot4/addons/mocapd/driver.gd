class_name MocapdDriver
extends SkeletonModifier3D
## Poses the [Skeleton3D] that is its parent as a [MocapdFigure] is posed, and moves blend shapes by its curves.
##
## The skeleton's humanoid bones are known from [member bone_map], or from the names of [SkeletonProfileHumanoid] that
## the importer's retargeting gives them, or from the names of the rig's own joints.

## The skeleton has been fitted to a rig. [member fit] and [member problem] say how that went.
signal fitted

const AvatarExpression := preload("avatar/expression.gd")
const BlendShapes := preload("avatar/blend_shapes.gd")
const Description := preload("stream/description.gd")
const Figure := preload("figure.gd")
const Pairing := preload("avatar/pairing.gd")
const Retargeter := preload("avatar/retargeter.gd")
const Fit := Pairing.Fit

## The figure to follow. The skeleton is posed on that node's stage, wherever its own node is and however
## that is turned. It keeps its own size, unless it is below the figure.
@export var figure: Figure
## Says which bone is which, for a skeleton that keeps its own names. Its profile is a [SkeletonProfileHumanoid].
@export var bone_map: BoneMap:
	set(value):
		bone_map = value
		refit()
## The blend shapes at and below this node are driven. If it is empty, that is the skeleton.
@export var mesh_root: Node:
	set(value):
		mesh_root = value
		refit()

## Curves that move several blend shapes, such as [member MocapdModel.expressions].
var expressions: Array[AvatarExpression] = []:
	set(value):
		expressions = value
		refit()

## How the skeleton follows the present rig.
var fit := Fit.NONE
## What the user should know of the fit, or an empty string. It is logged too.
var problem := ""
## The required humanoid bones that the skeleton lacks, if that is why it cannot follow.
var missing_bones := PackedStringArray()

var _retargeter: Retargeter
var _blend_shapes: BlendShapes
# What the fit was made for.
var _description: Description
var _scale := Vector3.ONE
var _skeleton_version := 0


func _ready() -> void:
	if get_skeleton() == null:
		push_warning("mocapd: %s must be a child of a Skeleton3D" % get_path())
	elif figure == null:
		push_warning("mocapd: %s has no figure to follow" % get_path())


func _exit_tree() -> void:
	refit()


func _process(_delta: float) -> void:
	if not active or influence == 0.0 or not _has_pose():
		refit()


func _process_modification() -> void:
	if not _has_pose():
		return
	var skeleton := get_skeleton()
	# A node that is scaled to nothing has no inverse.
	if skeleton.global_basis.determinant() == 0.0 or figure.global_basis.determinant() == 0.0:
		return
	var to_stage := figure.global_transform.affine_inverse() * skeleton.global_transform
	var is_stale := not _is_fit_for(skeleton, to_stage)
	if is_stale:
		_fit_to(skeleton, to_stage)
	_retargeter.apply(figure.pose, skeleton, to_stage.affine_inverse())
	_blend_shapes.apply(figure.curves, influence)
	if is_stale:
		fitted.emit()


## Fits the skeleton again before the next pose. Call it after you change its rests, its meshes or the bone map's bones.
func refit() -> void:
	if _description == null:
		return
	_description = null
	_blend_shapes.release()
	# Godot goes on drawing a modifier's last pose until some bone is set.
	var skeleton := get_skeleton()
	if skeleton and skeleton.get_bone_count() > 0:
		skeleton.set_bone_pose_position(0, skeleton.get_bone_pose_position(0))


func _has_pose() -> bool:
	return is_instance_valid(figure) and figure.is_inside_tree() and figure.frame != null


func _is_fit_for(skeleton: Skeleton3D, to_stage: Transform3D) -> bool:
	var is_same_skeleton := skeleton.get_version() == _skeleton_version
	var is_same_size := to_stage.basis.get_scale().distance_to(_scale) < 1e-4 * _scale.length()
	return _description == figure.frame.description and is_same_skeleton and is_same_size


func _fit_to(skeleton: Skeleton3D, to_stage: Transform3D) -> void:
	refit()
	_description = figure.frame.description
	_scale = to_stage.basis.get_scale()
	_skeleton_version = skeleton.get_version()
	_retargeter = Retargeter.fit(_description, skeleton, _find_model_space(skeleton), bone_map)
	var meshes := mesh_root if is_instance_valid(mesh_root) else skeleton
	_blend_shapes = BlendShapes.new(meshes, _description.curves, expressions)
	var pairing := _retargeter.pairing
	if pairing.problem and pairing.problem != problem:
		push_warning("mocapd: %s: %s" % [skeleton.get_path(), pairing.problem.strip_escapes()])
	fit = pairing.fit
	problem = pairing.problem
	missing_bones = pairing.missing_bones


# Returns what takes the skeleton's space to that of its model's root, in the stage's units. So the fit does not depend
# on where the model and the figure were put.
func _find_model_space(skeleton: Skeleton3D) -> Transform3D:
	var root: Node3D = skeleton
	while root != figure and root.get_parent_node_3d():
		root = root.get_parent_node_3d()
		if skeleton.owner == null or root == skeleton.owner:
			break
	var axes := Basis(root.global_basis.get_rotation_quaternion()) * Basis.from_scale(figure.global_basis.get_scale())
	return Transform3D(axes, root.global_position).affine_inverse() * skeleton.global_transform
