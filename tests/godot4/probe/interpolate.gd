extends "verb.gd"
## Adds a recording's frames and samples them, at the times that the task gives.


func _ready() -> void:
	var frames := read(task.recording, Decoder.new()).filter(func(message): return message is Decoder.Frame)
	var interpolator := MocapdInterpolator.new()
	interpolator.delay = task.delay
	for step in task.steps:
		if step[0] == "add":
			interpolator.add(frames.pop_front(), step[1])
		elif interpolator.sample(step[1]):
			var world := interpolator.frame.description.to_world(interpolator.local_pose)
			print_line(describe_pose(world).merged({"curves": interpolator.curves}))
	get_tree().quit()
