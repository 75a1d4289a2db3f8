# All but main(), so that tests can link it.
mocapd_library(mocapctl_core
  SOURCES
    base64.cpp call_table.cpp common_tick.cpp connection.cpp control.cpp events.cpp frame_printer.cpp invocation.cpp
    io.cpp layer_report.cpp layer_shapes.cpp params.cpp platform.cpp report.cpp request.cpp servers.cpp shapes.cpp
    stage_saving.cpp table.cpp text.cpp tidy_json.cpp token.cpp top.cpp upload.cpp value_types.cpp watch.cpp
  PUBLIC mocapd::client nlohmann_json::nlohmann_json
  PRIVATE mocapd_common CLI11::CLI11 fmt::fmt deps::utfcpp)
set_source_files_properties(invocation.cpp PROPERTIES COMPILE_DEFINITIONS MOCAPD_VERSION="${PROJECT_VERSION}")
set_source_files_properties(platform.cpp PROPERTIES COMPILE_DEFINITIONS NOMINMAX)  # Also keeps windows.h to itself.
if(NOT MSVC)
  # All but the printing of frames and the encoding of uploads runs once.
  # Optimising CLI11 and JSON would double the time that a build takes.
  target_compile_options(mocapctl_core PRIVATE -O0)
  set_source_files_properties(base64.cpp frame_printer.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()

mocapd_program(mocapctl SOURCES main.cpp PRIVATE mocapctl_core)
# A linker keeps the first copy of each template. The client's are optimised, which a crowd's frames and JSON need.
target_sources(mocapctl PRIVATE $<TARGET_OBJECTS:mocapd_client>)
