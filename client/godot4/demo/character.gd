extends "res://addons/mocapd/figure.gd"
## One character of the demo. It is the user's avatar, or else its own model from the web port, or else a mannequin.

const Avatar := preload("res://addons/mocapd/avatar.gd")

## In bytes. It is the web port's own limit.
const MAX_MODEL_SIZE := 256 << 20

var web_port := 7702
var avatar: Avatar

var _download := HTTPRequest.new()
var _has_users_avatar := false
# The description's name for the model that was last asked for.
var _model := ""
var _download_problem := ""


func _ready() -> void:
	name = character
	_download.body_size_limit = MAX_MODEL_SIZE
	_download.download_chunk_size = 4 << 20
	_download.request_completed.connect(_on_downloaded)
	add_child(_download)
	rig_changed.connect(_on_rig_changed)
	posed.connect(_on_posed)


func show_avatar(path: String, bone_map: BoneMap) -> void:
	_has_users_avatar = true
	_drop_avatar()
	_add_avatar()
	avatar.bone_map = bone_map
	avatar.load_file(path)


func describe() -> String:
	if frame == null or fault != Subscriber.Fault.NONE:
		return "%s: %s" % [character, status]
	var problem := _download_problem
	if avatar:
		problem = avatar.driver.problem if avatar.driver else avatar.error
	return "%s at %.2f s%s" % [character, frame.playhead, ": " + problem if problem else ""]


func _add_avatar() -> void:
	avatar = Avatar.new()
	add_child(avatar, true)


func _drop_avatar() -> void:
	_download.cancel_request()
	_download_problem = ""
	if avatar:
		avatar.queue_free()
		avatar = null


func _on_rig_changed(description: Description) -> void:
	if _has_users_avatar or description.model == _model:
		return
	_model = description.model
	_drop_avatar()
	if _model:
		var address := Connection.address_text(host, web_port)
		var url := "http://%s/api/model?character=%s" % [address, character.uri_encode()]
		var control_token := OS.get_environment("MOCAPD_CONTROL_TOKEN")
		_download.request(url, ["Authorization: Bearer " + control_token] if control_token else [])


func _on_downloaded(result: int, code: int, _headers: PackedStringArray, body: PackedByteArray) -> void:
	if result != HTTPRequest.RESULT_SUCCESS:
		_download_problem = "its model cannot be had from the web port %d" % web_port
	elif code != HTTPClient.RESPONSE_OK:
		_download_problem = "the web port refused its model with the status %d" % code
	else:
		_add_avatar()
		avatar.load_buffer(body)


func _on_posed(_frame: Frame) -> void:
	show_mannequin = avatar == null or avatar.driver == null or avatar.driver.fit == Avatar.Driver.Fit.NONE
	if avatar:
		avatar.visible = not show_mannequin
