if(NOT MOCAPD_BUILD_FUZZERS AND NOT MOCAPD_BUILD_TESTS)
  return()
endif()

mocapd_library(mocapd_fuzz_targets
  SOURCES clip_target.cpp resequence_target.cpp stage_target.cpp
  PUBLIC mocapd_stage)

# Each folder of seeds names a fuzzer. Without libFuzzer, the same programs replay their seeds as tests.
foreach(name IN ITEMS bvh bva resequence stage)
  string(REGEX REPLACE "^bv[ah]$" clip target ${name})
  mocapd_program(fuzz_${name} SOURCES entry.cpp PRIVATE mocapd_fuzz_targets)
  target_compile_definitions(fuzz_${name} PRIVATE MOCAPD_FUZZ_TARGET=fuzz_${target})
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  if(MOCAPD_BUILD_FUZZERS)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    target_compile_definitions(fuzz_${name} PRIVATE MOCAPD_FUZZ_REPLAY)
    add_test(NAME fuzz_${name} COMMAND fuzz_${name} "${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}")
  endif()
endforeach()

add_custom_target(fuzzers DEPENDS fuzz_bvh fuzz_bva fuzz_resequence fuzz_stage)
