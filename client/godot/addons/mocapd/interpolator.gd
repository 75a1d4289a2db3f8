extends Reference
# Gives one character's pose at any moment, a little behind the stream. Frames are spaced by the server's clock, so
# uneven arrival does not show. It never extrapolates, and never blends across a jump or a change of rig.

const Poses = preload("poses.gd")

const MAX_FRAMES = 1024
const MAX_DRIFT = 0.002  # Seconds a second by which the two clocks may part.
const MAX_LATENESS = 1.0  # Seconds. A later frame means that a clock has stepped, as after a sleep.

var delay := 0.03  # Seconds that a frame may be late without a stutter. The pose trails by this and one frame.
var frame := {}  # The one at or before the last sample.
var curves := {}  # The last sample's values, by name.

var _frames := []
var _clock_offset := 0.0  # Our clock minus the server's, by the frames that came quickest.


func add(next: Dictionary, arrival: float):
	var offset = arrival - _time_of(next)
	var newest = _frames.back() if _frames else {}
	var follows = newest and newest.run_id == next.run_id and newest.time_ns < next.time_ns
	if follows and offset <= _clock_offset + MAX_LATENESS:
		_clock_offset += MAX_DRIFT * (_time_of(next) - _time_of(newest))
		if offset < _clock_offset:  # Godot's `min` would round it to 32 bits.
			_clock_offset = offset
	else:
		_frames.clear()
		_clock_offset = offset
	if _frames.size() == MAX_FRAMES:
		_frames.pop_front()
	_frames.append(next)


# The pose relative to each parent for a moment, never an earlier one. Empty if no frame has come.
func sample(now: float) -> Array:
	if _frames.empty():
		return []
	var newest = _frames.back().description
	var time = now - _clock_offset - delay - newest.options.rate_divisor / newest.tick_rate
	while _frames.size() > 1 and _time_of(_frames[1]) <= time:
		_frames.pop_front()
	frame = _frames[0]
	var pose = _pose_of(frame).duplicate()
	curves = _curves_between(frame, frame, 0)
	if _frames.size() > 1 and time > _time_of(frame) and _continues(frame, _frames[1]):
		var share = (time - _time_of(frame)) / ((_frames[1].time_ns - frame.time_ns) / 1e9)
		var later = _pose_of(_frames[1])
		for joint in pose.size():
			pose[joint] = pose[joint].interpolate_with(later[joint], share)
		curves = _curves_between(frame, _frames[1], share)
	return pose


static func _time_of(of: Dictionary) -> float:
	return of.time_ns / 1e9


static func _continues(earlier: Dictionary, later: Dictionary) -> bool:
	# Dictionaries compare by identity.
	return later.description == earlier.description and later.jump_count == earlier.jump_count and not later.jump


static func _curves_between(earlier: Dictionary, later: Dictionary, share: float) -> Dictionary:
	var by_name = {}
	for curve in earlier.curves.size() if earlier.curves else 0:
		by_name[earlier.description.curves[curve]] = lerp(earlier.curves[curve], later.curves[curve], share)
	return by_name


static func _pose_of(of: Dictionary) -> Array:
	if not "local_pose" in of:
		of.local_pose = Poses.local_pose(of)
	return of.local_pose
