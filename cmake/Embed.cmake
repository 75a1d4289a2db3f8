# Puts files inside a program. Included, it gives the function; run as a script, it writes the source.

if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB files "${PATTERN}")
  set(source "#include \"${NAME}.hpp\"\n\n")
  string(APPEND source "std::optional<std::string_view> mocapd::embedded::${NAME}([[maybe_unused]] std::string_view name) {\n")
  macro(add_file name path)
    file(READ "${path}" hex HEX)
    string(LENGTH "${hex}" digits)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    string(APPEND source "  if (name == \"${name}\") return std::string_view(\"" "${bytes}" "\", ${digits} / 2);\n")
  endmacro()
  foreach(path IN LISTS files)
    cmake_path(GET path FILENAME name)
    add_file("${name}" "${path}")
    if(GZIP)
      file(ARCHIVE_CREATE OUTPUT "${OUTPUT}.gz" PATHS "${path}" FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)
      add_file("${name}.gz" "${OUTPUT}.gz")
    endif()
  endforeach()
  file(WRITE "${OUTPUT}" "${source}" "  return std::nullopt;\n}\n")
  return()
endif()

# mocapd_embed(NAME PATTERN [GZIP] DEPENDS ...) makes the library mocapd_NAME. Its header, mocapd/NAME.hpp, declares a
# function of that name, which gives each file that matches PATTERN by its own name; with GZIP, by that and .gz too.
function(mocapd_embed name pattern)
  cmake_parse_arguments(PARSE_ARGV 2 arg "GZIP" "" "DEPENDS")
  set(stem "${PROJECT_BINARY_DIR}/generated/mocapd/${name}")
  file(CONFIGURE OUTPUT "${stem}.hpp" CONTENT [[
#pragma once

#include <optional>
#include <string_view>

namespace mocapd::embedded {
std::optional<std::string_view> @name@(std::string_view name);
}
]])
  add_custom_command(
    OUTPUT "${stem}.cpp"
    COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DPATTERN=${pattern}" "-DGZIP=${arg_GZIP}" "-DOUTPUT=${stem}.cpp"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${arg_DEPENDS} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    COMMENT "Embedding ${name}" VERBATIM)
  add_library(mocapd_${name} STATIC "${stem}.cpp")
  target_include_directories(mocapd_${name} SYSTEM INTERFACE "${PROJECT_BINARY_DIR}/generated")
endfunction()
