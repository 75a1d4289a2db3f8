"""HTTP, and both protocols over WebSocket, written from docs/web-port.md alone."""
import http.client
import json
import socket
from collections.abc import Iterable
from contextlib import closing
from typing import Any, NamedTuple

import websocket  # type: ignore[import]

import wire
from control_client import ControlSession, Json
from programs import TIMEOUT, Address, address_text
from stream_client import StreamClient, open_socket


class Response(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def refusal(self) -> tuple[int, str]:
        error = json.loads(self.body)["error"]
        assert error["message"] and self.headers.get_content_type() == "application/json"
        return self.status, error["kind"]


def fetch(address: Address, target: str, method: str = "GET", body: bytes | Iterable[bytes] | None = None,
          **headers: str) -> Response:
    """A body in pieces is sent in chunks."""
    with closing(http.client.HTTPConnection(*address, timeout=TIMEOUT)) as connection:
        connection.request(method, target, body, headers)
        response = connection.getresponse()
        return Response(response.status, response.headers, response.read())


class SlowPut:
    """A PUT whose head has been sent, and whose body the test sends when it likes."""

    def __init__(self, address: Address, target: str, length: int) -> None:
        self.socket = socket.create_connection(address, TIMEOUT)
        self._answers = self.socket.makefile("rb")
        self.socket.sendall(f"PUT {target} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
                            "Expect: 100-continue\r\n\r\n".encode())

    def close(self) -> None:
        self._answers.close()
        self.socket.close()

    def answer(self) -> Response:
        """The next one, which may be 100 Continue."""
        status = int(self._answers.readline().split()[1])
        headers = http.client.parse_headers(self._answers)
        return Response(status, headers, self._answers.read(int(headers.get("Content-Length", 0))))


def open_websocket(address: Address, path: str, receive_buffer: int | None = None, **options: Any) -> Any:
    connected = open_socket(address, socket.SOCK_STREAM, receive_buffer)
    return websocket.create_connection(f"ws://{address_text(address)}{path}", TIMEOUT, socket=connected,
                                       skip_utf8_validation=True, **options)


def read_payload(connection: Any, opcode: int) -> bytes:
    try:
        actual, payload = connection.recv_data()
    except websocket.WebSocketConnectionClosedException as error:
        raise ConnectionError("the server closed the connection") from error
    if actual == websocket.ABNF.OPCODE_CLOSE:
        raise ConnectionError(f"the server closed the connection with {int.from_bytes(payload[:2], 'big')}")
    assert actual == opcode
    return bytes(payload)


class WebStreamClient(StreamClient):
    def __init__(self, address: Address, receive_buffer: int | None = None) -> None:
        self.connection = open_websocket(address, "/stream", receive_buffer)
        super().__init__(self.connection.sock)

    def send_bytes(self, data: bytes) -> None:
        self.connection.send_binary(data)

    def _read_message(self) -> Any:
        return wire.decode(read_payload(self.connection, websocket.ABNF.OPCODE_BINARY))


class WebControlClient(ControlSession):
    def __init__(self, address: Address) -> None:
        super().__init__()
        self.connection = open_websocket(address, "/control")

    def close(self) -> None:
        self.connection.shutdown()

    def send(self, line: Json) -> None:
        self.connection.send(line if isinstance(line, bytes) else json.dumps(line))

    def receive(self) -> Json:
        return json.loads(read_payload(self.connection, websocket.ABNF.OPCODE_TEXT))
