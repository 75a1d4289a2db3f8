mocapd_program(pose_bench SOURCES pose_bench.cpp PRIVATE mocapd_test_clips benchmark::benchmark)
mocapd_program(timer_baseline SOURCES timer_baseline.cpp PRIVATE deps::asio)
set_target_properties(pose_bench timer_baseline PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")

add_custom_target(benchmarks)
add_dependencies(benchmarks pose_bench timer_baseline mocapd mocapctl)
