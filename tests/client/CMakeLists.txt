mocapd_test(client
  SOURCES
    c_interface_test.cpp clock_test.cpp crowd_test.cpp decoding_test.cpp faults_test.cpp interpolation_test.cpp
    merger_test.cpp mocapctl_calls_test.cpp mocapctl_files_test.cpp mocapctl_output_test.cpp mocapctl_steering_test.cpp
    network_test.cpp publisher_test.cpp recordings_test.cpp session_test.cpp values_test.cpp vicinity_test.cpp
  PRIVATE mocapd::client mocapd::c mocapctl_core mocapd_messages deps::asio)
if(MOCAPD_WITH_NATS)
  target_sources(client_test PRIVATE nats_test.cpp)
  # Compiled only so that the warnings and the linter reach it in this build too.
  add_library(client_without_nats OBJECT "${PROJECT_SOURCE_DIR}/client/cpp/src/nats_absent.cpp")
  target_link_libraries(client_without_nats PRIVATE mocapd::client mocapd_messages)
  mocapd_set_warnings(client_without_nats)
endif()
target_compile_definitions(client_test PRIVATE MOCAPD_RECORDINGS="${PROJECT_SOURCE_DIR}/tests/wire")
set_tests_properties(client PROPERTIES TIMEOUT 120)

add_subdirectory(programs)

if(MOCAPD_BUILD_SERVER)
  mocapd_pytest(windows windows)
  set_tests_properties(windows PROPERTIES LABELS clients)
endif()
