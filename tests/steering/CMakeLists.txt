mocapd_test(steering SOURCES crowd_test.cpp feature_index_test.cpp walk_test.cpp PRIVATE mocapd_test_clips)
set_tests_properties(steering PROPERTIES ENVIRONMENT "MOCAPD_CORPUS=${PROJECT_SOURCE_DIR}/../shared/corpus")
