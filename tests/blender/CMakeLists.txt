mocapd_pytest(blender .)
set_tests_properties(blender PROPERTIES LABELS clients)
