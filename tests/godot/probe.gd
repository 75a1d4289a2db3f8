extends SceneTree
# Runs the add-on for the tests. Its last two arguments are a verb and a JSON file with the task.

const Decoder = preload("res://addons/mocapd/decoder.gd")
const Figure = preload("res://addons/mocapd/figure.gd")
const Hierarchy = preload("res://addons/mocapd/hierarchy.gd")
const Humanoid = preload("res://addons/mocapd/humanoid.gd")
const Interpolator = preload("res://addons/mocapd/interpolator.gd")
const Plain = preload("plain.gd")
const Poses = preload("res://addons/mocapd/poses.gd")
const Retargeter = preload("res://addons/mocapd/retargeter.gd")
const Schema = preload("res://addons/mocapd/schema.gd")
const Subscriber = preload("res://addons/mocapd/subscriber.gd")

var _node: Figure
var _model: Skeleton
var _meshes := []
var _subscriber: Subscriber


func _initialize():
	var arguments = Array(OS.get_cmdline_args())
	var file = File.new()
	file.open(arguments[-1], File.READ)
	call("_" + arguments[-2].capitalize().to_lower().replace(" ", "_"), parse_json(file.get_as_text()))
	Engine.target_fps = 100


func _idle(_delta):
	if _node:
		call_deferred("_print_figure")
	elif _subscriber:
		for frame in _subscriber.poll():
			Plain.print_line({"tick": frame.tick, "fault": "none"})
		var line = _status_of(_subscriber)
		line.subscribed = _subscriber.is_subscribed
		line.notice = _subscriber.notice
		line.notices = _subscriber.notice_count
		Plain.print_line(line)
	if not (_node or _subscriber) or get_frame() > 20000:
		quit()


func _decode(task):
	for recording in task:
		var decoder = Decoder.new()
		var messages = []
		for message in _read(recording, decoder):
			messages.append(Plain.of_message(message))
			if "joined" in message:
				messages.back().joined = Plain.of_message(message.joined)
		Plain.print_line({"messages": messages, "error": decoder.error})


func _judge(task):
	for recording in task:
		var decoder = Decoder.new()
		for message in _read(recording, decoder):
			if message.type == "Frame":
				Poses.local_pose(message)
		Plain.print_line({"error": decoder.error})


# The add-on has no UDP, so fragments are joined here.
func _read(recording, decoder := Decoder.new()) -> Array:
	var messages = []
	var pieces = []
	for text in recording:
		for message in decoder.feed(Marshalls.base64_to_raw(text)):
			messages.append(message)
			if message.type == "Fragment":
				pieces = (pieces if message.index > 0 else []) + message.bytes
				for joined in decoder.feed(PoolByteArray(pieces)) if message.index == message.count - 1 else []:
					message.joined = joined
	return messages


func _interpolate(task):
	var messages = _read(task.recording)
	var interpolator = Interpolator.new()
	interpolator.delay = task.delay
	for step in task.steps:
		if step[0] == "add":
			while messages.front().type != "Frame":
				messages.pop_front()
			interpolator.add(messages.pop_front(), step[1])
		else:
			var pose = interpolator.sample(step[1])
			var world = Poses.to_world(interpolator.frame.description, pose)
			Plain.print_line(Plain.with_pose({"curves": interpolator.curves}, world))


func _find_roles(task):
	for rig in task:
		var humanoid = Humanoid.new(Hierarchy.new(rig.names, Array(PoolIntArray(rig.parents))))
		var roles = {}
		for role in humanoid.roles if humanoid.complete() else {}:
			roles[role] = rig.names[humanoid.roles[role]]
		Plain.print_line(roles)


func _subscribe(task):
	var options = {"format": Schema.Format[task.format.to_upper()]}
	if "axes" in task:
		options.axes = Schema.Axes[task.axes.to_upper()]
	_subscriber = Subscriber.new("127.0.0.1", int(task.port), {"options": options})
	_subscriber.timeout = task.get("timeout", _subscriber.timeout)


func _tables(_task):
	Plain.print_line({"tables": Schema.TABLES, "bodies": Schema.BODIES})


func _demo(_task):
	var scene = load(ProjectSettings.get_setting("application/run/main_scene")).instance()
	root.add_child(scene)
	_node = scene.get_node("Figure")


func _figure(task):
	var place = Spatial.new()
	place.transform = _transform_of(task.place)
	_node = Figure.new()
	place.add_child(_node)
	for key in task.settings:
		_node.set(key, int(task.settings[key]) if key in ["port", "rate_divisor"] else task.settings[key])
	if "bones" in task:
		_model = _skeleton_of(task)
		place.add_child(_model)
		for mesh in task.meshes:  # Each hangs from the one before, so that they lie at several depths.
			var parent = _meshes.back() if _meshes else _model
			_meshes.append(_mesh_of(mesh.shapes))
			parent.add_child(_meshes.back())
		_node.skeleton_path = "../Armature"
		_node.links = task.links
	root.add_child(place)


# Its bones are in reverse order, as an importer may leave them.
func _skeleton_of(task) -> Skeleton:
	var skeleton = Skeleton.new()
	skeleton.name = task.armature.name
	skeleton.transform = _transform_of(task.armature)
	var last = task.bones.size() - 1
	for bone in last + 1:
		skeleton.add_bone(task.bones[last - bone].name)
	for bone in last + 1:
		var source = task.bones[last - bone]
		skeleton.set_bone_parent(bone, last - source.parent if source.parent >= 0 else -1)
		skeleton.set_bone_rest(bone, _transform_of(source))
	return skeleton


# With no shapes, it is a node whose mesh is missing.
func _mesh_of(shapes: Dictionary) -> MeshInstance:
	var mesh = ArrayMesh.new()
	for name in shapes:
		mesh.add_blend_shape(name)
	var node = MeshInstance.new()
	node.mesh = mesh if shapes else null
	for name in shapes:
		node.set("blend_shapes/" + name, shapes[name])
	return node


func _weights_of(node: MeshInstance) -> Dictionary:
	var weights = {}
	for property in node.get_property_list():
		if property.name.begins_with("blend_shapes/"):
			weights[property.name.get_file()] = node.get(property.name)
	return weights


func _transform_of(node) -> Transform:
	var basis = Basis(Quat(node.rotation[0], node.rotation[1], node.rotation[2], node.rotation[3]))
	var position = Vector3(node.position[0], node.position[1], node.position[2])
	return Transform(basis.scaled(Vector3.ONE * node.scale), position)


func _status_of(source) -> Dictionary:
	return {"fault": Subscriber.Fault.keys()[source.fault], "status": source.status}


func _print_figure():
	var line = _status_of(_node)
	var frame = _node.frame
	if frame:
		var skeleton = _model if _model else _node.skeleton
		var world = []
		line.names = []
		for bone in range(skeleton.get_bone_count() - 1, -1, -1) if _model else range(skeleton.get_bone_count()):
			line.names.append(skeleton.get_bone_name(bone))
			world.append(skeleton.global_transform * skeleton.get_bone_global_pose(bone))
		line = Plain.with_pose(line, world)
		line.character = frame.description.name
		line.tick = frame.tick
		line.playhead = frame.playhead
		line.fit = Retargeter.Fit.keys()[_node.retargeter.fit] if _node.retargeter else null
		line.children = _node.get_child_count()
		line.curves = _node.curves
		line.shapes = []
		for mesh in _meshes:
			line.shapes.append(_weights_of(mesh))
		line.boxes = []
		for attachment in [] if _model else skeleton.get_children():
			line.boxes.append(attachment.get_child(0).global_transform.origin)
	Plain.print_line(line)
