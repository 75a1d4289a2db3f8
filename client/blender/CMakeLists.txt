find_program(MOCAPD_PYTHON python3 HINTS /usr/bin)
if(NOT MOCAPD_PYTHON)
  message(STATUS "There is no python3, so the Blender add-on will not be packed")
  return()
endif()

set(zip "${PROJECT_BINARY_DIR}/mocapd-blender.zip")
file(GLOB sources CONFIGURE_DEPENDS mocapd_blender/*.py "${PROJECT_SOURCE_DIR}/client/python/src/mocapd/*.py")
add_custom_command(OUTPUT "${zip}"
                   COMMAND "${MOCAPD_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/pack.py" "${zip}"
                   DEPENDS pack.py mocapd_blender/blender_manifest.toml "${PROJECT_SOURCE_DIR}/LICENSE" ${sources}
                   COMMENT "Packing the Blender add-on" VERBATIM)
add_custom_target(mocapd_blender ALL DEPENDS "${zip}")
