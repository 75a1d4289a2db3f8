mocapd_test(stage SOURCES stage_test.cpp PRIVATE mocapd_test_clips)
