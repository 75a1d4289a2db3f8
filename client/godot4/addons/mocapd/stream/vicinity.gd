class_name MocapdVicinity
extends RefCounted
## All that is within a radius of a point, measured along the ground. It is in the subscription's own axes and units.

var centre: Vector3
var radius: float


func _init(own_centre := Vector3.ZERO, own_radius := 0.0) -> void:
	centre = own_centre
	radius = own_radius


## Whether its numbers are finite, and its radius is 0 or more.
func is_valid() -> bool:
	return centre.is_finite() and is_finite(radius) and radius >= 0.0


## Returns x, y, z and the radius, which is their order in the stream.
func to_doubles() -> PackedFloat64Array:
	return PackedFloat64Array([centre.x, centre.y, centre.z, radius])
