class_name MocapdExpression
extends RefCounted
## The blend shapes that one curve moves together, as an expression of a VRM avatar does.

enum Override {
	NONE,
	## The group is weakened by this expression's weight.
	BLEND,
	## The group is switched off while this expression has any weight.
	BLOCK,
}

## The curve's name, in any case.
var curve := ""
var binds: Array[Bind] = []
## Whether the weight is 1 when the curve is over a half, and 0 otherwise.
var is_binary := false
## The group that it belongs to, such as [code]Blink[/code], or an empty string.
var group := ""
## What it does to the expressions of other groups.
var overrides: Dictionary[String, Override] = {}


## Returns its weight for a value of its curve, before any other expression overrides it.
func get_weight(value: float) -> float:
	return float(value > 0.5) if is_binary else clampf(value, 0.0, 1.0)


## One blend shape of an expression.
class Bind:
	var mesh: Mesh
	## The blend shape's index in the mesh.
	var shape: int
	## The blend shape's value when the expression has the weight 1.
	var share: float

	func _init(own_mesh: Mesh, own_shape: int, own_share: float) -> void:
		mesh = own_mesh
		shape = own_shape
		share = own_share
