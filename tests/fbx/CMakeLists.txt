if(NOT MOCAPD_WITH_FBX)
  return()
endif()

mocapd_pytest(fbx -n 2 --ignore test_peers.py .)

mocapd_pytest(fbx_peers test_peers.py)
set_tests_properties(fbx_peers PROPERTIES LABELS peers)
