# What the server and the C++ clients must do alike. It needs only the standard library, but for
# tls_deadline.hpp, whose OpenSSL comes with deps::nats.
add_library(mocapd_common INTERFACE)
target_include_directories(mocapd_common INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
