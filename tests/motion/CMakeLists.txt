mocapd_test(motion SOURCES humanoid_test.cpp retarget_test.cpp sampling_test.cpp tracks_test.cpp PRIVATE mocapd_test_clips)
