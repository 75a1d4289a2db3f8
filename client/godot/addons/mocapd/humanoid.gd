extends Reference
# Which part of a hierarchy plays which role, such as LeftUpperArm. Hands, feet and the head are found by name, and the
# rest by where they lie between those, since LeftShoulder is a collar in one rig and an upper arm in another.

const Hierarchy = preload("hierarchy.gd")

const SIDES = ["Left", "Right"]
const LEG = ["UpperLeg", "LowerLeg", "Foot"]
const ARM = ["UpperArm", "LowerArm", "Hand"]
const KNUCKLES = ["Proximal", "Intermediate", "Distal"]
const FINGERS = {
	"Thumb": "thumb|finger 1 [1-3]", "Index": "index|finger 2 [1-3]", "Middle": "mid|finger 3 [1-3]",
	"Ring": "ring|finger 4 [1-3]", "Little": "pink|little|finger 5 [1-3]",
}

var roles := {}  # Indices, by role.
var spine := []  # From above the hips to where the arms part.
var neck := []  # From above the spine to the head.

var _tree: Hierarchy
var _side := Hierarchy.pattern("\\b(l(eft)?|r(ight)?)(\\b|(?=foot|ankle|hand|wrist))")
var _filler := Hierarchy.pattern("\\b([0-9]+|jnt|joint|bone)\\b")
var _landmark := Hierarchy.pattern("^(?!.*\\bik\\b).*\\b(foot|ankle|hand|wrist|head) *$")
var _helper := Hierarchy.pattern("twist|roll")


func _init(tree: Hierarchy):
	_tree = tree


# The hand, foot or head that a name speaks of, or "".
func landmark_of(name: String) -> String:
	var words = _without(_filler, _tree.split(name))
	var side = _side.search(words)
	var part = _landmark.search(_without(_side, words))
	if part == null or (part.get_string(1) == "head") != (side == null):
		return ""
	if side == null:
		return "Head"
	var limb = "Foot" if part.get_string(1) in ["foot", "ankle"] else "Hand"
	return SIDES[0 if side.get_string().begins_with("l") else 1] + limb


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
	spine = _tree.chain(roles.Hips, chest)
	neck = _tree.chain(chest, roles.get("Head", -1))
	for side in SIDES:
		if not _fill_limb(pelvis, side, LEG) or not _fill_limb(chest, side, ARM):
			return false
		_fill(side + "Shoulder", _bones_between(chest, roles[side + "UpperArm"]))
		_fill(side + "Toes", _named(_tree.below(roles[side + "Foot"]), "toe|ball"))
		var hand = _named(_tree.below(roles[side + "Hand"]), "^(?!.*(in ?hand|metacarp|palm))")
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
		if not _is_helper(index) and (bones.empty() or _stem_of(index) != _stem_of(bones.back())):
			bones.append(index)
	return bones


func _named(indices: Array, text: String) -> Array:
	var regex = Hierarchy.pattern(text)
	var found = []
	for index in indices:
		if regex.search(_tree.words[index]) and not _is_helper(index):
			found.append(index)
	return found


func _is_helper(index: int) -> bool:
	return _helper.search(_tree.words[index]) != null or _tree.names[index].begins_with("__")


func _stem_of(index: int) -> String:
	return _without(_filler, _tree.words[index]).replace(" ", "")


static func _without(regex: RegEx, text: String) -> String:
	return regex.sub(text, "", true) if regex.search(text) else text
