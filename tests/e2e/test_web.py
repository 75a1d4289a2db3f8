"""The web port's HTTP routes, its access rules and its limits."""
import re
import select
import socket
from urllib.parse import quote

import pytest
import websocket
from pytest import approx

import clips
import wire
from clips import crane_pose
from poses import FORMATS, assert_near, positions_of
from programs import address_text, run
from stages import character, cut
from stream_client import error_code, open_socket
from web_client import WebControlClient, fetch, open_websocket

ADA = character(cut("north"), cut("east", 0, 1, blend=0.2), loop=True, place={"x": 1, "z": 2, "yaw": 90})


@pytest.fixture
def web(stage):
    settings = {"port": 0, "allowed_hosts": ["stage.test"], "allowed_origins": ["http://localhost:5173"]}
    return stage.serve(ADA, web=settings).web


def preview(web, query):
    response = fetch(web, "/api/clip?" + query)
    assert response.status == 200, response.body
    messages, start = [], 0
    while start < len(response.body):
        end = start + 4 + int.from_bytes(response.body[start:start + 4], "little")
        messages.append(wire.decode(response.body[start:end]))
        start = end
    description, *frames = messages
    for frame in frames:
        assert (frame.kind, frame.view) == ("Frame", description.view)
        frame.description = description
    return frames


def raw_answer(stage, data):
    connection = stage.keep(open_socket(stage.server.web, socket.SOCK_STREAM, None))
    connection.sendall(data)
    try:
        return connection.recv(4096)
    except ConnectionResetError:
        return b""


def test_the_page_and_its_files_come_from_the_server(web):
    page = fetch(web, "/")
    assert (page.status, page.headers.get_content_type()) == (200, "text/html")
    for link in re.findall(r'(?:src|href)="(?!data:)([^"]+)"', page.body.decode()):
        assert "//" not in link and fetch(web, "/" + link.lstrip("./")).status == 200
    assert "frame-ancestors" in page.headers.get("Content-Security-Policy", ""), "another site could frame the page"


@pytest.mark.parametrize("format", FORMATS)
def test_a_preview_has_every_frame_of_the_clip(web, format):
    frames = preview(web, f"clip=north&format={format.lower()}")
    assert [frame.playhead for frame in frames] == approx(clips.TIMES)
    assert wire.enum_name("Format", frames[0].description.options.format) == format
    for frame in frames:
        assert_near(positions_of(frame), crane_pose(z=frame.playhead, lift=30 * frame.playhead))


def test_a_preview_is_in_metres_and_can_be_thinned(stage):
    (stage.folder / "clips/act 1").mkdir()
    stage.add_clip("act 1/é&+.bvh", clips.EAST, units="cm")
    frames = preview(stage.serve().web, "rate_divisor=5&clip=" + quote("act 1/é&+", safe=""))
    assert [frame.playhead for frame in frames] == approx([0, 0.5, 1, 1.5, 2])
    assert wire.enum_name("Format", frames[0].description.options.format) == "Local"
    assert_near(100 * positions_of(frames[2]), crane_pose(7, 7, 90, -30))


@pytest.mark.parametrize("query, suffix", [("", "bvh"), ("&format=bva", "bva")])
def test_a_download_is_what_render_writes(stage, web, query, suffix):
    path = stage.folder / f"out.{suffix}"
    run("mocapd", "render", "--config", stage.path, path)
    stage.control.call("transport.cut", clip="east")
    assert fetch(web, "/api/render?character=ada" + query).body == path.read_bytes()


def test_a_name_cannot_add_a_header_to_its_download(stage):
    name = 'a"\r\nX-Added: 1'
    web = stage.serve().web
    stage.control.reply_to("character.create", character=name, playlist={"items": [cut("north")]})
    assert "X-Added" not in fetch(web, "/api/render?character=" + quote(name)).headers


def test_refusals_have_a_status_and_a_kind(stage, web):
    stage.control.call("character.create", character="bo")
    for target, expected in [("/api/clip?clip=west", (404, "unknown_clip")), ("/api/clip", (400, "invalid_value")),
                             ("/api/clip?clip=..%2Fstage.json", (404, "unknown_clip")),
                             ("/api/clip?clip=%ff%00", (404, "unknown_clip")),
                             ("/api/clip?clip=north&format=fbx", (400, "invalid_value")),
                             ("/api/clip?clip=north&rate_divisor=0", (400, "out_of_range")),
                             ("/api/clip?clip=north&fromat=local", (400, "unknown_key")),
                             ("/api/render?character=cy", (404, "unknown_character")),
                             ("/api/render?character=bo", (400, "invalid_value")),
                             ("/api/render?character=ada&format=fbx", (400, "invalid_value")),
                             ("/stage.json", (404, "not_found")), ("/../stage.json", (404, "not_found")),
                             ("/%2e%2e/stage.json", (404, "not_found"))]:
        assert fetch(web, target).refusal == expected, target
    for method, target in [("POST", "/"), ("PUT", "/"), ("PUT", "/api/render"), ("POST", "/api/clip?name=a.bvh"),
                           ("DELETE", "/api/clip?clip=north")]:
        assert fetch(web, target, method, clips.NORTH.encode()).refusal[0] == 405, (method, target)
    assert 400 <= fetch(web, "/control").refusal[0] < 500


def test_a_download_that_would_be_too_large_is_refused(stage):
    web = stage.serve(character(cut("north", speed=0.001, repeat=1000))).web
    assert fetch(web, "/api/render?character=ada").refusal == (413, "limit")


@pytest.mark.parametrize("format", ["bvh", "bva", "glb"])
def test_a_download_is_refused_by_its_estimate_before_it_is_made(stage, format):
    stage.add_clip("snake.bvh", clips.snake(500))
    # AddressSanitizer would otherwise hold on to 256 MB that the server has freed.
    server = stage.start("--config", stage.write(character(cut("snake", speed=0.001))),
                         env={"ASAN_OPTIONS": "quarantine_size_mb=8"})
    before = server.peak_memory()
    assert fetch(server.web, f"/api/render?character=ada&format={format}").refusal == (413, "limit")
    assert server.peak_memory() - before < 128 << 20


def test_only_this_servers_own_hosts_and_origins_are_served(web):
    own, port = address_text(web), web[1]
    hosts = {own: True, f"localhost:{port}": True, "LOCALHOST": True, f"[::1]:{port}": True, "stage.test:80": True,
             f"other.test:{port}": False, "localhost.other.test": False, "127.0.0.1.other.test": False,
             "a.stage.test": False, f"{own}@other.test": False, "": False}
    origins = {f"http://{own}": True, "http://localhost:5173": True, "http://localhost:51730": False, "null": False,
               "http://other.test": False, f"http://127.0.0.1:{port + 1}": False, "http://127.0.0.1": False,
               f"http://{own}.other.test": False, "https://localhost:5173": False}
    cases = [({"Host": host}, good) for host, good in hosts.items()]
    cases += [({"Origin": origin}, good) for origin, good in origins.items()]
    upgrade = {"Connection": "keep-alive, Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13",
               "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA=="}
    for headers, good in cases:
        for target in ("/", "/api/clip?clip=north"):
            assert fetch(web, target, **headers).status == (200 if good else 403), (target, headers)
        for target in ("/stream", "/control"):
            assert fetch(web, target, **headers, **upgrade).status == (101 if good else 403), (target, headers)


def test_a_listed_origin_may_read_the_api_from_a_browser(web):
    origin = "http://localhost:5173"
    assert fetch(web, "/api/clip?clip=north", Origin=origin).headers["Access-Control-Allow-Origin"] == origin
    asks = {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "authorization"}
    preflight = fetch(web, "/api/clip?clip=north", "OPTIONS", Origin=origin, **asks)
    assert preflight.status < 300 and "authorization" in preflight.headers["Access-Control-Allow-Headers"].lower()
    assert "PUT" in preflight.headers["Access-Control-Allow-Methods"]


def test_the_control_token_guards_everything_but_the_page(stage):
    tokens = {"MOCAPD_CONTROL_TOKEN": "sesame", "MOCAPD_STREAM_TOKEN": "barley"}
    web = stage.start("--config", stage.write(ADA), "--log-level", "debug", env=tokens).web
    assert fetch(web, "/").status == 200
    for target in ("/api/clip?clip=north", "/api/render?character=ada"):
        assert fetch(web, target, Authorization="Bearer sesame").status == 200
        for headers in ({}, {"Authorization": "Bearer barley"}, {"Authorization": "Bearer "}):
            assert fetch(web, target, **headers).refusal == (401, "unauthorized")

    for method, params in (("server.status", {}), ("server.hello", {"token": "barley"})):
        assert stage.keep(WebControlClient(web)).refusal(method, **params) == "unauthorized"
    control = stage.keep(WebControlClient(web))
    control.call("server.hello", token="sesame")
    control.status()
    for token in tokens.values():
        stage.watch(transport="websocket", token=token).frames(1)
    assert not re.search("sesame|barley", stage.server.log)


def test_the_control_token_alone_guards_the_stream_of_the_web_port_only(stage):
    stage.start("--config", stage.write(ADA), env={"MOCAPD_CONTROL_TOKEN": "sesame"})
    for token in (None, ""):
        assert error_code(stage.connect("websocket").subscribe(token=token)) == "Unauthorized"
    stage.watch().frames(1)


def test_a_web_port_beyond_loopback_needs_a_token(stage, network):
    path = stage.write(web={"host": "0.0.0.0", "port": 0})
    assert "token" in run("mocapd", "--config", path, launcher=network[0].launcher, status=1).stderr


def test_the_web_port_can_be_turned_off(stage):
    server = stage.serve(web={"enabled": False})
    stage.control.status()
    assert "http" not in server.output


def test_requests_that_are_too_large_or_not_http(stage, web):
    assert fetch(web, "/", Cookie="a" * 15_000).status == 200
    assert fetch(web, "/", Cookie="a" * 17_000).status == 431
    for data in (b"\x16\x03\x01\x02\x00" + bytes(200), wire.encode("Subscribe"), b'{"jsonrpc": "2.0"}\n\n',
                 b"GET / HTTP/1.0\r\n\r\n", b"GET / HTTP/1.1\r\nHost: localhost\r\nHost: other.test\r\n\r\n"):
        assert re.match(rb"HTTP/1.1 4|$", raw_answer(stage, data)), data
    with pytest.raises(websocket.WebSocketBadStatusException, match="404"):
        open_websocket(web, "/other")
    assert fetch(web, "/").status == 200


def test_idle_connections_give_way_to_requests_and_time_out(stage):
    web = stage.start("--config", stage.write(ADA), env={"MOCAPD_CONTROL_TOKEN": "sesame"}).web
    stage.control.call("server.hello", token="sesame")
    watcher = stage.watch(transport="websocket", token="sesame", rateDivisor=30)
    strangers = [stage.connect("websocket"), stage.keep(WebControlClient(web)), stage.connect_control()]
    idle = [stage.keep(open_socket(web, socket.SOCK_STREAM, None)) for _ in range(256)]
    idle[-1].sendall(b"GET / HTTP/1.1\r\nHost: local")
    assert fetch(web, "/").status == 200
    assert select.select(idle, [], [], 0)[0] == idle[:1]
    assert all(re.match(rb"HTTP/1.1 4|$", connection.recv(4096)) for connection in idle)
    watcher.frame_from(stage.tick_in(0))
    for stranger in strangers:
        with pytest.raises(ConnectionError):
            stranger.receive()  # It may be told why first.
            stranger.receive()
