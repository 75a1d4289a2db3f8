extends RefCounted
## Reads the humanoid table and the expressions from a glTF file's VRM 0 or VRM 1 extension, if it has one.

const AvatarExpression := preload("expression.gd")
const Humanoid := preload("humanoid.gd")
const Json := preload("../json.gd")

## VRM 1's name for each preset of VRM 0, in lower case.
const PRESETS: Dictionary[String, String] = {
	"neutral": "neutral", "joy": "happy", "angry": "angry", "sorrow": "sad", "fun": "relaxed",
	"a": "aa", "i": "ih", "u": "ou", "e": "ee", "o": "oh",
	"blink": "blink", "blink_l": "blinkLeft", "blink_r": "blinkRight",
	"lookup": "lookUp", "lookdown": "lookDown", "lookleft": "lookLeft", "lookright": "lookRight",
}
## The presets that another expression can override, by group.
const GROUPS: Dictionary[String, Array] = {
	"Blink": ["blink", "blinkLeft", "blinkRight"],
	"LookAt": ["lookUp", "lookDown", "lookLeft", "lookRight"],
	"Mouth": ["aa", "ih", "ou", "ee", "oh"],
}
const OVERRIDES: Dictionary[String, AvatarExpression.Override] = {
	"blend": AvatarExpression.Override.BLEND,
	"block": AvatarExpression.Override.BLOCK,
}
const FULL_WEIGHT_IN_VRM_0 := 100.0

## The glTF node of each role of [SkeletonProfileHumanoid].
var nodes: Dictionary[String, GLTFNode] = {}
var expressions: Array[AvatarExpression] = []
## Whether the figure faces -Z, as in VRM 0.
var faces_backwards := false
## A sentence for each part that is left out.
var warnings := PackedStringArray()

var _nodes: Array[GLTFNode]
var _meshes: Array[GLTFMesh]


func _init(state: GLTFState) -> void:
	_nodes = state.get_nodes()
	_meshes = state.get_meshes()
	var extensions := Json.object(state.json, "extensions")
	if extensions.has("VRMC_vrm"):
		_read_version_1(Json.object(extensions, "VRMC_vrm"))
	elif extensions.has("VRM"):
		_read_version_0(Json.object(extensions, "VRM"))


func _read_version_1(root: Dictionary) -> void:
	_read_bones(Json.object(Json.object(root, "humanoid"), "humanBones"), false)
	for kind: String in ["preset", "custom"]:
		var entries := Json.object(Json.object(root, "expressions"), kind)
		for curve: String in entries:
			var entry := Json.object(entries, curve)
			var expression := _add_expression(curve, entry, ["materialColorBinds", "textureTransformBinds"])
			for bind: Variant in Json.array(entry, "morphTargetBinds"):
				var node := _find_node(bind)
				_bind(expression, node.mesh if node else -1, bind, 1.0)


func _read_version_0(root: Dictionary) -> void:
	faces_backwards = true
	var table := {}
	for entry: Variant in Json.array(Json.object(root, "humanoid"), "humanBones"):
		table[Json.text(entry, "bone")] = entry
	_read_bones(table, true)
	for entry: Variant in Json.array(Json.object(root, "blendShapeMaster"), "blendShapeGroups"):
		var curve: String = PRESETS.get(Json.text(entry, "presetName").to_lower(), Json.text(entry, "name"))
		var expression := _add_expression(curve, entry, ["materialValues"])
		for bind: Variant in Json.array(entry, "binds"):
			_bind(expression, Json.integer(bind, "mesh"), bind, FULL_WEIGHT_IN_VRM_0)


func _read_bones(table: Dictionary, is_version_0: bool) -> void:
	var keys := PackedStringArray(table.keys())
	var names := PackedStringArray()
	for key in keys:
		names.append(key.left(1).to_upper() + key.substr(1))
	# Early files of version 1 still have the old names of the thumb.
	var roles := Humanoid.map_names(names, is_version_0 or Humanoid.has_unity_thumb(names))
	for role in roles:
		var node := _find_node(table[keys[roles[role]]])
		if node:
			nodes[role] = node
		else:
			warnings.append("the humanoid bone %s names a node that is not there" % role)


func _find_node(holder: Variant) -> GLTFNode:
	var index := Json.integer(holder, "node")
	return _nodes[index] if index >= 0 and index < _nodes.size() else null


func _add_expression(curve: String, entry: Variant, material_keys: Array[String]) -> AvatarExpression:
	var expression := AvatarExpression.new()
	expression.curve = curve
	expression.is_binary = Json.flag(entry, "isBinary")
	for group in GROUPS:
		if curve in GROUPS[group]:
			expression.group = group
		var override := Json.text(entry, "override" + group)
		if OVERRIDES.has(override):
			expression.overrides[group] = OVERRIDES[override]
	if material_keys.any(func(key: String) -> bool: return not Json.array(entry, key).is_empty()):
		warnings.append('the expression "%s" changes materials, which is left out' % curve)
	expressions.append(expression)
	return expression


func _bind(expression: AvatarExpression, mesh_index: int, bind: Variant, full_weight: float) -> void:
	var mesh := _meshes[mesh_index].mesh if mesh_index >= 0 and mesh_index < _meshes.size() else null
	var shape := Json.integer(bind, "index")
	if mesh == null or shape < 0 or shape >= mesh.get_blend_shape_count():
		warnings.append('the expression "%s" names a morph target that is not there' % expression.curve)
		return
	var share := Json.number(bind, "weight", full_weight) / full_weight
	expression.binds.append(AvatarExpression.Bind.new(mesh.get_mesh(), shape, share))
