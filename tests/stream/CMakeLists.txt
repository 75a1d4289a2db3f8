mocapd_test(stream
  SOURCES allocation_counter.cpp crowd_test.cpp exchange_test.cpp outputs_test.cpp ring_test.cpp tick_loop_test.cpp
          vicinity_test.cpp
  PRIVATE mocapd_outputs mocapd_test_show)
set_source_files_properties(allocation_counter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(MOCAPD_SANITIZERS)
  set_source_files_properties(allocation_counter.cpp PROPERTIES COMPILE_DEFINITIONS MOCAPD_SANITIZED)
endif()
