mocapd_pytest(wire .)
