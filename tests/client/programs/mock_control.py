"""A control port on loopback that notes each call, and gives the replies that a test chooses."""
import json
import socketserver
import threading

from programs import address_text


class _Connection(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.connections += 1
        for line in self.rfile:
            call = json.loads(line)
            self.server.calls.append((call["method"], call["params"]))
            reply = self.server.replies.get(call["method"], {"result": {"tick": 100, "tick_rate": 60}})
            if callable(reply) and not (reply := reply(call["params"])):
                return
            self.wfile.write(json.dumps({"jsonrpc": "2.0", "id": call["id"]} | reply).encode() + b"\n")


class MockControl(socketserver.TCPServer):
    """`replies` has a `result` or an `error` for each method. Any other method succeeds.

    A reply may be a function of the parameters, which hangs up by returning None.
    """

    def __init__(self, replies):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.replies, self.calls, self.connections = replies, [], 0
        self.options = "--control", address_text(self.server_address)
        threading.Thread(target=self.serve_forever, args=[0.01]).start()

    def close(self):
        self.shutdown()
        self.server_close()
