class_name MocapdFigure
extends Node3D
## Follows one character of a mocapd server while it is in the tree. This node is the centre of the server's stage.
##
## It shows a mannequin. A [MocapdAvatar] or a [MocapdDriver] puts the motion on a model of your own.

## It subscribed, or met a fault. After a fault it holds its pose and reconnects.
signal status_changed(fault: Subscriber.Fault, status: String)
## The server sent an error that does not end the subscription, and that differs from the one before.
signal notice_changed(notice: String)
## The first pose of a rig is about to be shown.
signal rig_changed(description: Description)
## The character that it follows left the stage or the vicinity. It holds its pose until the next [signal rig_changed].
signal character_removed(description: Description)
## [member pose] and [member curves] are those of this picture.
signal posed(frame: Frame)

const Connection := preload("wire/connection.gd")
const Description := preload("stream/description.gd")
const Frame := preload("stream/frame.gd")
const Interpolator := preload("stream/interpolator.gd")
const Mannequin := preload("mannequin.gd")
const Subscriber := preload("stream/subscriber.gd")
const Vicinity := preload("stream/vicinity.gd")

## The seconds by which a character's frame may be overdue before another is followed.
const PATIENCE := 1.0

## Whether to show a box on each bone.
@export var show_mannequin := true
## Without this the newest frame shows as it is, with no delay.
@export var interpolate := true
## The seconds that a frame may be late without a stutter.
@export_range(0.0, 0.5, 0.001, "suffix:s") var delay := 0.03

@export_group("Vicinity", "vicinity_")
## What the vicinity follows, such as the camera. If it is empty, that is this node.
@export var vicinity_centre: Node3D
## Only characters within this many of the stage's metres are received. 0 means everyone.
@export_range(0.0, 100.0, 0.1, "or_greater", "suffix:m") var vicinity_radius := 0.0

@export_group("Subscription")
## The properties of this group are read when the node enters the tree, and by [method resubscribe].
@export var host := "127.0.0.1"
@export_range(1, 65535) var port := 7700
## The name of the character to follow. If it is empty, that is the first to arrive, for as long as it streams.
@export var character := ""
## Only the ticks that are a multiple of this are sent.
@export_range(1, 60) var rate_divisor := 1
## Whether rotations travel in 48 bits each, which saves bandwidth.
@export var packed_rotations := false

## The stream token. It is not exported, so that it is never saved with a scene.
var token := ""

var fault := Subscriber.Fault.NONE
## A sentence for the user about the connection.
var status := ""
## The server's latest notice.
var notice := ""
## The frame on display, or null before the first.
var frame: Frame
## Each joint on display, in this node's space.
var pose: Array[Transform3D] = []
## The curves on display, by name.
var curves: Dictionary[String, float] = {}
## It is null unless one is shown.
var mannequin: Mannequin

var _subscriber: Subscriber
var _interpolator: Interpolator
var _newest: Frame
var _newest_arrival := 0.0


func _enter_tree() -> void:
	resubscribe()


func _exit_tree() -> void:
	_subscriber = null


func _process(_delta: float) -> void:
	_receive()
	_interpolator.delay = delay
	if _interpolator.sample(Connection.now() if interpolate else INF):
		_show_sample()


## Connects again, with the properties as they now are.
func resubscribe() -> void:
	_subscriber = Subscriber.new()
	_subscriber.host = host
	_subscriber.port = port
	_subscriber.token = token
	if character:
		_subscriber.characters = [character]
	_subscriber.options.rate_divisor = rate_divisor
	_subscriber.options.packed_rotations = packed_rotations
	# These are deferred, so that a handler may resubscribe.
	_subscriber.status_changed.connect(_on_status_changed, CONNECT_DEFERRED)
	_subscriber.notice_received.connect(_on_notice_received, CONNECT_DEFERRED)
	_subscriber.character_removed.connect(_on_character_removed, CONNECT_DEFERRED)
	_interpolator = Interpolator.new()
	_newest = null
	fault = _subscriber.fault
	status = _subscriber.status
	notice = ""


func _receive() -> void:
	_subscriber.set_vicinity(_find_vicinity())
	var frames := _subscriber.poll()
	var arrival := Connection.now()
	for next in frames:
		if _is_followed(next, arrival):
			_newest = next
			_newest_arrival = arrival
			_interpolator.add(next, arrival)


# It is in this node's space, which is the stage's. Null means everyone.
func _find_vicinity() -> Vicinity:
	if vicinity_radius <= 0.0:
		return null
	var has_centre := is_instance_valid(vicinity_centre) and vicinity_centre.is_inside_tree()
	# A node that is scaled to nothing has no inverse.
	if not has_centre or global_basis.determinant() == 0.0:
		return Vicinity.new(Vector3.ZERO, vicinity_radius)
	return Vicinity.new(to_local(vicinity_centre.global_position), vicinity_radius)


func _is_followed(next: Frame, arrival: float) -> bool:
	if _newest == null or next.description.name == _newest.description.name:
		return true
	# The server's clock is used where it can be, so that a stall is not taken for a departure.
	var is_same_run := next.run_id == _newest.run_id
	var waited := (next.time_ns - _newest.time_ns) / 1e9 if is_same_run else arrival - _newest_arrival
	return waited > PATIENCE + _newest.description.get_frame_period()


func _show_sample() -> void:
	var is_new_rig := frame == null or frame.description != _interpolator.frame.description
	frame = _interpolator.frame
	curves = _interpolator.curves
	pose = frame.description.to_world(_interpolator.local_pose)
	if mannequin and (is_new_rig or not show_mannequin):
		remove_child(mannequin)
		mannequin.queue_free()
		mannequin = null
	if show_mannequin:
		if mannequin == null:
			mannequin = Mannequin.new(frame.description)
			add_child(mannequin)
		mannequin.apply(_interpolator.local_pose)
	if is_new_rig:
		rig_changed.emit(frame.description)
	posed.emit(frame)


func _on_status_changed(cause: Subscriber.Fault, sentence: String) -> void:
	fault = cause
	status = sentence
	if fault != Subscriber.Fault.NONE:
		push_warning("mocapd: " + status.strip_escapes())
	status_changed.emit(fault, status)


func _on_notice_received(text: String) -> void:
	if text != notice:
		notice = text
		push_warning("mocapd: the server says: " + notice.strip_escapes())
		notice_changed.emit(notice)


func _on_character_removed(description: Description) -> void:
	if _newest and _newest.character == description.character:
		character_removed.emit(description)
