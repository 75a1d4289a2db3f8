extends RefCounted
## Reads members of parsed JSON that may have any shape. One that is absent or of another type gives the default.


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


static func _member(holder: Variant, key: String, default: Variant) -> Variant:
	var members: Dictionary = holder if holder is Dictionary else {}
	var value: Variant = members.get(key)
	return value if typeof(value) == typeof(default) else default
