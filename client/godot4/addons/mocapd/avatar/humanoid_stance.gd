extends RefCounted
## Compares a humanoid skeleton at rest with a rig in its T-pose. A turn takes a bone from the one to the other.

const Humanoid := preload("humanoid.gd")
const Pairing := preload("pairing.gd")
const Turns := preload("turns.gd")

const KNUCKLES: Array[String] = ["MiddleProximal", "IndexProximal", "LittleProximal"]
## Above the floor, as a share of a leg's length.
const HIGHEST_ANKLE := 0.4
## Below the floor, as a share of a leg's length.
const LOWEST_TOE := 0.02

## The turn that stands the skeleton upright, and has it face as the rig does.
var facing: Basis

var _in_model: Dictionary[String, Vector3] = {}
var _in_rig: Dictionary[String, Vector3] = {}
var _origins: Array[Vector3]
# The lowest joint of the skeleton's left foot, whether or not the rig has it.
var _toe: Vector3


## [param t_pose] has each joint on the stage.
func _init(pairing: Pairing, t_pose: Array[Transform3D]) -> void:
	for role in pairing.bones:
		if pairing.joints.has(role):
			_in_model[role] = pairing.model.rest[pairing.bones[role]].origin
			_in_rig[role] = t_pose[pairing.joints[role]].origin
	_origins = pairing.model.origins
	var toe: int = pairing.bones.get("LeftToes", pairing.bones["LeftFoot"])
	_toe = pairing.model.rest[toe].origin
	var upright := Turns.swing(Turns.nearest_axis(_middle("UpperArm") - _middle("Foot")), Vector3.UP)
	var across := upright * (_in_model["LeftUpperLeg"] - _in_model["RightUpperLeg"])
	facing = Turns.roll(Vector3.UP, [across], [_in_rig["LeftUpperLeg"] - _in_rig["RightUpperLeg"]]) * upright


## Returns the turn of a role. [param above] is its parent's, and [param children] are the roles that hang from it.
## The trunk and the collars keep their own shape, and limbs are swung into line.
func find_turn(role: String, above: Basis, children: Array) -> Basis:
	if role.ends_with("Foot"):
		# It was flat on the ground already.
		return facing
	if role.ends_with("Hand"):
		return _find_turn_of_hand(role.trim_suffix("Hand"), above)
	var is_limb := role.begins_with("Left") or role.begins_with("Right")
	if not is_limb or role.ends_with("Shoulder") or children.is_empty():
		return above
	var tip: String = children[0]
	return Turns.swing(above * (_in_model[tip] - _in_model[role]), _in_rig[tip] - _in_rig[role]) * above


## Returns what takes a point of the rig's stage to the skeleton's. It scales by the length of the legs, so that feet
## do not slide, and makes up for heels of another height.
func find_travel() -> Transform3D:
	var rig_legs := _measure_legs(_in_rig)
	var scale := _measure_legs(_in_model) / rig_legs if rig_legs > 0.0 else 1.0
	return Transform3D(Basis.from_scale(Vector3.ONE * scale), Vector3.UP * _find_lift(scale))


## Returns where the skeleton's hips are in the T-pose, from the middle of the tops of its legs.
func find_hips_from_legs() -> Vector3:
	return facing * (_in_model["Hips"] - _middle("UpperLeg"))


# A model that stands on its origin shows how high its ankles are above its soles. In any other, the toes are a guide.
func _find_lift(scale: float) -> float:
	var leg := _measure_legs(_in_model) / 2.0
	for origin in _origins:
		var ankle := (facing * (_middle("Foot") - origin)).y
		if (facing * (_toe - origin)).y >= -LOWEST_TOE * leg and ankle < HIGHEST_ANKLE * leg:
			return ankle - scale * _in_rig["LeftFoot"].lerp(_in_rig["RightFoot"], 0.5).y
	if not _in_model.has("LeftToes"):
		return 0.0
	return (facing * (_in_model["LeftFoot"] - _toe)).y - scale * (_in_rig["LeftFoot"] - _in_rig["LeftToes"]).y


# Only the middle finger shows where a hand points, so a hand without one stays in line with its forearm.
func _find_turn_of_hand(side: String, above: Basis) -> Basis:
	if not _in_model.has(side + KNUCKLES[0]):
		return above
	var from: Array[Vector3] = []
	var to: Array[Vector3] = []
	for knuckle in KNUCKLES:
		if _in_model.has(side + knuckle):
			# The middle finger is made the longest, so that it is the one that is aimed.
			var weight := 2.0 if from.is_empty() else 1.0
			from.append(weight * (_in_model[side + knuckle] - _in_model[side + "Hand"]).normalized())
			to.append(_in_rig[side + knuckle] - _in_rig[side + "Hand"])
	return Turns.align(above, from, to) if from.size() == KNUCKLES.size() else Turns.align(above, [from[0]], [to[0]])


func _middle(part: String) -> Vector3:
	return _in_model["Left" + part].lerp(_in_model["Right" + part], 0.5)


static func _measure_legs(places: Dictionary[String, Vector3]) -> float:
	var length := 0.0
	for side in Humanoid.SIDES:
		length += places[side + "UpperLeg"].distance_to(places[side + "LowerLeg"])
		length += places[side + "LowerLeg"].distance_to(places[side + "Foot"])
	return length
