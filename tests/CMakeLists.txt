if(MOCAPD_BUILD_SERVER AND (MOCAPD_BUILD_TESTS OR MOCAPD_BUILD_BENCHMARKS))
  mocapd_library(mocapd_test_clips SOURCES support/clips.cpp support/walking.cpp PUBLIC mocapd_stage)
  target_include_directories(mocapd_test_clips PUBLIC "${PROJECT_SOURCE_DIR}")
endif()

if(MOCAPD_BUILD_TESTS)
  # Catch2 2 needs its main() compiled here; Catch2 3 ships one.
  if(Catch2_VERSION VERSION_LESS 3)
    mocapd_library(mocapd_test_main SOURCES support/catch_main.cpp PUBLIC Catch2::Catch2)
  else()
    add_library(mocapd_test_main INTERFACE)
    target_link_libraries(mocapd_test_main INTERFACE Catch2::Catch2WithMain)
  endif()

  # mocapd_test(NAME SOURCES ... PRIVATE libraries...)
  function(mocapd_test name)
    mocapd_program(${name}_test ${ARGN} mocapd_test_main)
    target_include_directories(${name}_test PRIVATE "${PROJECT_SOURCE_DIR}")
    target_compile_options(${name}_test PRIVATE -O0)  # Catch2's macros are slow to optimise.
    set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
    add_test(NAME ${name} COMMAND ${name}_test)
  endfunction()

  if(MOCAPD_BUILD_SERVER)
    mocapd_library(mocapd_test_show SOURCES support/receiver.cpp support/stepped_show.cpp
                   PUBLIC mocapd_show mocapd_test_clips Catch2::Catch2)
  endif()

  # Debian's own interpreter comes first, since that is the one that its python3-* packages are for.
  find_program(MOCAPD_PYTHON python3 HINTS /usr/bin REQUIRED)

  # mocapd_pytest(NAME pytest's arguments...) runs in the current source folder, against this build's programs.
  function(mocapd_pytest name)
    add_test(NAME ${name} COMMAND "${MOCAPD_PYTHON}" -B -m pytest -q -ra -p no:cacheprovider ${ARGN}
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "MOCAPD_BUILD=${PROJECT_BINARY_DIR}")
  endfunction()

  add_subdirectory(client)
  if(MOCAPD_BUILD_SERVER)
    foreach(folder IN ITEMS motion formats timeline steering timecode inputs stage stream show control tools models fbx rigs e2e wire python install blender csharp godot godot4 three_vrm)
      add_subdirectory(${folder})
    endforeach()
    add_test(NAME web COMMAND ./with-packages npm test WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/client/web")
    set_tests_properties(web PROPERTIES LABELS clients TIMEOUT 1800 ENVIRONMENT "MOCAPD_BUILD=${PROJECT_BINARY_DIR}")
  endif()
endif()

if(MOCAPD_BUILD_SERVER)
  add_subdirectory(fuzz)
endif()
if(MOCAPD_BUILD_BENCHMARKS)
  add_subdirectory(bench)
endif()
