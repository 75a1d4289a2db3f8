mocapd_test(control SOURCES layers_test.cpp line_reader_test.cpp live_input_test.cpp marks_test.cpp
            random_show_test.cpp steering_test.cpp wandering_test.cpp PRIVATE mocapd_control mocapd_test_show)
