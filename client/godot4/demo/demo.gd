extends Node3D
## Shows the characters of a server, with buttons that call its control port. docs/godot.md lists the arguments.

const Character := preload("character.gd")
const ControlClient := preload("res://addons/mocapd/control.gd")

## Each character has a connection of its own.
const MAX_CHARACTERS := 32
const NO_CONTROL := "Start a server with `make run`, or with `mocapd --config config/stage.json`."

var _settings: Dictionary[String, String] = {
	"host": "127.0.0.1",
	"port": "7700",
	"control-port": "7701",
	"web-port": "7702",
	"character": "",
	"avatar": "",
	"bone-map": "",
}
var _characters: Dictionary[String, Character] = {}
var _bone_map: BoneMap
var _message := "Connecting."

@onready var _control: ControlClient = $Control
@onready var _status: Label = %Status


func _ready() -> void:
	_read_arguments()
	if _settings["bone-map"]:
		_bone_map = ResourceLoader.load(_settings["bone-map"], "BoneMap")
	_control.host = _settings["host"]
	_control.port = _settings["control-port"].to_int()
	_control.token = OS.get_environment("MOCAPD_CONTROL_TOKEN")
	get_window().files_dropped.connect(_on_files_dropped)
	if _settings["character"]:
		_add_character(_settings["character"])


func _process(_delta: float) -> void:
	var lines := PackedStringArray([_message])
	for character_name in _characters:
		lines.append(_characters[character_name].describe())
	if _characters.size() == MAX_CHARACTERS:
		lines.append("The demo shows no more than %d characters." % MAX_CHARACTERS)
	_status.text = "\n".join(lines)


func _read_arguments() -> void:
	for argument in OS.get_cmdline_user_args():
		var parts := argument.trim_prefix("--").split("=", true, 1)
		if parts.size() == 2 and _settings.has(parts[0]):
			_settings[parts[0]] = parts[1]
		else:
			push_warning("mocapd: %s is not one of --%s=" % [argument, "=, --".join(_settings.keys())])


func _add_character(character_name: String) -> void:
	var is_wanted := _settings["character"] in ["", character_name]
	if not is_wanted or _characters.has(character_name) or _characters.size() == MAX_CHARACTERS:
		return
	var character := Character.new()
	character.host = _settings["host"]
	character.port = _settings["port"].to_int()
	character.web_port = _settings["web-port"].to_int()
	character.character = character_name
	character.token = OS.get_environment("MOCAPD_STREAM_TOKEN")
	_characters[character_name] = character
	add_child(character)
	if _settings["avatar"]:
		character.show_avatar(_settings["avatar"], _bone_map)


func _remove_character(character_name: String) -> void:
	if _characters.has(character_name):
		_characters[character_name].queue_free()
		_characters.erase(character_name)


func _on_events_started(snapshot: Dictionary) -> void:
	_message = "Drop a .vrm file here to see it move."
	var listed: Array = snapshot["characters"]
	var names := listed.map(func(character: Dictionary) -> String: return character["name"])
	for shown: String in _characters.keys():
		if shown not in names:
			_remove_character(shown)
	for character_name: String in names:
		_add_character(character_name)


func _on_event_received(event: Dictionary) -> void:
	match event["type"]:
		"character.created":
			_add_character(str(event["character"]))
		"character.removed":
			_remove_character(str(event["character"]))


func _on_events_stopped(reason: String) -> void:
	_message = reason + "\n" + NO_CONTROL


func _on_button_pressed(method: String) -> void:
	var reply: ControlClient.Reply = await _control.request(method)
	_message = "%s: %s" % [method, "done" if reply.is_ok() else reply.message]


func _on_files_dropped(files: PackedStringArray) -> void:
	_settings["avatar"] = files[0]
	_bone_map = null
	for character_name in _characters:
		_characters[character_name].show_avatar(files[0], null)
