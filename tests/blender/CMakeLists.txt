mocapd_pytest(blender .)
set_tests_properties(blender PROPERTIES LABELS clients)

mocapd_pytest(blender4 . --extension)
set_tests_properties(blender4 PROPERTIES LABELS engines)
