mocapd_pytest(csharp .)
set_tests_properties(csharp PROPERTIES LABELS clients)
