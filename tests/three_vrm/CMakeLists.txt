mocapd_pytest(three_vrm .)
set_tests_properties(three_vrm PROPERTIES LABELS engines)
