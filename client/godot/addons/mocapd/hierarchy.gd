extends Reference
# The names and parents of a rig or of a Skeleton, in any order. -1 stands for none.

var names: Array
var parents: Array
var words := []  # For mixamorig:LeftForeArm, "left fore arm".

var _namespace := pattern("^.*[:|]|^mixamorig[0-9]*")
var _word := pattern("[A-Z]+(?![a-z])|[A-Z]?[^\\x00-\\x60\\x7b-\\x7f]+|[0-9]+")
var _by_key := {}


func _init(own_names: Array, own_parents: Array):
	names = own_names
	parents = own_parents
	for index in names.size():
		words.append(split(names[index]))
		var key = words[index].replace(" ", "")
		if key and not key in _by_key:
			_by_key[key] = index


static func pattern(text: String) -> RegEx:
	var regex = RegEx.new()
	regex.compile(text)
	return regex


func split(name: String) -> String:
	var prefix = _namespace.search(name)
	var found = PoolStringArray()
	for word in _word.search_all(name, prefix.get_end() if prefix else 0):
		found.append(word.get_string().to_lower())
	return found.join(" ")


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
