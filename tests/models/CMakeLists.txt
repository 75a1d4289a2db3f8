mocapd_pytest(models -n 4 --ignore test_blender.py --ignore test_validator.py .)

mocapd_pytest(model_peers test_blender.py test_validator.py)
set_tests_properties(model_peers PROPERTIES LABELS peers)
