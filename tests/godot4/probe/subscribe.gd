extends "verb.gd"
## Polls a subscriber that has no node.

var _subscriber := MocapdSubscriber.new()
var _notices := []


func _ready() -> void:
	_subscriber.port = task.port
	_subscriber.timeout = task.get("timeout", _subscriber.timeout)
	_subscriber.options.format = MocapdOptions.Format[task.format.to_upper()]
	_subscriber.options.axes = MocapdOptions.Axes[task.get("axes", "right_handed_y_up").to_upper()]
	_subscriber.options.metres_per_unit = task.get("metres_per_unit", 1.0)
	_subscriber.options.joints = task.get("joints", [])
	_subscriber.notice_received.connect(func(notice): _notices.append(notice))


func _process(_delta: float) -> void:
	for frame in _subscriber.poll():
		print_line(describe_pose(frame.get_world_pose()).merged({"tick": frame.tick, "fault": "none"}))
	print_line(describe_status(_subscriber).merged({
		"subscribed": _subscriber.is_subscribed,
		"notice": _notices.back() if _notices else "",
		"notices": _notices.size(),
	}))
