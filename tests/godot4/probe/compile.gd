extends "verb.gd"
## Loads each of the task's scripts, and prints whether Godot accepted it.


func _ready() -> void:
	for path in task:
		var script: GDScript = load(path)
		print_line({"path": path, "is_valid": script != null and script.can_instantiate()})
	get_tree().quit()
