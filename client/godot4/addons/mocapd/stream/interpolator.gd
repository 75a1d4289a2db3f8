class_name MocapdInterpolator
extends RefCounted
## Gives one character's pose at any moment, a little behind the stream.
##
## Frames are spaced by the server's clock, so uneven arrival does not show. It never extrapolates, and never blends
## across a jump or a change of rig. Times are seconds on any steady clock.

const Frame := preload("frame.gd")

const MAX_FRAMES := 1024
## The seconds a second by which the two clocks may part.
const MAX_DRIFT := 0.002
## In seconds. A frame that is later than this means that a clock has stepped, as after a sleep.
const MAX_LATENESS := 1.0

## The seconds that a frame may be late without a stutter. The pose trails by this and one frame.
var delay := 0.03
## The frame at or before the last sample, or null before the first.
var frame: Frame
## Each joint of the last sample, relative to its parent.
var local_pose: Array[Transform3D] = []
## The curves of the last sample, by name.
var curves: Dictionary[String, float] = {}

var _frames: Array[Frame] = []
# Our clock minus the server's, by the frames that came quickest.
var _clock_offset := 0.0


func add(next: Frame, arrival: float) -> void:
	var offset := arrival - next.time_ns / 1e9
	if _is_later_in_run(next) and offset <= _clock_offset + MAX_LATENESS:
		_clock_offset = minf(offset, _clock_offset + MAX_DRIFT * (next.time_ns - _frames[-1].time_ns) / 1e9)
	else:
		_frames.clear()
		_clock_offset = offset
	if _frames.size() == MAX_FRAMES:
		_frames.pop_front()
	_frames.append(next)


## Moves on to [param now], never back. [constant @GDScript.INF] gives the newest frame. Returns whether there is one.
func sample(now: float) -> bool:
	if _frames.is_empty():
		return false
	var time_ns := 1e9 * (now - _clock_offset - delay - _frames[-1].description.get_frame_period())
	while _frames.size() > 1 and _frames[1].time_ns <= time_ns:
		_frames.pop_front()
	frame = _frames[0]
	if _frames.size() > 1 and time_ns > frame.time_ns and _continues(_frames[1]):
		_blend_towards(_frames[1], inverse_lerp(frame.time_ns, _frames[1].time_ns, time_ns))
	else:
		_blend_towards(frame, 0.0)
	return true


func _is_later_in_run(next: Frame) -> bool:
	return not _frames.is_empty() and _frames[-1].run_id == next.run_id and _frames[-1].time_ns < next.time_ns


func _continues(later: Frame) -> bool:
	return later.description == frame.description and later.jump_count == frame.jump_count and not later.jump


func _blend_towards(later: Frame, share: float) -> void:
	local_pose = frame.get_local_pose().duplicate()
	if share > 0.0:
		var later_pose := later.get_local_pose()
		for joint in local_pose.size():
			local_pose[joint] = local_pose[joint].interpolate_with(later_pose[joint], share)
	curves = {}
	for index in frame.curves.size():
		curves[frame.description.curves[index]] = lerpf(frame.curves[index], later.curves[index], share)
