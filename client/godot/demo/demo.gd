extends Spatial
# Shows a character from the server. Takes --host=HOST, --port=PORT and --character=NAME.


# Before the figure enters the tree, which is when it subscribes.
func _enter_tree():
	for argument in OS.get_cmdline_args():
		var parts = argument.trim_prefix("--").split("=", true, 1)
		if parts.size() == 2 and parts[0] in ["host", "port", "character"]:
			$Figure.set(parts[0], int(parts[1]) if parts[0] == "port" else parts[1])


func _process(_delta):
	$Status.text = $Figure.status
	if not $Figure.frame.empty():
		$Status.text += "\n%s at %.2f s" % [$Figure.frame.description.name, $Figure.frame.playhead]
