mocapd_program(pose_bench SOURCES pose_bench.cpp PRIVATE mocapd_stream mocapd_test_clips benchmark::benchmark)
mocapd_program(timer_baseline SOURCES timer_baseline.cpp PRIVATE deps::asio)
mocapd_program(send_baseline SOURCES send_baseline.cpp PRIVATE deps::asio)
mocapd_program(subscribers SOURCES subscribers.cpp PRIVATE mocapd_stream)
set(programs pose_bench timer_baseline send_baseline subscribers)
set_target_properties(${programs} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")

add_custom_target(benchmarks)
add_dependencies(benchmarks ${programs} clock_agreement mocapd mocapctl)
