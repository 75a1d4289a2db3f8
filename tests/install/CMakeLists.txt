# Another project's programs could not link a library that was built with sanitizers.
if(NOT MOCAPD_SANITIZERS)
  mocapd_pytest(install .)
endif()
