extends Reference
# Turns the bytes of one connection into messages that make sense. A frame gains its `description`.

const Poses = preload("poses.gd")
const Reader = preload("reader.gd")
const Schema = preload("schema.gd")

const MAX_CHARACTERS = 131072

var error := ""  # Once it is set, nothing more is decoded.
var is_stream := false  # Whether the first bytes were those of a mocapd stream.

var _reader := Reader.new()
var _pending := PoolByteArray()
var _descriptions := {}  # By character.


# The messages that these bytes complete, up to the first fault.
func feed(bytes: PoolByteArray) -> Array:
	_pending.append_array(bytes)
	var messages = []
	var at = 0
	while not error and _pending.size() - at >= Schema.HEAD_SIZE:
		is_stream = is_stream or Schema.has_identifier(_pending)
		var size = _pending[at] | _pending[at + 1] << 8 | _pending[at + 2] << 16 | _pending[at + 3] << 24
		var end = at + Schema.PREFIX_SIZE + size
		if not is_stream:
			error = "this is not a stream port; is it the control or the web port?"
		elif size > Schema.MAX_SIZE:
			error = "malformed message: it is over the limit of 4 MiB"
		elif end > _pending.size():
			break
		else:
			var message = _reader.read(_pending.subarray(at, end - 1))
			var fault = _reader.error if _reader.error else _accept(message)
			if fault:
				error = "malformed message: " + fault
			else:
				messages.append(message)
			at = end
	if at > 0:
		_pending = _pending.subarray(at, -1) if at < _pending.size() else PoolByteArray()
	return messages


func count_characters() -> int:
	return _descriptions.size()


func is_within_message() -> bool:
	return _pending.size() > 0


# Takes note of a message, and returns what is wrong with it, if anything.
func _accept(message: Dictionary) -> String:
	match message.type:
		"Frame":
			return _accept_frame(message)
		"Description":
			_descriptions[message.character] = message
			if _descriptions.size() > MAX_CHARACTERS:  # Farewells can be lost, so the oldest makes room.
				var _erased = _descriptions.erase(_oldest())
			return _fault_in_description(message)
		"Farewell":
			for character in message.characters:
				var _erased = _descriptions.erase(character)
		"Fragment":
			if message.index >= message.count:
				return "a fragment's index is not below its count"
	return ""


# It does without keys(), which would copy them all.
func _oldest() -> int:
	for character in _descriptions:
		return character
	return 0


func _accept_frame(frame: Dictionary) -> String:
	var description = _descriptions.get(frame.character)
	if description == null or description.view != frame.view:
		return "a frame came before its description"
	frame.description = description
	if _count(frame.curves) != _count(description.curves):
		return "a frame's curves do not fit its description"
	return "" if Poses.fits(frame) else "a frame does not fit its description"


static func _count(optional_vector) -> int:
	return optional_vector.size() if optional_vector else 0


static func _fault_in_description(description: Dictionary) -> String:
	var joints = description.joints
	if joints.empty():
		return "a description has no joints"
	if description.options.format > Schema.Format.WORLD or description.axes > Schema.Axes.BLENDER:
		return "the format or the axes are unknown"
	if description.tick_rate <= 0 or description.metres_per_unit <= 0:
		return "a rate or a unit is not above 0"
	var t_pose = description.t_pose
	if description.rest_pose.size() != joints.size() or t_pose and t_pose.size() != joints.size():
		return "a pose does not have one transform for each joint"
	for index in joints.size():
		if joints[index].parent < -1 or joints[index].parent >= index:
			return "a joint's parent does not come before it"
		if joints[index].channels and joints[index].channels.max() > 5:
			return "a channel is unknown"
	return ""
