extends RefCounted
## Reads the fields of one FlatBuffers table by their slots. An absent field gives its default, as does every field
## once the buffer has an error.

const Buffer := preload("buffer.gd")
const Table := preload("table.gd")

const VTABLE_HEAD_SIZE := 4
const FLOAT_SIZE := 4

var buffer: Buffer

var _start := 0
var _vtable := 0
var _vtable_size := 0


## A [param start] of 0 stands for an absent table, which has only defaults.
func _init(source: Buffer, start: int) -> void:
	buffer = source
	if start == 0 or not buffer.admit_table(start):
		return
	_start = start
	_vtable = start - buffer.bytes.decode_s32(start)
	var size := buffer.bytes.decode_u16(_vtable) if buffer.has_span(_vtable, 2) else 0
	buffer.require(size >= VTABLE_HEAD_SIZE and size % 2 == 0, "a table's list of fields has an impossible size")
	if buffer.has_span(_vtable, size):
		_vtable_size = size


func has(slot: int) -> bool:
	return _find(slot, 1) > 0


## [param fields] has the name of each required field, by its slot.
func require(type: String, fields: Dictionary[int, String]) -> void:
	for slot in fields:
		if not has(slot):
			buffer.require(false, "%s lacks its %s" % [type, fields[slot]])


func u8(slot: int) -> int:
	var at := _find(slot, 1)
	return buffer.bytes.decode_u8(at) if at else 0


func u16(slot: int, default := 0) -> int:
	var at := _find(slot, 2)
	return buffer.bytes.decode_u16(at) if at else default


func u32(slot: int) -> int:
	var at := _find(slot, 4)
	return buffer.bytes.decode_u32(at) if at else 0


func i32(slot: int, default := 0) -> int:
	var at := _find(slot, 4)
	return buffer.bytes.decode_s32(at) if at else default


## GDScript has no unsigned integers, so this reads a [code]ulong[/code] too, with the same bits.
func i64(slot: int) -> int:
	var at := _find(slot, 8)
	return buffer.bytes.decode_s64(at) if at else 0


func f64(slot: int, default := 0.0) -> float:
	var at := _find(slot, 8)
	return buffer.finite(buffer.bytes.decode_double(at)) if at else default


## Reads a struct of [param count] doubles.
func doubles_in_place(slot: int, count: int) -> PackedFloat64Array:
	var numbers := _struct(slot, 8 * count).to_float64_array()
	for number in numbers:
		buffer.finite(number)
	return numbers


## Reads one of the [param count] points that make up a struct.
func point(slot: int, index := 0, count := 1) -> Vector3:
	var numbers := buffer.finite_floats(_struct(slot, 3 * FLOAT_SIZE * count))
	return Vector3(numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2])


func string(slot: int) -> String:
	var at := _follow(slot)
	return buffer.string_at(at) if at else ""


func table(slot: int) -> Table:
	return Table.new(buffer, _follow(slot))


## Returns the bytes of a vector of scalars or structs.
func elements(slot: int, element_size: int) -> PackedByteArray:
	var at := _follow(slot)
	return buffer.elements_of(at, element_size) if at else PackedByteArray()


## Reads a vector of floats, or of structs that have [param width] floats each.
func floats(slot: int, width := 1) -> PackedFloat32Array:
	return buffer.finite_floats(elements(slot, width * FLOAT_SIZE))


func strings(slot: int) -> PackedStringArray:
	var texts := PackedStringArray()
	for at in _targets(slot):
		texts.append(buffer.string_at(at))
	return texts


func tables(slot: int) -> Array[Table]:
	var found: Array[Table] = []
	for at in _targets(slot):
		found.append(Table.new(buffer, at))
		if buffer.error:
			break
	return found


# Returns the position of a field, or 0 if it is absent or does not fit.
func _find(slot: int, size: int) -> int:
	var entry := VTABLE_HEAD_SIZE + 2 * slot
	var offset := buffer.bytes.decode_u16(_vtable + entry) if entry < _vtable_size else 0
	return _start + offset if offset > 0 and buffer.has_span(_start + offset, size) else 0


func _follow(slot: int) -> int:
	var at := _find(slot, Buffer.OFFSET_SIZE)
	return buffer.follow(at) if at else 0


# An absent struct is all zeros.
func _struct(slot: int, size: int) -> PackedByteArray:
	var at := _find(slot, size)
	var bytes := buffer.bytes.slice(at, at + size) if at else PackedByteArray()
	if bytes.is_empty():
		bytes.resize(size)
		bytes.fill(0)
	return bytes


# Returns the positions that a vector of offsets points to.
func _targets(slot: int) -> PackedInt64Array:
	var positions := PackedInt64Array()
	var at := _follow(slot)
	for index in buffer.length_of(at, Buffer.OFFSET_SIZE) if at else 0:
		positions.append(buffer.follow(at + Buffer.OFFSET_SIZE * (1 + index)))
	return positions
