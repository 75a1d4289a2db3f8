"""Reads /metrics."""
from web_client import fetch


def scrape(server):
    """Each value by its name without `mocapd_`, and its labels without quotes: `frames_total{transport=tcp}`."""
    response = fetch(server.web, "/metrics")
    assert response.status == 200
    samples = (line.rsplit(" ", 1) for line in response.body.decode().splitlines() if not line.startswith("#"))
    return {name.removeprefix("mocapd_").replace('"', ""): float(value) for name, value in samples}
