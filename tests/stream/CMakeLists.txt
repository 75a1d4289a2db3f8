mocapd_test(stream
  SOURCES allocation_counter.cpp exchange_test.cpp stepped_stream.cpp ring_test.cpp tick_loop_test.cpp
  PRIVATE mocapd_stream mocapd_test_clips)
set_source_files_properties(allocation_counter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(MOCAPD_SANITIZERS)
  set_source_files_properties(allocation_counter.cpp PROPERTIES COMPILE_DEFINITIONS MOCAPD_SANITIZED)
endif()
