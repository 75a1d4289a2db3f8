extends "verb.gd"
## Polls a subscriber that has no node.

var _subscriber := MocapdSubscriber.new()
var _notices := []
var _present := {}
var _moves_made := ""


func _ready() -> void:
	_subscriber.port = task.port
	_subscriber.timeout = task.get("timeout", _subscriber.timeout)
	_subscriber.options.format = MocapdOptions.Format[task.format.to_upper()]
	_subscriber.options.axes = MocapdOptions.Axes[task.get("axes", "right_handed_y_up").to_upper()]
	_subscriber.options.metres_per_unit = task.get("metres_per_unit", 1.0)
	_subscriber.options.joints = task.get("joints", [])
	_subscriber.notice_received.connect(func(notice): _notices.append(notice))
	_subscriber.character_removed.connect(func(description): _present.erase(description.name), CONNECT_DEFERRED)
	_subscriber.vicinity = _to_vicinity(task.get("vicinity"))


func _process(_delta: float) -> void:
	if task.has("moves"):
		_move(FileAccess.get_file_as_string(task.moves))
	for frame in _subscriber.poll():
		_present[frame.description.name] = true
		print_line(describe_pose(frame.get_world_pose()).merged({"tick": frame.tick, "fault": "none"}))
	_present.sort()
	print_line(describe_status(_subscriber).merged({
		"present": _present.keys(),
		"subscribed": _subscriber.is_subscribed,
		"notice": _notices.back() if _notices else "",
		"notices": _notices.size(),
	}))


func _move(moves: String) -> void:
	if moves != _moves_made:
		_moves_made = moves
		for move in JSON.parse_string(moves):
			_subscriber.set_vicinity(_to_vicinity(move))


func _to_vicinity(numbers: Variant) -> MocapdVicinity:
	return MocapdVicinity.new(Vector3(numbers[0], numbers[1], numbers[2]), numbers[3]) if numbers else null
