mocapd_pytest(godot .)
set_tests_properties(godot PROPERTIES LABELS clients)
