extends "verb.gd"
## Plays the project's main scene, and presses the task's button once a character moves.

var _scene: Node = load(ProjectSettings.get_setting("application/run/main_scene")).instantiate()


func _ready() -> void:
	add_child(_scene)


func _process(_delta: float) -> void:
	var shown := {}
	for child in _scene.get_children():
		if "mannequin" in child and child.frame:
			shown[child.character] = _describe_character(child)
	if shown and task.has("button"):
		_scene.find_child(task.button).pressed.emit()
		task.erase("button")
	print_line({"characters": shown, "status": _scene.get_node("%Status").text})


func _describe_character(character: Node) -> Dictionary:
	var line := {"tick": character.frame.tick, "fit": null, "boxes": []}
	if character.avatar and character.avatar.driver:
		line.fit = character.avatar.driver.Fit.keys()[character.avatar.driver.fit]
	if character.mannequin:
		for box in character.mannequin.find_children("*", "MeshInstance3D", true, false):
			line.boxes.append(box.global_position)
	return line
