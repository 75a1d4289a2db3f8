mocapd_test(client
  SOURCES decoding_test.cpp mocapctl_test.cpp network_test.cpp session_test.cpp values_test.cpp
  PRIVATE mocapd::client mocapctl_core mocapd_wire deps::asio)
set_tests_properties(client PROPERTIES TIMEOUT 120)
