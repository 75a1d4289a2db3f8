extends Reference
# Writes dictionaries as a FlatBuffer, front to back: a table, and then whatever it points to.

const Schema = preload("schema.gd")

const SLOT_SIZE = 8  # Every field gets this much, which aligns any scalar.

var _buffer := StreamPeerBuffer.new()


# A size-prefixed message. The fields that `body` lacks keep their defaults.
func write(type: String, body: Dictionary) -> PoolByteArray:
	_buffer.clear()
	_append(Schema.HEAD_SIZE, 4)
	_buffer.seek(8)
	_buffer.put_data(Schema.IDENTIFIER.to_ascii())
	var root = _table("Message", {"type": Schema.BODIES.find(type), "body": body}, type)
	_put_u32(Schema.PREFIX_SIZE, root - Schema.PREFIX_SIZE)
	_put_u32(0, _buffer.get_size() - Schema.PREFIX_SIZE)
	return _buffer.data_array


func _table(type: String, values: Dictionary, body_type := "") -> int:
	var fields = Schema.TABLES[type]
	var vtable = _append(4 + 2 * fields.size(), 2)
	_buffer.put_u16(4 + 2 * fields.size())
	_buffer.put_u16(SLOT_SIZE * (1 + fields.size()))
	for index in fields.size():
		_buffer.put_u16(SLOT_SIZE * (1 + index) if fields[index][0] in values else 0)
	var start = _append(SLOT_SIZE * (1 + fields.size()), SLOT_SIZE)
	_put_u32(start, start - vtable)
	for index in fields.size():
		var field = fields[index]
		if field[0] in values:
			_fill(start + SLOT_SIZE * (1 + index), body_type if field[0] == "body" else field[1], values[field[0]])
	return start


func _fill(slot: int, type, value):
	_buffer.seek(slot)
	if type is Array:
		var vector = _append(4 + 4 * value.size(), 4)
		_put_u32(vector, value.size())
		_put_u32(slot, vector - slot)
		for index in value.size():
			_fill(vector + 4 + 4 * index, type[0], value[index])
	elif type == "string":
		_put_u32(slot, _string(value.to_utf8()) - slot)
	elif type in Schema.TABLES:
		_put_u32(slot, _table(type, value) - slot)
	elif type == "double":
		_buffer.put_double(value)
	else:
		_buffer.put_64(int(value))


func _string(bytes: PoolByteArray) -> int:
	var start = _append(4 + bytes.size() + 1, 4)
	_buffer.put_u32(bytes.size())
	_buffer.put_data(bytes)
	return start


# Adds aligned zeros at the end, and leaves the buffer at their start, which it returns.
func _append(size: int, alignment: int) -> int:
	var start = _buffer.get_size() + posmod(-_buffer.get_size(), alignment)
	_buffer.seek(_buffer.get_size())
	while _buffer.get_size() < start + size:
		_buffer.put_u8(0)
	_buffer.seek(start)
	return start


func _put_u32(at: int, value: int):
	_buffer.seek(at)
	_buffer.put_u32(value)
