class_name MocapdOptions
extends RefCounted
## How a subscriber wants its frames.

enum Format { SEGMENTS, CHANNELS, LOCAL, WORLD }
## The first is Godot's own, as is GODOT.
enum Axes { RIGHT_HANDED_Y_UP, UNITY, UNREAL, GODOT, BLENDER }

var format := Format.LOCAL
var axes := Axes.RIGHT_HANDED_Y_UP
## The unit of every length. 0.01 gives centimetres.
var metres_per_unit := 1.0
## Only the ticks that are a multiple of this are sent.
var rate_divisor := 1
## The names of the joints to send. If there are none, all are sent.
var joints := PackedStringArray()
## Whether quaternions travel in 48 bits, in the formats LOCAL and WORLD.
var packed_rotations := false


## Returns the name of an option that differs in [param granted], or an empty string. A server echoes no joints.
func find_ignored(granted: MocapdOptions) -> String:
	for option: String in ["format", "axes", "metres_per_unit", "rate_divisor", "packed_rotations"]:
		if get(option) != granted.get(option):
			return option
	return ""
