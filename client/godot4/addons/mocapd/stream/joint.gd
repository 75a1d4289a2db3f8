class_name MocapdJoint
extends RefCounted
## One joint of a [MocapdDescription].

enum Channel { X_POSITION, Y_POSITION, Z_POSITION, X_ROTATION, Y_ROTATION, Z_ROTATION }

var name := ""
## The index of an earlier joint, or -1 for a root.
var parent := -1
## From the parent, in the parent's frame.
var offset := Vector3.ZERO
var has_end_site := false
## The tip of a chain, in this joint's frame.
var end_site := Vector3.ZERO
## The [enum Channel] of each of its values in the format CHANNELS.
var channels := PackedByteArray()
## From the joint to the far end of its segment, in this joint's frame.
var bone := Vector3.ZERO
## Around the segment, in this joint's frame.
var box := AABB()
