# A toolchain file that builds the client for 64-bit Windows with Debian's MinGW. docs/unreal.md has the commands.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)
# So that nothing needs MinGW's own DLLs.
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -static)

# The client's dependencies are headers, so the host's will do. They are linked into a prefix of their own, because
# the C library's headers beside them would not.
set(MOCAPD_HOST_INCLUDE /usr/include CACHE PATH "Holds the headers of the libraries that are listed below")
set(mocapd_prefix "${CMAKE_BINARY_DIR}/host-headers")
list(APPEND CMAKE_PREFIX_PATH "${mocapd_prefix}")
file(MAKE_DIRECTORY "${mocapd_prefix}/include")
foreach(folder IN ITEMS asio CLI flatbuffers fmt nlohmann utf8cpp)
  file(CREATE_LINK "${MOCAPD_HOST_INCLUDE}/${folder}" "${mocapd_prefix}/include/${folder}" SYMBOLIC)
endforeach()
foreach(package IN ITEMS CLI11 fmt nlohmann_json)
  file(CONFIGURE OUTPUT "${mocapd_prefix}/lib/cmake/${package}/${package}Config.cmake" @ONLY CONTENT [[
add_library(@package@::@package@ INTERFACE IMPORTED)
target_include_directories(@package@::@package@ INTERFACE "@mocapd_prefix@/include")
target_compile_definitions(@package@::@package@ INTERFACE FMT_HEADER_ONLY)
]])
endforeach()
