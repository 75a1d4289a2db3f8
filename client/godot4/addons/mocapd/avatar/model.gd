class_name MocapdModel
extends RefCounted
## A glTF or VRM file that was read at run time, with what a [MocapdDriver] needs to know of it.
##
## [MocapdAvatar] uses one. Reading takes a moment, and can be done on another thread.

const AvatarExpression := preload("expression.gd")
const Json := preload("../json.gd")
const Vrm := preload("vrm.gd")

## Why the file cannot be used, or an empty string. If it is set, the members below are empty.
var error := ""
## A sentence for each part of the file that is left out.
var warnings := PackedStringArray()
## The file's scene, facing +Z if it is a VRM. It is freed with this object, unless it has been given a parent.
var scene: Node3D
## The skeleton that has the humanoid's bones, or else the one with the most bones.
var skeleton: Skeleton3D
## The humanoid table of a VRM. It is null for any other file.
var bone_map: BoneMap
## The expressions of a VRM, under the names that the server gives their curves.
var expressions: Array[AvatarExpression] = []


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(scene) and scene.get_parent() == null:
		scene.free()


## Reads a .glb, .gltf or .vrm file.
static func from_file(path: String) -> MocapdModel:
	var model := new()
	var bytes := FileAccess.get_file_as_bytes(path)
	if FileAccess.get_open_error() == OK:
		model._read(bytes, path.get_base_dir())
	else:
		model.error = "it cannot be opened: " + error_string(FileAccess.get_open_error())
	return model


## Reads the bytes of a .glb or .vrm file, such as the web port serves.
static func from_buffer(bytes: PackedByteArray) -> MocapdModel:
	var model := new()
	model._read(bytes, "")
	return model


func _read(bytes: PackedByteArray, folder: String, every_node_is_a_bone := false) -> void:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	state.import_as_skeleton_bones = every_node_is_a_bone
	state.create_animations = false
	var status := document.append_from_buffer(bytes, folder, state) if bytes else ERR_FILE_EOF
	if status != OK:
		error = "Godot cannot read it as glTF: " + _explain(status, state)
		return
	_name_blend_shapes(state)
	var vrm := Vrm.new(state)
	var skeleton_index := _choose_skeleton(state, vrm)
	if skeleton_index >= 0:
		_take_scene(document.generate_scene(state) as Node3D, state.get_skeletons()[skeleton_index], vrm)
	elif every_node_is_a_bone:
		error = "it has no skeleton"
	else:
		# Godot makes bones only of a skin's joints, and a humanoid's bones need have no skin.
		_read(bytes, folder, true)


static func _explain(status: Error, state: GLTFState) -> String:
	for extension: Variant in Json.array(state.json, "extensionsRequired"):
		if str(extension) not in GLTFDocument.get_supported_gltf_extensions():
			return "it requires the extension " + str(extension).strip_escapes()
	return error_string(status)


# Returns -1 unless one skeleton has all of the humanoid's bones.
static func _choose_skeleton(state: GLTFState, vrm: Vrm) -> int:
	if vrm.nodes:
		var first: GLTFNode = vrm.nodes.values()[0]
		var index := first.skeleton
		return index if vrm.nodes.values().all(func(node: GLTFNode) -> bool: return node.skeleton == index) else -1
	var sizes := state.get_skeletons().map(func(each: GLTFSkeleton) -> int: return each.joints.size())
	return sizes.find(sizes.max())


# Godot only numbers the morph targets of a mesh that has no list of names. They get those of the server's curves.
static func _name_blend_shapes(state: GLTFState) -> void:
	var entries := Json.array(state.json, "meshes")
	var meshes := state.get_meshes()
	for index in mini(entries.size(), meshes.size()):
		if Json.array(Json.object(entries[index], "extras"), "targetNames"):
			continue
		var primitives := Json.array(entries[index], "primitives")
		var names := Json.array(Json.object(primitives[0], "extras"), "targetNames") if primitives else []
		var stem := Json.text(entries[index], "name", "mesh%d" % index)
		var importer_mesh := meshes[index].mesh
		for shape in importer_mesh.get_blend_shape_count():
			var name := str(names[shape]) if shape < names.size() else "%s_%d" % [stem, shape]
			importer_mesh.get_mesh().set_blend_shape_name(shape, name)


func _take_scene(root: Node3D, source: GLTFSkeleton, vrm: Vrm) -> void:
	if root == null:
		error = "Godot cannot make a scene of it"
		return
	scene = root
	skeleton = source.get_godot_skeleton()
	expressions = vrm.expressions
	warnings = vrm.warnings
	if vrm.faces_backwards:
		scene.rotate_y(PI)
	if vrm.nodes:
		bone_map = BoneMap.new()
		bone_map.profile = SkeletonProfileHumanoid.new()
		for role in vrm.nodes:
			bone_map.set_skeleton_bone_name(role, vrm.nodes[role].resource_name)
