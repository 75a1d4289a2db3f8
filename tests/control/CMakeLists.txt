mocapd_test(control SOURCES line_reader_test.cpp PRIVATE mocapd_control)
