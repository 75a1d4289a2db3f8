mocapd_pytest(e2e .)
