# Programs that use the client, which pytest runs against mock servers.
enable_language(C)

# mocapd_probe(NAME SOURCES ... PRIVATE libraries...)
function(mocapd_probe name)
  mocapd_program(${name} ${ARGN})
  # The library needs the C++ compiler's sanitizers, and the C compiler may be of another make.
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:C>:-fno-sanitize=all>)
  set_target_properties(${name} PROPERTIES
    C_STANDARD 99 LINKER_LANGUAGE CXX UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
endfunction()

mocapd_probe(state_probe SOURCES state_probe.cpp PRIVATE mocapd::client)
mocapd_probe(state_probe_c SOURCES state_probe.c PRIVATE mocapd::c)

mocapd_pytest(client_programs .)
