class_name MocapdAvatar
extends Node3D
## Shows a glTF or VRM file that it reads at run time, and drives it from a [MocapdFigure].
##
## For a scene that the editor has imported, put a [MocapdDriver] below its skeleton instead.

## A file has been read. If that failed, [member error] says why, and the model from before is still shown.
signal loaded

const Driver := preload("driver.gd")
const Figure := preload("figure.gd")
const Model := preload("avatar/model.gd")

## The figure to follow. If it is empty, that is this node's parent.
@export var figure: Figure
## A file to load when the node is ready.
@export_file("*.vrm", "*.glb", "*.gltf") var file := ""
## Says which bone is which. If it is empty, a VRM's own table does.
@export var bone_map: BoneMap

## Why the latest file could not be used, or an empty string.
var error := ""
## The model on display and its driver. Both are null until one has loaded.
var model: Model
var driver: Driver

var _thread: Thread
var _source := ""
# Only the latest request waits for the thread. It returns a model.
var _next_read := Callable()
var _next_source := ""


func _ready() -> void:
	if file:
		load_file(file)


func _process(_delta: float) -> void:
	if _thread and not _thread.is_alive():
		var finished: Model = _thread.wait_to_finish()
		_thread = null
		if _next_read.is_null():
			_show(finished)
	if _thread == null and not _next_read.is_null():
		_start_reading()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _thread:
		# The thread may itself be waiting for the renderer, which runs on this one.
		while _thread.is_alive():
			RenderingServer.force_sync()
			OS.delay_msec(1)
		_thread.wait_to_finish()


## Reads a .glb, .gltf or .vrm file on another thread, and then shows it in place of the present one.
func load_file(path: String) -> void:
	_next_read = Model.from_file.bind(path)
	_next_source = path


## Does the same with the bytes of a .glb or .vrm file.
func load_buffer(bytes: PackedByteArray) -> void:
	_next_read = Model.from_buffer.bind(bytes)
	_next_source = "the model"


func _start_reading() -> void:
	var read := _next_read
	_next_read = Callable()
	_source = _next_source
	if DisplayServer.get_name() == "headless":
		# The stand-in for a renderer is not safe to call from another thread.
		var finished: Model = read.call()
		_show(finished)
	else:
		_thread = Thread.new()
		_thread.start(read)


func _show(next: Model) -> void:
	error = "%s: %s" % [_source, next.error] if next.error else ""
	if error:
		push_warning("mocapd: " + error)
	else:
		for warning in next.warnings:
			push_warning("mocapd: %s: %s" % [_source, warning.strip_escapes()])
		_replace_model(next)
	loaded.emit()


func _replace_model(next: Model) -> void:
	if model:
		model.scene.queue_free()
	model = next
	driver = Driver.new()
	driver.figure = figure if figure else get_parent() as Figure
	driver.bone_map = bone_map if bone_map else model.bone_map
	driver.expressions = model.expressions
	driver.mesh_root = model.scene
	model.skeleton.add_child(driver)
	add_child(model.scene)
