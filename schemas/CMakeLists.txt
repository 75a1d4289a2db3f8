set(generated "${PROJECT_BINARY_DIR}/generated")
add_custom_command(
  OUTPUT "${generated}/mocapd/stream_generated.h"
  COMMAND "${MOCAPD_FLATC}" --cpp --scoped-enums --gen-mutable -o "${generated}/mocapd"
          "${CMAKE_CURRENT_SOURCE_DIR}/stream.fbs"
  DEPENDS stream.fbs
  COMMENT "Generating the wire format from stream.fbs")

add_library(mocapd_messages INTERFACE "${generated}/mocapd/stream_generated.h")
target_include_directories(mocapd_messages SYSTEM INTERFACE "$<BUILD_INTERFACE:${generated}>")
target_link_libraries(mocapd_messages INTERFACE deps::flatbuffers)
