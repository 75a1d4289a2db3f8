extends RefCounted
## Drives blend shapes from a rig's curves: those of each expression, and those that have a curve's name in any case.

const AvatarExpression := preload("expression.gd")

var _shapes: Array[Shape] = []
# By the names of their curves.
var _expressions: Dictionary[String, AvatarExpression] = {}


## Takes on the shapes of every [MeshInstance3D] at or below [param root].
func _init(root: Node, curves: PackedStringArray, expressions: Array[AvatarExpression]) -> void:
	var plain_curves: Dictionary[String, String] = {}
	for curve in curves:
		plain_curves[_to_key(curve)] = curve
	# Where an expression has a blend shape's name, the expression says what the curve does.
	for expression in expressions:
		var key := _to_key(expression.curve)
		if plain_curves.has(key):
			_expressions[plain_curves[key]] = expression
			plain_curves.erase(key)
	for node: Node in [root] + root.find_children("*", "MeshInstance3D", true, false):
		if node is MeshInstance3D:
			_take_shapes(node as MeshInstance3D, plain_curves)


## [param curves] has values by name. With an [param influence] of 0, each shape has the value that it had before.
func apply(curves: Dictionary[String, float], influence: float) -> void:
	var weights := _weigh_expressions(curves)
	weights.merge(curves)
	for shape in _shapes:
		var value := 0.0
		for curve in shape.shares:
			value += shape.shares[curve] * weights[curve]
		shape.set_value(lerpf(shape.value_before, value, influence))


## Gives the shapes back the values that they had before, since the next rig may have fewer curves.
func release() -> void:
	for shape in _shapes:
		shape.set_value(shape.value_before)


# Godot's importers replace some punctuation in a name.
static func _to_key(name: String) -> String:
	return name.validate_node_name().to_lower()


func _take_shapes(node: MeshInstance3D, plain_curves: Dictionary[String, String]) -> void:
	var mesh := node.mesh as ArrayMesh
	if mesh == null:
		return
	var shapes: Array[Shape] = []
	for index in mesh.get_blend_shape_count():
		shapes.append(Shape.new(node, index))
		var key := _to_key(mesh.get_blend_shape_name(index))
		if plain_curves.has(key):
			shapes[index].add_share(plain_curves[key], 1.0)
	for curve in _expressions:
		for bind in _expressions[curve].binds:
			if bind.mesh == mesh:
				shapes[bind.shape].add_share(curve, bind.share)
	_shapes.append_array(shapes.filter(func(shape: Shape) -> bool: return not shape.shares.is_empty()))


func _weigh_expressions(curves: Dictionary[String, float]) -> Dictionary[String, float]:
	var weights: Dictionary[String, float] = {}
	var overridden: Dictionary[String, float] = {}
	for curve in _expressions:
		var expression := _expressions[curve]
		weights[curve] = expression.get_weight(curves[curve])
		for group in expression.overrides:
			if expression.overrides[group] != AvatarExpression.Override.NONE and group != expression.group:
				var blocks := expression.overrides[group] == AvatarExpression.Override.BLOCK
				overridden[group] = overridden.get(group, 0.0) + (ceilf(weights[curve]) if blocks else weights[curve])
	for curve in _expressions:
		var loss: float = overridden.get(_expressions[curve].group, 0.0)
		# A binary expression has no weight between 0 and 1, so any override switches it off.
		weights[curve] *= 1.0 - minf(ceilf(loss) if _expressions[curve].is_binary else loss, 1.0)
	return weights


class Shape:
	# How much of each curve the shape takes.
	var shares: Dictionary[String, float] = {}
	var value_before: float

	var _node: MeshInstance3D
	var _mesh: Mesh
	var _index: int

	func _init(node: MeshInstance3D, index: int) -> void:
		_node = node
		_mesh = node.mesh
		_index = index
		value_before = node.get_blend_shape_value(index)

	func add_share(curve: String, share: float) -> void:
		shares[curve] = shares.get(curve, 0.0) + share

	func set_value(value: float) -> void:
		if is_instance_valid(_node) and _node.mesh == _mesh:
			_node.set_blend_shape_value(_index, value)
