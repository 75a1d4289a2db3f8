mocapd_pytest(e2e -n 4 .)
