extends "verb.gd"
## Makes calls to the control port all at once, and prints each reply and event. It ends unless it receives events.

var _control := MocapdControl.new()


func _ready() -> void:
	for key in task.settings:
		_control.set(key, task.settings[key])
	_control.events_started.connect(func(snapshot): print_line({"snapshot": snapshot}))
	_control.event_received.connect(func(event): print_line({"event": event}))
	_control.events_stopped.connect(func(reason): print_line({"stopped": reason}))
	add_child(_control)
	var waiting := [task.calls.size()]
	for step in task.calls:
		_make_call(step, waiting)


# A step with a third part names a method to call next, with members of the first one's result as its parameters.
func _make_call(step: Array, waiting: Array) -> void:
	var reply: MocapdReply = await _control.request(step[0], step[1])
	if step.size() > 2:
		var params := {}
		for key in step[3]:
			params[key] = reply.result[step[3][key]]
		reply = await _control.request(step[2], params)
	var line := {}
	for key in ["method", "result", "error", "message", "code", "data"]:
		line[key] = reply.get(key)
	print_line(line.merged({"is_ok": reply.is_ok()}))
	waiting[0] -= 1
	if waiting[0] == 0 and not _control.receive_events:
		get_tree().quit()
