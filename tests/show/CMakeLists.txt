mocapd_test(show SOURCES editor_test.cpp recorder_test.cpp store_test.cpp PRIVATE mocapd_test_show)
