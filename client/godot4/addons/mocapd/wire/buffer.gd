extends RefCounted
## The bytes of one FlatBuffer, with the checks that come before every read. Positions count from the size prefix.

## Fields can share a vector, so without a limit a small message could unpack to gigabytes.
const MAX_UNPACKED := 8 << 20
const MAX_TABLES := 8192
const OFFSET_SIZE := 4

var bytes: PackedByteArray
## The first thing that was found to be wrong.
var error := ""

var _unpacked := 0
var _tables := 0


func _init(message: PackedByteArray) -> void:
	bytes = message


## Returns false from the first fault on, so that nothing more is read.
func require(holds: bool, otherwise: String) -> bool:
	if not holds and error.is_empty():
		error = otherwise
	return error.is_empty()


func has_span(at: int, size: int) -> bool:
	return require(at >= 0 and at + size <= bytes.size(), "a part lies outside it")


func admit_table(at: int) -> bool:
	_tables += 1
	return require(_tables <= MAX_TABLES, "it has too many tables") and has_span(at, OFFSET_SIZE)


## Returns the position that the offset at [param at] points to, or 0 after a fault.
func follow(at: int) -> int:
	var offset := bytes.decode_u32(at) if has_span(at, OFFSET_SIZE) else 0
	return at + offset if require(offset > 0, "an offset points at itself") else 0


## Returns how many elements the vector at [param at] has, or 0 if they do not fit.
func length_of(at: int, element_size: int) -> int:
	var length := bytes.decode_u32(at) if has_span(at, OFFSET_SIZE) else 0
	_unpacked += length * element_size
	has_span(at + OFFSET_SIZE, length * element_size)
	return length if require(_unpacked <= MAX_UNPACKED, "it unpacks to more than 8 MiB") else 0


func elements_of(at: int, element_size: int) -> PackedByteArray:
	var size := length_of(at, element_size) * element_size
	return bytes.slice(at + OFFSET_SIZE, at + OFFSET_SIZE + size)


func string_at(at: int) -> String:
	var text := elements_of(at, 1)
	var end := at + OFFSET_SIZE + text.size()
	if has_span(end, 1) and require(bytes[end] == 0, "a string has no end"):
		return text.get_string_from_utf8()
	return ""


func finite(number: float) -> float:
	return number if require(is_finite(number), "a number is not finite") else 0.0


## Returns the 32-bit floats of [param packed], or zeros unless they are all finite.
func finite_floats(packed: PackedByteArray) -> PackedFloat32Array:
	var numbers := packed.to_float32_array()
	var sum := 0.0
	for number in numbers:
		sum += number
	if not require(is_finite(sum), "a number is not finite"):
		numbers.fill(0.0)
	return numbers
