mocapd_pytest(tools test_convert.py test_corpus.py test_info.py test_render.py)

mocapd_pytest(peers test_peers.py)
set_tests_properties(peers PROPERTIES LABELS peers)
