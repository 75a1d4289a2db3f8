mocapd_pytest(rigs -n 2 --ignore test_rigify.py .)

mocapd_pytest(rig_peers test_rigify.py)
set_tests_properties(rig_peers PROPERTIES LABELS peers)
