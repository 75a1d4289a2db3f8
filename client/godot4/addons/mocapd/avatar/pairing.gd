extends RefCounted
## Decides which joint of a rig each bone of a skeleton follows.

enum Fit {
	## Nothing can follow the rig.
	NONE,
	## The skeleton is the rig, at any size, with any bone axes and in any rest pose. Each bone lands on its joint.
	EXACT,
	## Both are humanoids. Limbs point as the rig's do, and keep their own lengths.
	HUMANOID,
	## The rig is no humanoid. Bones turn and slide from their rest as the joints with their names do from theirs.
	NAMES,
}

const Description := preload("../stream/description.gd")
const Hierarchy := preload("hierarchy.gd")
const Humanoid := preload("humanoid.gd")

## How far two skeletons may differ and still be the same, as a share of the mean length of a bone.
const TOLERANCE := 0.005
## The most joints that a problem names.
const MAX_NAMED := 8

var fit := Fit.NONE
## What the user should know, or an empty string.
var problem := ""
## The required roles that the skeleton lacks, if that is why the fit is NONE.
var missing_bones := PackedStringArray()
## The joint of each bone that is driven.
var joint_of: Dictionary[int, int] = {}
## The skeleton's size over the rig's, unless the fit is HUMANOID.
var scale := 1.0
## How far a bone may be from where the rig has it, for the two to count as the same.
var allowance := 0.0

var rig: Hierarchy
var model: Hierarchy
## The joint and the bone of each role. Both are empty unless both sides are humanoids.
var joints: Dictionary[String, int] = {}
var bones: Dictionary[String, int] = {}


func _init(description: Description, skeleton: Hierarchy, bone_map: BoneMap) -> void:
	rig = Hierarchy.of_rig(description)
	model = skeleton
	var by_name := _pair_names({})
	var rig_map := Humanoid.map_names(description.humanoid, true)
	var is_humanoid := Humanoid.find_missing(rig_map).is_empty() and not description.t_pose.is_empty()
	var model_map := _map_model(bone_map, rig_map)
	if is_humanoid and Humanoid.find_missing(model_map).is_empty():
		joints = rig_map
		bones = model_map

	# The builds are compared in any case, since a fit by names needs the scale too.
	if _is_same_build(by_name) and by_name.size() == rig.names.size():
		_choose(Fit.EXACT, by_name)
	elif bones:
		_choose_between_humanoids()
	elif is_humanoid:
		missing_bones = Humanoid.find_missing(model_map)
		problem = "the skeleton lacks the humanoid bones %s; " % ", ".join(missing_bones)
		problem += "import it with a BoneMap, or set the driver's bone_map"
	elif by_name:
		_choose(Fit.NAMES, by_name)
		_name_unpaired_joints()
	else:
		problem = 'the rig of "%s" is no humanoid, ' % description.name
		problem += 'and no bone has the name of one of its joints, such as "%s"' % rig.names[0]


## Whether [param in_model] is as long as [param in_rig] at this [member scale].
func is_as_long(in_model: Vector3, in_rig: Vector3) -> bool:
	return absf(in_model.length() - scale * in_rig.length()) <= allowance


func _choose(chosen: Fit, pairs: Dictionary[int, int]) -> void:
	fit = chosen
	joint_of = pairs


func _name_unpaired_joints() -> void:
	var unpaired := PackedStringArray()
	for joint in rig.names.size():
		if joint_of.find_key(joint) == null:
			unpaired.append(rig.names[joint])
	if unpaired:
		problem = "the skeleton has no bones for the joints " + ", ".join(unpaired.slice(0, MAX_NAMED))
	if unpaired.size() > MAX_NAMED:
		problem += " and %d more" % (unpaired.size() - MAX_NAMED)


func _choose_between_humanoids() -> void:
	# The importer renames bones, and a BoneMap may pick other bones of a long spine than the server does.
	var as_one_tree := _pair_names(_pair_ancestors(_pair_roles(Humanoid.SPINE + ["Neck"])))
	if _is_same_build(as_one_tree):
		_choose(Fit.EXACT, as_one_tree)
	else:
		_choose(Fit.HUMANOID, _pair_spines(_pair_roles(Humanoid.SPINE)))


# Takes the first way of knowing the skeleton's roles that finds all that are required, or else the nearest to that.
func _map_model(bone_map: BoneMap, rig_map: Dictionary[String, int]) -> Dictionary[String, int]:
	var as_in_rig: Dictionary[String, String] = {}
	for role in rig_map:
		as_in_rig[role] = rig.names[rig_map[role]]
	var listed := Humanoid.list_bones(bone_map) if bone_map else as_in_rig
	var by_list := Humanoid.map_bones(listed, model)
	var by_profile := Humanoid.map_names(model.names, Humanoid.has_unity_thumb(model.names))
	var lead := Humanoid.find_missing(by_profile).size() - Humanoid.find_missing(by_list).size()
	if lead < 0 or (lead == 0 and bone_map == null):
		return by_profile
	for role in listed:
		if bone_map and model.find(listed[role]) < 0:
			problem = 'the BoneMap gives "%s" for %s, and the skeleton has no such bone' % [listed[role], role]
	return by_list


func _pair_roles(left_out: Array) -> Dictionary[int, int]:
	var pairs: Dictionary[int, int] = {}
	for role in bones:
		if joints.has(role) and role not in left_out:
			pairs[bones[role]] = joints[role]
	return pairs


# Adds each bone of the spine, with the joint that is as far along the rig's.
func _pair_spines(pairs: Dictionary[int, int]) -> Dictionary[int, int]:
	var in_model := Humanoid.SPINE.filter(func(role: String) -> bool: return bones.has(role))
	var in_rig := Humanoid.SPINE.filter(func(role: String) -> bool: return joints.has(role))
	for place in in_model.size() if in_rig else 0:
		var along := ceili(float((place + 1) * in_rig.size()) / in_model.size()) - 1
		pairs[bones[in_model[place]]] = joints[in_rig[along]]
	return pairs


# Adds the parents of each pair, for as long as both are free.
func _pair_ancestors(pairs: Dictionary[int, int]) -> Dictionary[int, int]:
	for child: int in pairs.keys():
		var bone := model.parents[child]
		var joint := rig.parents[pairs[child]]
		while _add_if_free(pairs, bone, joint):
			bone = model.parents[bone]
			joint = rig.parents[joint]
	return pairs


# Adds each free bone that has the name of a free joint.
func _pair_names(pairs: Dictionary[int, int]) -> Dictionary[int, int]:
	for joint in rig.names.size():
		_add_if_free(pairs, model.find(rig.names[joint]), joint)
	return pairs


static func _add_if_free(pairs: Dictionary[int, int], bone: int, joint: int) -> bool:
	var is_free := bone >= 0 and joint >= 0 and not pairs.has(bone) and pairs.find_key(joint) == null
	if is_free:
		pairs[bone] = joint
	return is_free


# Sets `scale` and `allowance`, and returns whether every bone of the body is then as long as the rig's.
func _is_same_build(pairs: Dictionary[int, int]) -> bool:
	var in_model: Array[Vector3] = []
	var in_rig: Array[Vector3] = []
	var total := Vector2.ZERO
	for bone in _find_body(pairs):
		var above := model.find_ancestor(bone, pairs)
		if above >= 0:
			in_model.append(model.get_span(above, bone))
			in_rig.append(rig.get_span(pairs[above], pairs[bone]))
			total += Vector2(in_model[-1].length(), in_rig[-1].length())
	scale = total.x / total.y if total.x > 0.0 and total.y > 0.0 else 1.0
	allowance = TOLERANCE * total.x / maxi(in_model.size(), 1)
	return range(in_model.size()).all(func(index: int) -> bool: return is_as_long(in_model[index], in_rig[index]))


# Returns the paired bones from a humanoid's hips to its other roles, since controls may slide. Any other has them all.
func _find_body(pairs: Dictionary[int, int]) -> PackedInt32Array:
	if bones.is_empty():
		return PackedInt32Array(pairs.keys())
	var body := PackedInt32Array()
	for bone: int in bones.values():
		while bone >= 0 and bone != bones["Hips"] and bone not in body:
			if pairs.has(bone):
				body.append(bone)
			bone = model.parents[bone]
	return body
