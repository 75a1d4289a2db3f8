extends RefCounted
## Turns the bytes of one connection into messages that make sense, and gives each frame its description.

## A Farewell has named a character that had a description.
signal character_removed(description: Description)

const Buffer := preload("buffer.gd")
const Description := preload("../stream/description.gd")
const Frame := preload("../stream/frame.gd")
const Messages := preload("messages.gd")
const Parser := preload("parser.gd")

## In bytes, after the size prefix.
const MAX_MESSAGE_SIZE := 4 << 20
const MAX_CHARACTERS := 131072

## Once this is set, nothing more is decoded.
var error := ""
## Whether the first bytes were those of a mocapd stream.
var is_stream := false

var _unread := PackedByteArray()
var _descriptions: Dictionary[int, Description] = {}


## Returns the messages that [param bytes] complete, up to the first fault.
func feed(bytes: PackedByteArray) -> Array[Messages.Message]:
	_unread.append_array(bytes)
	var messages: Array[Messages.Message] = []
	var start := 0
	while _has_message_at(start):
		var end := start + Messages.PREFIX_SIZE + _unread.decode_u32(start)
		var buffer := Buffer.new(_unread.slice(start, end))
		var message := Parser.parse(buffer)
		var fault := buffer.error if buffer.error else _accept(message)
		if fault:
			error = "malformed message: " + fault
		else:
			messages.append(message)
		start = end
	if start > 0:
		_unread = _unread.slice(start)
	return messages


func count_characters() -> int:
	return _descriptions.size()


func is_within_message() -> bool:
	return not _unread.is_empty()


func _has_message_at(start: int) -> bool:
	if error or _unread.size() - start < Messages.HEAD_SIZE:
		return false
	is_stream = is_stream or Messages.has_identifier(_unread)
	var size := _unread.decode_u32(start)
	if not is_stream:
		error = "this is not a stream port; is it the control or the web port?"
	elif size > MAX_MESSAGE_SIZE:
		error = "malformed message: it is over the limit of 4 MiB"
	return error.is_empty() and start + Messages.PREFIX_SIZE + size <= _unread.size()


# Takes note of a message, and returns what is wrong with it, if anything.
func _accept(message: Messages.Message) -> String:
	if message is Frame:
		return _accept_frame(message as Frame)
	if message is Description:
		return _accept_description(message as Description)
	if message is Messages.Farewell:
		_accept_farewell(message as Messages.Farewell)
	return ""


func _accept_farewell(farewell: Messages.Farewell) -> void:
	for character in farewell.characters:
		var description: Description = _descriptions.get(character)
		if description:
			_descriptions.erase(character)
			character_removed.emit(description)


func _accept_frame(frame: Frame) -> String:
	frame.description = _descriptions.get(frame.character)
	if frame.description == null or frame.description.view != frame.view:
		return "a frame came before its description"
	return frame.find_fault()


func _accept_description(description: Description) -> String:
	_descriptions[description.character] = description
	# A Farewell can be lost, so the oldest makes room.
	if _descriptions.size() > MAX_CHARACTERS:
		_descriptions.erase(_find_oldest())
	return description.find_fault()


# It does without keys(), which would copy them all.
func _find_oldest() -> int:
	for character in _descriptions:
		return character
	return 0
