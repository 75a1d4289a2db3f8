class_name MocapdDescription
extends "../wire/messages.gd".Message
## A character's rig, and all else that is needed to read its frames.
##
## A pose is an array with a [Transform3D] for each of the [member joints].

enum ScaleMeaning { BONE_LENGTH, FILE_VALUES }

const Joint := preload("joint.gd")
const Options := preload("options.gd")

var view := 0
## The character's id.
var character := 0
## The character's name.
var name := ""
var revision := 0
var options: Options
## Ticks a second.
var tick_rate := 0.0
var metres_per_unit := 1.0
var axes := Options.Axes.RIGHT_HANDED_Y_UP
var scale_meaning := ScaleMeaning.BONE_LENGTH
var scale_label := ""
## Parents come first.
var joints: Array[Joint] = []
## Each joint relative to its parent, with no rotation.
var rest_pose: Array[Transform3D] = []
## Each joint relative to its parent, in a T-pose that faces +Z. It is empty unless the rig is a humanoid.
var t_pose: Array[Transform3D] = []
## The wall-clock time of tick 0, since 1970.
var epoch_unix_ns := 0
## Names the character's own model on the web port, and changes when that does. It is empty if there is none.
var model := ""
## The names of the character's curves.
var curves := PackedStringArray()
## For each joint, its humanoid bone by Unity's name, or an empty name. It is empty unless the rig is a humanoid.
var humanoid := PackedStringArray()


## Takes each joint relative to its parent, and returns each on the stage.
func to_world(local_pose: Array[Transform3D]) -> Array[Transform3D]:
	var pose: Array[Transform3D] = local_pose.duplicate()
	for index in pose.size():
		var parent := joints[index].parent
		if parent >= 0:
			pose[index] = pose[parent] * pose[index]
	return pose


## Returns the seconds from one frame to the next.
func get_frame_period() -> float:
	return options.rate_divisor / tick_rate


## Returns what makes no sense in it, or an empty string.
func find_fault() -> String:
	var count := joints.size()
	if count == 0:
		return "a description has no joints"
	if options.format > Options.Format.WORLD or axes > Options.Axes.BLENDER:
		return "the format or the axes are unknown"
	if tick_rate <= 0.0 or metres_per_unit <= 0.0:
		return "a rate or a unit is not above 0"
	if rest_pose.size() != count or t_pose.size() not in [0, count]:
		return "a pose does not have one transform for each joint"
	if humanoid.size() not in [0, count]:
		return "the humanoid bones do not have one name for each joint"
	for index in count:
		if joints[index].parent < -1 or joints[index].parent >= index:
			return "a joint's parent does not come before it"
		for channel in joints[index].channels:
			if channel > Joint.Channel.Z_ROTATION:
				return "a channel is unknown"
	return ""
