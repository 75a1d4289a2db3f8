# What the server and the C++ clients must do alike. It needs only the standard library.
add_library(mocapd_common INTERFACE)
target_include_directories(mocapd_common INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
