mocapd_library(mocapd_client
  SOURCES
    src/address.cpp src/broker_session.cpp src/control_client.cpp src/decode.cpp src/description.cpp src/encode.cpp
    src/frame.cpp src/history.cpp src/inbox.cpp src/interpolate.cpp src/json.cpp src/link.cpp src/merger.cpp
    src/publisher.cpp src/publisher_checks.cpp src/reassembler.cpp src/rotation.cpp src/server_clock.cpp
    src/session.cpp src/socket.cpp src/splitter.cpp src/subscriber.cpp
  PRIVATE mocapd_messages deps::asio nlohmann_json::nlohmann_json)
add_library(mocapd::client ALIAS mocapd_client)
set_source_files_properties(src/socket.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)  # Only this one has Asio.
target_compile_features(mocapd_client PUBLIC cxx_std_20)
target_include_directories(mocapd_client PRIVATE "${PROJECT_SOURCE_DIR}/common")  # Linking it would have to export it.
if(MOCAPD_WITH_NATS)
  target_sources(mocapd_client PRIVATE src/nats_link.cpp src/nats_mailbox.cpp)
  target_link_libraries(mocapd_client PRIVATE deps::nats)
else()
  target_sources(mocapd_client PRIVATE src/nats_absent.cpp)
endif()
if(WIN32)
  target_compile_definitions(mocapd_client PRIVATE _WIN32_WINNT=0x0A00 NOMINMAX)
  target_link_libraries(mocapd_client PRIVATE ws2_32 mswsock)
endif()

add_library(mocapd_c SHARED src/c_interface.cpp src/c_publisher.cpp)
add_library(mocapd::c ALIAS mocapd_c)
target_link_libraries(mocapd_c PRIVATE mocapd::client)
mocapd_set_warnings(mocapd_c)
set_target_properties(mocapd_c PROPERTIES
  DEFINE_SYMBOL MOCAPD_BUILDING_C_LIBRARY VERSION ${PROJECT_VERSION} SOVERSION 0
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib" ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
if(WIN32)
  set_target_properties(mocapd_c PROPERTIES PREFIX "")
elseif(LINUX)
  target_link_options(mocapd_c PRIVATE LINKER:--exclude-libs,ALL)  # An engine may have an Asio of its own.
endif()

foreach(library IN ITEMS mocapd_client mocapd_c)
  target_include_directories(${library} PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
  # Engines load them inside a plug-in, beside other libraries.
  set_target_properties(${library} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(mocapctl)
endif()

option(MOCAPD_BUILD_EXAMPLES "Build the client's examples, as the tests always do" OFF)
if(MOCAPD_BUILD_TESTS OR MOCAPD_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()

if(MOCAPD_BUILD_BENCHMARKS)
  foreach(program IN ITEMS clock_agreement crowd_cost)
    mocapd_program(${program} SOURCES bench/${program}.cpp PRIVATE mocapd::client)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
  endforeach()
endif()
