extends "verb.gd"
## Plays one figure: as a mannequin, on a skeleton that the task lists, on an imported scene or on an avatar's file.

var _figure := MocapdFigure.new()
var _driver: MocapdDriver
var _avatar: MocapdAvatar
var _meshes := []
var _removed := []
# Godot shows a modifier's pose only until its skeleton has been drawn.
var _modified := {}


func _ready() -> void:
	_figure.transform = _to_transform(task.place)
	for key in task.settings:
		_figure.set(key, task.settings[key])
	_figure.character_removed.connect(func(description): _removed.append(description.name))
	if task.has("bones"):
		_drive(_make_skeleton())
	elif task.has("scene"):
		_drive(load(task.scene).instantiate())
	elif task.has("file"):
		_load_avatar()
	_figure.show_mannequin = _driver == null and _avatar == null
	add_child(_figure)
	_move_camera()


func _process(_delta: float) -> void:
	_move_camera()
	_modified = {}
	await get_tree().create_timer(0.0).timeout
	var line := describe_status(_figure).merged({"error": _avatar.error if _avatar else "", "removed": _removed})
	if _driver and _driver.fit == MocapdDriver.Fit.NONE and _driver.problem:
		_note_skeleton()
	if _figure.frame and (_modified or _figure.mannequin):
		line.merge(_modified if _modified else describe_skeleton(_figure.mannequin))
		line.merge({
			"character": _figure.frame.description.name,
			"tick": _figure.frame.tick,
			"playhead": _figure.frame.playhead,
			"children": _figure.get_child_count(),
			"curves": _figure.curves,
			"shapes": _meshes.map(_describe_shapes),
		})
	if task.get("stops") and line.has("tick"):
		line.is_active = _driver.active
		_driver.active = false
	print_line(line)


# The file holds a position and a radius, and the test changes it while the scene plays.
func _move_camera() -> void:
	if not task.settings.has("camera"):
		return
	if _figure.vicinity_centre == null:
		_figure.vicinity_centre = Node3D.new()
		add_child(_figure.vicinity_centre)
	var numbers: Array = JSON.parse_string(FileAccess.get_file_as_string(task.settings.camera))
	_figure.vicinity_centre.position = Vector3(numbers[0], numbers[1], numbers[2])
	_figure.vicinity_radius = numbers[3]


func _load_avatar() -> void:
	_avatar = MocapdAvatar.new()
	_avatar.file = task.file
	_avatar.bone_map = _make_bone_map()
	_figure.add_child(_avatar)
	await _avatar.loaded
	if _avatar.model:
		_meshes = _avatar.find_children("*", "MeshInstance3D", true, false)
		_watch(_avatar.driver)


func _drive(model: Node3D) -> void:
	var driver := MocapdDriver.new()
	driver.figure = _figure
	driver.bone_map = _make_bone_map()
	driver.influence = task.get("influence", 1.0)
	var holder: Node3D = _figure
	if task.has("beside"):
		holder = Node3D.new()
		holder.transform = _to_transform(task.beside)
		add_child(holder)
	holder.add_child(model)
	holder.find_children("*", "Skeleton3D", true, false)[0].add_child(driver)
	_meshes = model.find_children("*", "MeshInstance3D", true, false)
	_watch(driver)


func _watch(driver: MocapdDriver) -> void:
	_driver = driver
	driver.get_parent().skeleton_updated.connect(_on_skeleton_updated)


func _on_skeleton_updated() -> void:
	if _driver.fit != MocapdDriver.Fit.NONE:
		_note_skeleton()


func _note_skeleton() -> void:
	var skeleton := _driver.get_skeleton()
	_modified = describe_skeleton(skeleton).merged({
		"fit": MocapdDriver.Fit.keys()[_driver.fit],
		"missing": _driver.missing_bones,
		"motion_scale": skeleton.motion_scale,
		"skinning": _describe_skinning(skeleton),
	})


# Returns the rotation that each bone gives the vertices that are bound to it, by the bone's name.
func _describe_skinning(skeleton: Skeleton3D) -> Dictionary:
	var turns := {}
	for mesh in _meshes:
		for bind in mesh.skin.get_bind_count() if mesh.skin else 0:
			var bind_name: String = mesh.skin.get_bind_name(bind)
			var bone: int = skeleton.find_bone(bind_name) if bind_name else mesh.skin.get_bind_bone(bind)
			var placed := skeleton.global_transform * skeleton.get_bone_global_pose(bone)
			turns[skeleton.get_bone_name(bone)] = (placed * mesh.skin.get_bind_pose(bind)).basis
	return turns


func _describe_shapes(node: MeshInstance3D) -> Dictionary:
	var values := {}
	for index in node.get_blend_shape_count():
		values[node.mesh.get_blend_shape_name(index)] = node.get_blend_shape_value(index)
	return values


func _make_bone_map() -> BoneMap:
	if task.roles.is_empty():
		return null
	var bone_map := BoneMap.new()
	bone_map.profile = SkeletonProfileHumanoid.new()
	for role in task.roles:
		bone_map.set_skeleton_bone_name(role, task.roles[role])
	return bone_map


# Each of its meshes hangs from the one before, so that they lie at several depths.
func _make_skeleton() -> Skeleton3D:
	var skeleton := Skeleton3D.new()
	skeleton.transform = _to_transform(task.armature)
	for bone in task.bones:
		skeleton.add_bone(bone.name)
	for index in task.bones.size():
		skeleton.set_bone_parent(index, task.bones[index].parent)
		skeleton.set_bone_rest(index, _to_transform(task.bones[index]))
	skeleton.reset_bone_poses()
	var parent: Node = skeleton
	for mesh in task.meshes:
		parent.add_child(_make_mesh(mesh.shapes))
		parent = parent.get_child(-1)
	return skeleton


# With no shapes, it is a node whose mesh is missing.
func _make_mesh(shapes: Dictionary) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	if shapes:
		var mesh := ArrayMesh.new()
		shapes.keys().map(mesh.add_blend_shape)
		node.mesh = mesh
	for shape in shapes:
		node.set_blend_shape_value(node.find_blend_shape_by_name(shape), shapes[shape])
	return node


func _to_transform(node: Dictionary) -> Transform3D:
	var basis := Basis(Quaternion(node.rotation[0], node.rotation[1], node.rotation[2], node.rotation[3]))
	return Transform3D(basis * float(node.scale), Vector3(node.position[0], node.position[1], node.position[2]))
