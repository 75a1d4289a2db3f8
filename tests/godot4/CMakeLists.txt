mocapd_pytest(godot4 .)
set_tests_properties(godot4 PROPERTIES LABELS engines TIMEOUT 1800)
