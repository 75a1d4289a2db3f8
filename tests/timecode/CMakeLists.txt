mocapd_test(timecode SOURCES decoder_test.cpp following_test.cpp label_test.cpp PRIVATE mocapd_test_show)
