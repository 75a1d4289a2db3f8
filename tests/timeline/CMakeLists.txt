mocapd_test(timeline SOURCES live_change_test.cpp passage_test.cpp playback_test.cpp recompile_test.cpp seam_test.cpp
            tether_test.cpp timeline_test.cpp transition_test.cpp PRIVATE mocapd_test_clips)
set_tests_properties(timeline PROPERTIES ENVIRONMENT "MOCAPD_CORPUS=${PROJECT_SOURCE_DIR}/../shared/corpus")
