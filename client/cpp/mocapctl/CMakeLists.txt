# All but main(), so that tests can link it.
mocapd_library(mocapctl_core
  SOURCES control.cpp frame_printer.cpp invocation.cpp io.cpp report.cpp request.cpp text.cpp watch.cpp
  PUBLIC mocapd::client
  PRIVATE CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
target_include_directories(mocapctl_core PRIVATE ..)  # For the library's src/json.hpp.
set_source_files_properties(invocation.cpp PROPERTIES COMPILE_DEFINITIONS MOCAPD_VERSION="${PROJECT_VERSION}")
if(NOT MSVC)
  # This code runs once, and optimising CLI11 and JSON would double the time that it takes to build.
  set_source_files_properties(invocation.cpp report.cpp request.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()

mocapd_program(mocapctl SOURCES main.cpp PRIVATE mocapctl_core)
