extends "verb.gd"
## Draws an avatar on black, from the front, and prints the corners of its outline on the stage.

const VIEW_HEIGHT := 4.0


func _ready() -> void:
	RenderingServer.set_default_clear_color(Color.BLACK)
	var figure := MocapdFigure.new()
	figure.port = task.port
	figure.show_mannequin = false
	var avatar := MocapdAvatar.new()
	avatar.file = task.file
	figure.add_child(avatar)
	add_child(figure)
	var camera := _add_camera()
	await avatar.loaded
	while avatar.driver.fit == MocapdDriver.Fit.NONE:
		await get_tree().process_frame
	for _picture in 2:
		await RenderingServer.frame_post_draw
	var outline := _find_outline(get_viewport().get_texture().get_image())
	print_line({"corners": [outline.position, outline.end].map(camera.project_position.bind(1.0))})
	get_tree().quit()


func _add_camera() -> Camera3D:
	var camera := Camera3D.new()
	camera.set_orthogonal(VIEW_HEIGHT, 0.1, 100.0)
	camera.position = Vector3(0, 1, 20)
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	add_child(camera)
	return camera


func _find_outline(picture: Image) -> Rect2:
	var lit := []
	for y in picture.get_height():
		for x in picture.get_width():
			if picture.get_pixel(x, y) != Color.BLACK:
				lit.append(Rect2(x, y, 1, 1))
	return lit.reduce(func(outline, pixel): return outline.merge(pixel))
