extends "verb.gd"
## Prints only what is wrong with each recording, once its poses have been worked out.


func _ready() -> void:
	for recording in task:
		var decoder := Decoder.new()
		for message in read(recording, decoder):
			if message is Decoder.Frame:
				message.get_world_pose()
		print_line({"error": decoder.error})
	get_tree().quit()
