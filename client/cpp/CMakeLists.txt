mocapd_library(mocapd_client
  SOURCES
    src/address.cpp src/control_client.cpp src/decode.cpp src/description.cpp src/encode.cpp src/frame.cpp src/inbox.cpp
    src/json.cpp src/reassembler.cpp src/session.cpp src/socket.cpp src/splitter.cpp src/subscriber.cpp
  PRIVATE mocapd_wire deps::asio nlohmann_json::nlohmann_json)
add_library(mocapd::client ALIAS mocapd_client)
set_source_files_properties(src/socket.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # Only this one has Asio.
target_include_directories(mocapd_client PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_features(mocapd_client PUBLIC cxx_std_20)
set_target_properties(mocapd_client PROPERTIES POSITION_INDEPENDENT_CODE ON)  # Engines load it inside a plug-in.
if(WIN32)
  target_compile_definitions(mocapd_client PRIVATE _WIN32_WINNT=0x0A00 NOMINMAX)
  target_link_libraries(mocapd_client PRIVATE ws2_32 mswsock)
endif()

add_subdirectory(mocapctl)

if(MOCAPD_BUILD_TESTS)
  mocapd_program(mocapd_example_follow SOURCES examples/follow.cpp PRIVATE mocapd::client)
  set_target_properties(mocapd_example_follow PROPERTIES
    OUTPUT_NAME follow RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")
endif()
