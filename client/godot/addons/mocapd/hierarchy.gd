extends Reference
# The names and parents of a rig or of a Skeleton, in any order. -1 stands for none.

enum _Kind { PUNCTUATION, DIGIT, CAPITAL, SMALL }

var names: Array
var parents: Array
var words := []  # For mixamorig:LeftForeArm, "left fore arm".

var _by_key := {}


func _init(own_names: Array, own_parents: Array):
	names = own_names
	parents = own_parents
	for index in names.size():
		words.append(split(names[index]))
		var key = words[index].replace(" ", "")
		if key and not key in _by_key:
			_by_key[key] = index


# Splits at punctuation, around numbers, and before a capital that starts a word. Debian's Godot logs an error for
# each RegEx that it frees, so none is used.
static func split(name: String) -> String:
	var own = name.substr(int(max(name.rfind(":"), name.rfind("|"))) + 1).trim_prefix("mixamorig")
	var text = ""
	var before = _Kind.PUNCTUATION
	for at in own.length():
		var kind = _kind_of(own[at])
		var starts_word = kind != before and not (kind == _Kind.SMALL and before == _Kind.CAPITAL)
		if kind == _Kind.CAPITAL and _kind_of(own.substr(at + 1, 1)) == _Kind.SMALL:
			starts_word = true
		if kind != _Kind.PUNCTUATION:
			text += (" " if starts_word and text else "") + own[at].to_lower()
		before = kind
	return text


# The one with this name, or else the first that differs only in case, punctuation or namespace.
func find(name: String) -> int:
	return names.find(name) if name in names else _by_key.get(split(name).replace(" ", ""), -1)


# The way down from below `top` to `bottom`. It is empty if there is no such way.
func chain(top: int, bottom: int) -> Array:
	var links = []
	while bottom != top and bottom >= 0:
		links.push_front(bottom)
		bottom = parents[bottom]
	return links if bottom == top else []


# All that hangs from `top`, parents first.
func below(top: int) -> Array:
	var found = []
	var child = parents.find(top)
	while child >= 0:
		found += [child] + below(child)
		child = parents.find(top, child + 1)
	return found


# The lowest ancestor that two share.
func fork(a: int, b: int) -> int:
	var above_b = chain(-1, b)
	while a >= 0 and not a in above_b:
		a = parents[a]
	return a


static func _kind_of(character: String) -> int:
	if character != character.to_lower():
		return _Kind.CAPITAL
	if character >= "0" and character <= "9":
		return _Kind.DIGIT
	return _Kind.SMALL if character >= "a" and not character in "{|}~" else _Kind.PUNCTUATION
