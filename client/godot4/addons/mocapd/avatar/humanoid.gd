extends RefCounted
## Finds the roles of [SkeletonProfileHumanoid] in a rig or a skeleton. A map has an index for each role that is filled.

const Hierarchy := preload("hierarchy.gd")

const SIDES: Array[String] = ["Left", "Right"]
const SPINE: Array[String] = ["Spine", "Chest", "UpperChest"]
const LIMBS: Array[String] = ["UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand"]


## Returns the role for a bone's name in Unity or VRM 0, which differ from Godot in the first two bones of a thumb.
static func from_unity(bone: String) -> String:
	return bone.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal")


## Maps a list in which some names are roles, in Godot's words or else all in Unity's.
static func map_names(names: PackedStringArray, are_unitys: bool) -> Dictionary[String, int]:
	var profile := SkeletonProfileHumanoid.new()
	var map: Dictionary[String, int] = {}
	for index in names.size():
		var role := from_unity(names[index]) if are_unitys else names[index]
		if role != "Root" and profile.find_bone(role) >= 0:
			map[role] = index
	return map


## Whether these names have a thumb in Unity's words.
static func has_unity_thumb(names: PackedStringArray) -> bool:
	return "LeftThumbIntermediate" in names or "RightThumbIntermediate" in names


## Returns the bone's name for each role that [param bone_map] fills.
static func list_bones(bone_map: BoneMap) -> Dictionary[String, String]:
	var bones: Dictionary[String, String] = {}
	for index in bone_map.profile.bone_size if bone_map.profile else 0:
		var role := bone_map.profile.get_bone_name(index)
		if bone_map.get_skeleton_bone_name(role):
			bones[String(role)] = String(bone_map.get_skeleton_bone_name(role))
	return bones


static func map_bones(bones: Dictionary[String, String], model: Hierarchy) -> Dictionary[String, int]:
	var roles := PackedStringArray()
	roles.resize(model.names.size())
	for role in bones:
		var bone := model.find(bones[role])
		if bone >= 0:
			roles[bone] = role
	return map_names(roles, false)


## Returns the roles that are required, as they are by the server, and that [param map] lacks.
static func find_missing(map: Dictionary[String, int]) -> PackedStringArray:
	var required: Array[String] = ["Hips"]
	for side in SIDES:
		for limb in LIMBS:
			required.append(side + limb)
	return PackedStringArray(required.filter(func(role: String) -> bool: return not map.has(role)))


## Returns the nearest role of [param roles] above each of them, with parents first. The hips have an empty one.
static func find_parents(roles: Array[String]) -> Dictionary[String, String]:
	var profile := SkeletonProfileHumanoid.new()
	var parents: Dictionary[String, String] = {}
	for index in profile.bone_size:
		var role := String(profile.get_bone_name(index))
		var parent := String(profile.get_bone_parent(index))
		while parent and parent not in roles:
			parent = profile.get_bone_parent(profile.find_bone(parent))
		if role in roles:
			parents[role] = parent
	return parents
