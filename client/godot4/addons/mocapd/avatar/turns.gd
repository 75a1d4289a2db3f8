extends RefCounted
## Finds the rotations that line directions up.

## An angle whose sine is less than this gives no axis.
const LEAST_SINE := 1e-4
## Directions within this angle are the same, in radians.
const SAME_ANGLE := 0.01


## Returns the least rotation from one direction to another, or none if either has no length.
static func swing(from: Vector3, to: Vector3) -> Basis:
	if from.is_zero_approx() or to.is_zero_approx():
		return Basis.IDENTITY
	var axis := from.normalized().cross(to.normalized())
	if axis.length() < LEAST_SINE:
		if from.dot(to) > 0.0:
			return Basis.IDENTITY
		axis = from.cross(Vector3.RIGHT if absf(from.x) < absf(from.y) else Vector3.UP)
	return Basis(axis.normalized(), from.angle_to(to))


## Returns the rotation about the unit vector [param axis] that best takes each of [param from] to its [param to].
static func roll(axis: Vector3, from: Array[Vector3], to: Array[Vector3]) -> Basis:
	var cosine_and_sine := Vector2.ZERO
	var full_size := 0.0
	for index in from.size():
		var start := from[index].slide(axis)
		cosine_and_sine += Vector2(start.dot(to[index]), axis.dot(start.cross(to[index])))
		full_size += from[index].length() * to[index].length()
	return Basis(axis, cosine_and_sine.angle()) if cosine_and_sine.length() > LEAST_SINE * full_size else Basis.IDENTITY


## Returns [param start], swung so that it takes the longest of [param from] along its [param to], and then rolled to
## suit the others.
static func align(start: Basis, from: Array[Vector3], to: Array[Vector3]) -> Basis:
	if from.is_empty():
		return start
	var lengths := from.map(func(vector: Vector3) -> float: return vector.length())
	var longest := lengths.find(lengths.max())
	if from[longest].is_zero_approx() or to[longest].is_zero_approx():
		return start
	var swung := swing(start * from[longest], to[longest]) * start
	var turned: Array[Vector3] = []
	for vector in from:
		turned.append(swung * vector)
	return roll(to[longest].normalized(), turned, to) * swung


## As [method align], for two shapes that may differ. Unless it lines up most of the directions, it is rounded to
## quarter turns, so that other proportions are not taken for a tilt.
static func align_roughly(from: Array[Vector3], to: Array[Vector3]) -> Basis:
	var turn := align(Basis.IDENTITY, from, to)
	var in_line := 0
	for index in from.size():
		if (turn * from[index]).angle_to(to[index]) < SAME_ANGLE:
			in_line += 1
	# The longest is in line whatever the shapes, so it proves nothing.
	if 2 * (in_line - 1) > from.size() - 1:
		return turn
	var y := nearest_axis(turn.y)
	var z := nearest_axis(turn.z.slide(y))
	return Basis(y.cross(z), y, z)


## Returns the direction along X, Y or Z that is nearest to [param direction].
static func nearest_axis(direction: Vector3) -> Vector3:
	var axis := Vector3.ZERO
	var index := direction.abs().max_axis_index()
	axis[index] = signf(direction[index])
	return axis
