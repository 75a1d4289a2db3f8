mocapd_test(timeline SOURCES live_change_test.cpp playback_test.cpp seam_test.cpp timeline_test.cpp PRIVATE mocapd_test_clips)
