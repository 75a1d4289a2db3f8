extends SceneTree
## Runs the add-on for the tests. Its last two arguments are a verb, such as Judge for judge.gd, and a JSON file.

## It ends by itself after so many seconds, in case its test was killed.
const LIFETIME := 300.0


func _initialize() -> void:
	var arguments := OS.get_cmdline_args()
	var verb: Node = load("res://probe/%s.gd" % arguments[-2].to_snake_case()).new()
	verb.task = JSON.parse_string(FileAccess.get_file_as_string(arguments[-1]))
	root.add_child(verb)
	create_timer(LIFETIME).timeout.connect(quit.bind(1))
	Engine.max_fps = 60
