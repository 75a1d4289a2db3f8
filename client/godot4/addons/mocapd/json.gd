extends RefCounted
## Reads members of parsed JSON that may have any shape. One that is absent or of another type gives the default.
## It also writes JSON.


static func object(holder: Variant, key: String) -> Dictionary:
	return _member(holder, key, {})


static func array(holder: Variant, key: String) -> Array:
	return _member(holder, key, [])


static func text(holder: Variant, key: String, default := "") -> String:
	return _member(holder, key, default)


static func flag(holder: Variant, key: String) -> bool:
	return _member(holder, key, false)


static func number(holder: Variant, key: String, default: float) -> float:
	return _member(holder, key, default)


static func integer(holder: Variant, key: String, default := -1) -> int:
	return int(number(holder, key, default))


## Returns one line of JSON. Godot's own leaves most control characters bare, and writes U+000B as \v, which JSON lacks.
static func write(value: Variant) -> String:
	# The text is split at escaped backslashes, so that a v after one is left alone.
	var pieces := JSON.stringify(value, "", false, true).split("\\\\")
	for index in pieces.size():
		pieces[index] = pieces[index].replace("\\v", "\v")
	var line := "\\\\".join(pieces)
	for code in range(1, " ".unicode_at(0)):
		line = line.replace(char(code), "\\u%04x" % code)
	return line


static func _member(holder: Variant, key: String, default: Variant) -> Variant:
	var members: Dictionary = holder if holder is Dictionary else {}
	var value: Variant = members.get(key)
	return value if typeof(value) == typeof(default) else default
