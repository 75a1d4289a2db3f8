extends Reference
# Drives each blend shape that has the name of a curve. `curves` are values by name.

var _shapes := []


# Takes on the shapes of every MeshInstance at or below `node`.
func bind(node: Node, curves: Dictionary):
	if node is MeshInstance and node.mesh is ArrayMesh:
		for index in node.mesh.get_blend_shape_count():
			var curve = node.mesh.get_blend_shape_name(index)
			var property = "blend_shapes/" + curve
			if curve in curves:
				_shapes.append({"node": weakref(node), "curve": curve, "property": property, "rest": node.get(property)})
	for child in node.get_children():
		bind(child, curves)


func apply(curves: Dictionary):
	for shape in _shapes:
		_set_weight(shape, curves[shape.curve])


# Gives the shapes back the weights that they had before, since the next rig may have fewer curves.
func release():
	for shape in _shapes:
		_set_weight(shape, shape.rest)
	_shapes.clear()


static func _set_weight(shape: Dictionary, weight: float):
	var node = shape.node.get_ref()
	if node:
		node.set(shape.property, weight)
