extends Reference
# Which part of a hierarchy plays which role, such as LeftUpperArm. Hands, feet and the head are found by name, and the
# rest by where they lie between those, since LeftShoulder is a collar in one rig and an upper arm in another.

const Hierarchy = preload("hierarchy.gd")

const SIDES = ["Left", "Right"]
const LEG = ["UpperLeg", "LowerLeg", "Foot"]
const ARM = ["UpperArm", "LowerArm", "Hand"]
const KNUCKLES = ["Proximal", "Intermediate", "Distal"]
const FINGERS = {
	"Thumb": ["thumb", "finger 1 "], "Index": ["index", "finger 2 "], "Middle": ["mid", "finger 3 "],
	"Ring": ["ring", "finger 4 "], "Little": ["pink", "little", "finger 5 "],
}
const PALM = ["in hand", "inhand", "metacarp", "palm"]
const LANDMARKS = {"foot": "Foot", "ankle": "Foot", "hand": "Hand", "wrist": "Hand", "head": "Head"}
const SIDE_MARKS = {"left": "Left", "l": "Left", "right": "Right", "r": "Right"}

var roles := {}  # Indices, by role.
var spine := []  # From above the hips to where the arms part.
var neck := []  # From above the spine to the head.

var _tree: Hierarchy


func _init(tree: Hierarchy):
	_tree = tree


# The hand, foot or head that a name speaks of, or "".
static func landmark_of(name: String) -> String:
	var side = ""
	var part = ""
	for word in _stem(Hierarchy.split(name)):
		if word == "ik":
			return ""
		for mark in SIDE_MARKS:
			if word == mark or word.begins_with(mark) and word.trim_prefix(mark) in LANDMARKS:
				side = SIDE_MARKS[mark]
				word = word.trim_prefix(mark)
		part = word if word else part
	return side + LANDMARKS[part] if part in LANDMARKS and (part == "head") == (side == "") else ""


# Adds to the roles that are known. False unless there are hips, two legs and two arms.
func complete() -> bool:
	for index in _tree.below(-1):
		var role = landmark_of(_tree.names[index])
		# A handle can have such a name too, but does not hang at the end of a limb.
		if role and _tree.chain(-1, index).size() > (2 if role == "Head" else 3):
			_fill(role, [index])
	var pelvis = _tree.fork(roles.get("LeftFoot", -1), roles.get("RightFoot", -1))
	var chest = _tree.fork(roles.get("LeftHand", -1), roles.get("RightHand", -1))
	if _tree.fork(pelvis, chest) < 0:
		return false
	_fill("Hips", [_tree.fork(pelvis, chest)])
	var necks = _named(_tree.below(chest), ["neck"])
	necks.invert()
	_fill("Head", necks)  # Some rigs end there.
	spine = _tree.chain(roles.Hips, chest)
	neck = _tree.chain(chest, roles.get("Head", -1))
	for side in SIDES:
		if not _fill_limb(pelvis, side, LEG) or not _fill_limb(chest, side, ARM):
			return false
		_fill(side + "Shoulder", _bones_between(chest, roles[side + "UpperArm"]))
		_fill(side + "Toes", _named(_tree.below(roles[side + "Foot"]), ["toe", "ball"]))
		var hand = _tree.below(roles[side + "Hand"])
		for finger in FINGERS:
			var knuckles = _named(hand, FINGERS[finger])
			for knuckle in KNUCKLES:
				_fill(side + finger + knuckle, knuckles)
				knuckles.pop_front()
	return true


func _fill(role: String, candidates: Array):
	if candidates and not role in roles:
		roles[role] = candidates[0]


func _fill_limb(trunk: int, side: String, limb: Array) -> bool:
	var bones = _bones_between(trunk, roles[side + limb[2]])
	if bones.size() < 2:
		bones = _tree.chain(trunk, _tree.parents[roles[side + limb[2]]])
	if bones.size() < 2:
		return false
	_fill(side + limb[0], [bones[-2]])
	_fill(side + limb[1], [bones[-1]])
	return true


# Leaves out twist bones, and the later parts of a bone that is made in parts, as upperarm02 is.
func _bones_between(top: int, bottom: int) -> Array:
	var bones = []
	for index in _tree.chain(top, _tree.parents[bottom]):
		if not _is_helper(index) and (bones.empty() or _stem(_tree.words[index]) != _stem(_tree.words[bones[-1]])):
			bones.append(index)
	return bones


func _named(indices: Array, parts: Array) -> Array:
	var found = []
	for index in indices:
		if _has_any(index, parts) and not _is_helper(index) and not _has_any(index, PALM):
			found.append(index)
	return found


func _has_any(index: int, parts: Array) -> bool:
	for part in parts:
		if part in _tree.words[index]:
			return true
	return false


func _is_helper(index: int) -> bool:
	return _has_any(index, ["twist", "roll"]) or _tree.names[index].begins_with("__")


# The words that tell a bone from its neighbours.
static func _stem(words: String) -> Array:
	var stem = []
	for word in words.split(" ", false):
		if not word.is_valid_integer() and not word in ["jnt", "joint", "bone"]:
			stem.append(word)
	return stem
