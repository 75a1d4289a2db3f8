mocapd_test(stage SOURCES memory_budget_test.cpp stage_test.cpp PRIVATE mocapd_test_clips)
