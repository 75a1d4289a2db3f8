mocapd_test(timeline SOURCES playback_test.cpp seam_test.cpp timeline_test.cpp PRIVATE mocapd_test_clips)
