class_name MocapdFrame
extends "../wire/messages.gd".Message
## One character on one tick.

enum PlayState { PLAYING, PAUSED, FINISHED }
enum Contact { LEFT_FOOT = 1, RIGHT_FOOT = 2 }

const Description := preload("description.gd")
const Formats := preload("formats.gd")
const Options := preload("options.gd")

var description: Description
var view := 0
## The character's id.
var character := 0
var revision := 0
var tick := 0
## When the tick was due, on the server's clock.
var time_ns := 0
## Seconds into the playlist, within this pass.
var playhead := 0.0
## How many times the playlist has looped.
var pass_index := 0
## The id of the playing item, or 0 if the playlist is empty.
var item := 0
var state := PlayState.PLAYING
## The flags of [enum Contact], for the feet that are on the floor.
var contacts := 0
## Whether the figure jumped to this pose.
var jump := false
## It rises at each jump.
var jump_count := 0
## What to add to the two level axes of the positions in [member values].
var origin := PackedFloat64Array([0.0, 0.0])
## The numbers as they were sent. [method get_local_pose] says what they mean.
var values := PackedFloat32Array()
## The packed quaternions as they were sent, in six bytes each.
var rotations := PackedByteArray()
## One value for each of the description's curves.
var curves := PackedFloat32Array()
## Whether the stage has a show.
var has_show_time := false
## Seconds on the show's clock.
var show_time := 0.0

var _local_pose: Array[Transform3D] = []


## Returns each joint relative to its parent, whatever the format, with [member origin] added. It is read-only.
func get_local_pose() -> Array[Transform3D]:
	if _local_pose.is_empty():
		_local_pose = Formats.to_local_pose(description, values, rotations, _get_shift())
		_local_pose.make_read_only()
	return _local_pose


## Returns each joint on the stage.
func get_world_pose() -> Array[Transform3D]:
	return description.to_world(get_local_pose())


## Returns how it fails to fit its description, or an empty string.
func find_fault() -> String:
	if curves.size() != description.curves.size():
		return "a frame's curves do not fit its description"
	return "" if Formats.fits(description, values, rotations) else "a frame does not fit its description"


func _get_shift() -> Vector3:
	var is_z_up := description.axes in [Options.Axes.UNREAL, Options.Axes.BLENDER]
	return Vector3(origin[0], origin[1], 0.0) if is_z_up else Vector3(origin[0], 0.0, origin[1])
