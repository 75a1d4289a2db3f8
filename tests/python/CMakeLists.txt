mocapd_pytest(python .)
