extends Spatial
# Follows a character while it is in the tree, and drives a Skeleton. This node is the centre of the server's stage.

signal status_changed(fault, message)
signal notice_changed(message)
signal rig_changed(description)
signal posed(frame)  # The moment to adjust the bones.

const BlendShapes = preload("blend_shapes.gd")
const Interpolator = preload("interpolator.gd")
const Mannequin = preload("mannequin.gd")
const Poses = preload("poses.gd")
const Retargeter = preload("retargeter.gd")
const Schema = preload("schema.gd")
const Subscriber = preload("subscriber.gd")

const PATIENCE = 1.0  # Seconds by which a character's frame may be overdue before another is followed.

# These are read when the node enters the tree, and by `resubscribe`.
export var host := "127.0.0.1"
export(int, 1, 65535) var port := 7700
export var character := ""  # Empty follows the first on the stage.
export var token := ""
export(int, 1, 60) var rate_divisor := 1
export var packed_rotations := false

# These are read for each new rig.
export var skeleton_path := NodePath()  # Empty makes a mannequin.
export var links := {}  # Bone names by joint name, where the names do not tell.

export var interpolate := true  # Without it the newest frame shows as it is, with no delay.
export(float, 0, 0.5) var delay := 0.03  # Seconds that a frame may be late without a stutter.

var fault: int = Subscriber.Fault.NONE
var status := ""
var notice := ""
var frame := {}  # The one on display.
var curves := {}  # The values on display, by name.
var skeleton: Skeleton
var retargeter: Retargeter  # Null for a mannequin.

var _subscriber: Subscriber
var _interpolator: Interpolator
var _blend_shapes := BlendShapes.new()
var _newest := {}
var _newest_arrival := 0.0


func _init():
	process_priority = 1  # After an AnimationPlayer, which would overwrite the pose.


func _enter_tree():
	resubscribe()


func _exit_tree():
	_subscriber = null


func _process(_delta):
	_receive()
	_interpolator.delay = delay
	var pose = _interpolator.sample(Subscriber.now() if interpolate else INF)
	if pose:
		_show(_interpolator.frame, pose)
	if _subscriber and _subscriber.status != status:
		fault = _subscriber.fault
		status = _subscriber.status
		if fault != Subscriber.Fault.NONE:
			push_warning("mocapd: " + status.strip_escapes())
		emit_signal("status_changed", fault, status)
	if _subscriber and _subscriber.notice != notice:
		notice = _subscriber.notice
		if notice:
			push_warning("mocapd: the server says: " + notice.strip_escapes())
		emit_signal("notice_changed", notice)


# Connects again, with the properties as they now are.
func resubscribe():
	_subscriber = Subscriber.new(host, port, {
		"characters": [character] if character else [],
		"token": token,
		"options": {"format": Schema.Format.LOCAL, "rate_divisor": rate_divisor, "packed_rotations": packed_rotations},
	})
	_interpolator = Interpolator.new()
	_newest = {}


func _receive():
	var frames = _subscriber.poll()
	var arrival = Subscriber.now()
	for next in frames:
		if _is_followed(next, arrival):
			_newest = next
			_newest_arrival = arrival
			_interpolator.add(next, arrival)


func _is_followed(next: Dictionary, arrival: float) -> bool:
	if _newest.empty() or next.description.name == _newest.description.name:
		return true
	# On the server's clock where there is one, so that a stall is not taken for a departure.
	var waited = (next.time_ns - _newest.time_ns) / 1e9 if next.run_id == _newest.run_id else arrival - _newest_arrival
	return waited > PATIENCE + rate_divisor / _newest.description.tick_rate


func _show(shown: Dictionary, local_pose: Array):
	var is_new_rig = frame.empty() or frame.description != shown.description
	frame = shown
	curves = _interpolator.curves
	if is_new_rig:
		_bind(frame.description)
		emit_signal("rig_changed", frame.description)
	_blend_shapes.apply(curves)
	if not is_instance_valid(skeleton):
		return
	if retargeter:
		retargeter.apply(Poses.to_world(frame.description, local_pose))
	else:
		skeleton.call("apply", local_pose)
	emit_signal("posed", frame)


func _bind(description: Dictionary):
	_unbind()
	if skeleton_path.is_empty():
		skeleton = Mannequin.new(description)
		add_child(skeleton)
		return
	var chosen = get_node_or_null(skeleton_path) as Skeleton
	if chosen == null:
		push_error("mocapd: there is no Skeleton at %s" % skeleton_path)
		return
	_blend_shapes.bind(chosen, curves)
	retargeter = Retargeter.new(description, chosen, global_transform.affine_inverse() * chosen.global_transform, links)
	if retargeter.error:
		push_error("mocapd: %s; see the figure's Links" % retargeter.error.strip_escapes())
	else:
		skeleton = chosen


func _unbind():
	_blend_shapes.release()
	if is_instance_valid(skeleton) and retargeter:
		retargeter.release()
	elif is_instance_valid(skeleton):
		remove_child(skeleton)
		skeleton.queue_free()
	skeleton = null
	retargeter = null
