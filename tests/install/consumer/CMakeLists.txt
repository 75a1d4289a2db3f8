# Another project, which takes the client in either of the ways that docs/install.md gives.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES C CXX)

if(URL)
  include(FetchContent)
  FetchContent_Declare(mocapd GIT_REPOSITORY "${URL}" GIT_TAG "${COMMIT}")
  FetchContent_MakeAvailable(mocapd)
else()
  find_package(mocapd 0.1 REQUIRED)
endif()

add_executable(follow "${EXAMPLES}/follow.cpp")
target_link_libraries(follow PRIVATE mocapd::client)
add_executable(unreal_c "${EXAMPLES}/unreal.c")
target_link_libraries(unreal_c PRIVATE mocapd::c)
