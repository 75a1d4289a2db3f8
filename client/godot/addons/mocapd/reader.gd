extends Reference
# Reads a FlatBuffer into dictionaries. Every read is checked against the size of the message.

const Schema = preload("schema.gd")

const MAX_UNPACKED = 2 * Schema.MAX_SIZE  # Fields can share a vector, so a small message could unpack to gigabytes.
const MAX_TABLES = 8192

var error := ""  # The first thing that was wrong with the last message.

var _buffer := StreamPeerBuffer.new()
var _size := 0
var _unpacked := 0
var _tables := 0


# The fields of a size-prefixed message's body, with its `type` and `run_id`. Empty if there is an `error`.
func read(bytes: PoolByteArray) -> Dictionary:
	_buffer.data_array = bytes
	_size = bytes.size()
	_unpacked = 0
	_tables = 0
	error = ""
	_require(Schema.has_identifier(bytes), "it lacks the identifier MCPD")
	_require(_value(0, "u32") == _size - Schema.PREFIX_SIZE, "its size is not that of its prefix")
	var root = _value(Schema.PREFIX_SIZE, "Message")
	if error:
		return {}
	var type = Schema.BODIES[root.type if root.type < Schema.BODIES.size() else 0]
	var message = {}
	if type in Schema.TABLES and _require(root.body != null, "it has no body"):
		message = _table(root.body, type)
	message.type = type
	message.run_id = root.run_id
	return {} if error else message


# False from the first fault on, so that nothing more is read.
func _require(holds: bool, otherwise: String) -> bool:
	if not holds and not error:
		error = otherwise
	return not error


func _seek(at: int, size: int) -> bool:
	if not _require(at >= 0 and at + size <= _size, "a part lies outside it"):
		return false
	_buffer.seek(at)
	return true


func _table(start: int, type: String) -> Dictionary:
	_tables += 1
	if not _require(_tables <= MAX_TABLES, "it has too many tables") or not _seek(start, 4):
		return {}
	var vtable = start - _buffer.get_32()
	var vtable_size = _buffer.get_u16() if _seek(vtable, 2) else 0
	_require(vtable_size >= 4 and vtable_size % 2 == 0, "a table's list of fields has an impossible size")
	_seek(vtable, vtable_size)
	var table = {}
	var slot = 4
	for field in Schema.TABLES[type]:
		var offset = _buffer.get_u16() if slot < vtable_size and _seek(vtable + slot, 2) else 0
		slot += 2
		if offset > 0:
			table[field[0]] = _value(start + offset, field[1])
		elif field.size() > 2:
			table[field[0]] = field[2]
		else:
			_require(false, "a %s lacks its %s" % [type, field[0]])
	return table


func _value(at: int, type):
	if type is String and type in Schema.SIZES:
		return _next(type) if _seek(at, Schema.SIZES[type]) else null
	var offset = _buffer.get_u32() if _seek(at, 4) else 0
	if not _require(offset > 0, "an offset points at itself"):
		return null
	if type is Array:
		return _vector(at + offset, type[0])
	if type == "string":
		return _string(at + offset)
	return at + offset if type == "Body" else _table(at + offset, type)


# The count at the head of a vector, or 0 if its elements do not fit. It leaves the buffer at the first of them.
func _count(at: int, element_size: int) -> int:
	var count = _buffer.get_u32() if _seek(at, 4) else 0
	_unpacked += count * element_size
	_seek(at + 4, count * element_size)
	return count if _require(_unpacked <= MAX_UNPACKED, "it unpacks to more than 8 MiB") else 0


func _vector(at: int, type: String) -> Array:
	var elements = []
	elements.resize(_count(at, Schema.SIZES.get(type, 4)))
	if type == "float":  # Most of every frame, so it has a loop with no calls of its own.
		var sum = 0.0
		for index in elements.size():
			elements[index] = _buffer.get_float()
			sum += elements[index]
		_finite(sum)
		return elements
	for index in elements.size():
		elements[index] = _next(type) if type in Schema.SIZES else _value(at + 4 + 4 * index, type)
		if error:
			break
	return elements


func _string(at: int) -> String:
	var size = _count(at, 1)
	var text = _buffer.get_data(size)[1].get_string_from_utf8() if size > 0 else ""
	if _seek(at + 4 + size, 1):
		_require(_buffer.get_u8() == 0, "a string has no end")
	return text


# The caller has checked that it fits.
func _next(type: String):
	match type:
		"u16":
			return _buffer.get_u16()
		"u8":
			return _buffer.get_u8()
		"u32":
			return _buffer.get_u32()
		"i32":
			return _buffer.get_32()
		"i64":
			return _buffer.get_64()
		"bool":
			return _buffer.get_u8() != 0
		"float":
			return _finite(_buffer.get_float())
		"double":
			return _finite(_buffer.get_double())
		"Vec3":
			return Vector3(_next("float"), _next("float"), _next("float"))
		"Origin":
			return [_next("double"), _next("double")]
		"Box":
			return {"low": _next("Vec3"), "high": _next("Vec3")}
		"Transform":
			var position = _next("Vec3")
			var rotation = Quat(_next("float"), _next("float"), _next("float"), _next("float"))
			if _require(abs(rotation.length() - 1) < 0.01, "a quaternion is not a rotation"):
				return Transform(Basis(rotation.normalized()), position)
	return null


func _finite(number: float) -> float:
	_require(not is_nan(number) and not is_inf(number), "a number is not finite")
	return number
