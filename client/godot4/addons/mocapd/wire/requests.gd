extends RefCounted
## Writes a client's messages as size-prefixed FlatBuffers, front to back: a table, and then what it points to.

const Messages := preload("messages.gd")
const Options := preload("../stream/options.gd")
const Slots := preload("slots.gd")

## Every field gets a multiple of this many bytes, which aligns any scalar or struct.
const FIELD_SIZE := 8

var _bytes := PackedByteArray()


## [param vicinity] is x, y, z and a radius, or is empty.
func subscribe(characters: PackedStringArray, options: Options, token: String, allow_absent: bool,
		vicinity := PackedFloat64Array()) -> PackedByteArray:
	return _message(Slots.Body.SUBSCRIBE, {
		Slots.SubscribeSlot.VICINITY: vicinity,
		Slots.SubscribeSlot.CHARACTERS: characters,
		Slots.SubscribeSlot.TOKEN: token,
		Slots.SubscribeSlot.ALLOW_ABSENT: allow_absent,
		Slots.SubscribeSlot.OPTIONS: {
			Slots.OptionsSlot.FORMAT: options.format,
			Slots.OptionsSlot.AXES: options.axes,
			Slots.OptionsSlot.METRES_PER_UNIT: options.metres_per_unit,
			Slots.OptionsSlot.RATE_DIVISOR: options.rate_divisor,
			Slots.OptionsSlot.JOINTS: options.joints,
			Slots.OptionsSlot.PACKED_ROTATIONS: options.packed_rotations,
		},
	})


func set_vicinity(vicinity: PackedFloat64Array) -> PackedByteArray:
	return _message(Slots.Body.SET_VICINITY, {Slots.SetVicinitySlot.VICINITY: vicinity})


func ping() -> PackedByteArray:
	return _message(Slots.Body.PING, {Slots.PingSlot.CLIENT_TIME_NS: 0})


func _message(type: Slots.Body, body: Dictionary) -> PackedByteArray:
	_bytes = PackedByteArray()
	_reserve(Messages.IDENTIFIER_AT)
	_bytes.append_array(Messages.IDENTIFIER.to_ascii_buffer())
	_point(Messages.PREFIX_SIZE, _table({Slots.MessageSlot.BODY_TYPE: type, Slots.MessageSlot.BODY: body}))
	_bytes.encode_u32(0, _bytes.size() - Messages.PREFIX_SIZE)
	return _bytes


# `fields` has values by slot.
func _table(fields: Dictionary) -> int:
	var slots: int = fields.keys().max() + 1
	var vtable_size := 4 + 2 * slots
	var table_size := FIELD_SIZE
	for slot: int in fields:
		table_size += _size_of(fields[slot])
	var vtable := _reserve(vtable_size)
	var start := _reserve(table_size)
	_bytes.encode_u16(vtable, vtable_size)
	_bytes.encode_u16(vtable + 2, table_size)
	_bytes.encode_s32(start, start - vtable)
	var offset := FIELD_SIZE
	for slot: int in fields:
		var size := _size_of(fields[slot])
		if size > 0:
			_bytes.encode_u16(vtable + 4 + 2 * slot, offset)
			_fill(start + offset, fields[slot])
		offset += size
	return start


# Doubles are a struct, which is absent if there are none.
func _size_of(value: Variant) -> int:
	if value is not PackedFloat64Array:
		return FIELD_SIZE
	var numbers: PackedFloat64Array = value
	return FIELD_SIZE * numbers.size()


func _fill(at: int, value: Variant) -> void:
	match typeof(value):
		TYPE_DICTIONARY:
			var fields: Dictionary = value
			_point(at, _table(fields))
		TYPE_PACKED_STRING_ARRAY:
			var texts: PackedStringArray = value
			_point(at, _strings(texts))
		TYPE_STRING:
			_point(at, _string(str(value)))
		TYPE_PACKED_FLOAT64_ARRAY:
			var numbers: PackedFloat64Array = value
			for index in numbers.size():
				_bytes.encode_double(at + FIELD_SIZE * index, numbers[index])
		TYPE_FLOAT:
			var number: float = value
			_bytes.encode_double(at, number)
		_:
			# The wire is little-endian, so a narrower field finds its value at the start.
			var integer: int = type_convert(value, TYPE_INT)
			_bytes.encode_s64(at, integer)


func _strings(texts: PackedStringArray) -> int:
	var start := _reserve(4 * (1 + texts.size()))
	_bytes.encode_u32(start, texts.size())
	for index in texts.size():
		_point(start + 4 * (1 + index), _string(texts[index]))
	return start


func _string(text: String) -> int:
	var encoded := text.to_utf8_buffer()
	var start := _reserve(4)
	_bytes.encode_u32(start, encoded.size())
	_bytes.append_array(encoded)
	_bytes.append(0)
	return start


func _point(at: int, target: int) -> void:
	_bytes.encode_u32(at, target - at)


# Adds aligned zeros at the end, and returns where they start.
func _reserve(size: int) -> int:
	var start := _bytes.size() + posmod(-_bytes.size(), FIELD_SIZE)
	while _bytes.size() < start + size:
		_bytes.append(0)
	return start
