tool
extends EditorPlugin


func _enter_tree():
	add_custom_type("MocapdFigure", "Spatial", preload("figure.gd"), null)


func _exit_tree():
	remove_custom_type("MocapdFigure")
