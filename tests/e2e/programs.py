"""Runs the real mocapd and mocapctl."""
import os
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("MOCAPD_BUILD", ROOT / "build")).resolve() / "bin"
FREE_PORTS = ("--stream", "127.0.0.1:0", "--control", "127.0.0.1:0")
TIMEOUT = 60  # Seconds. Only a failing test waits this long.


def wait_until(condition, what):
    """Polls until `condition` gives a true value, and returns that."""
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.005)
    return result


def environment(extra=None):
    return {key: value for key, value in os.environ.items() if key != "MOCAPD_CONTROL_TOKEN"} | (extra or {})


def assert_no_sanitizer_report(log):
    assert not re.search(r"Sanitizer|runtime error:", log), log


def run(program, *arguments, status=0, stdin="", env=None):
    """Runs a program to its end and checks its exit status."""
    result = subprocess.run([BIN / program, *map(str, arguments)], input=stdin, env=environment(env),
                            capture_output=True, encoding="utf-8", errors="replace", timeout=TIMEOUT)
    assert_no_sanitizer_report(result.stderr)
    assert result.returncode == status, result.stdout + result.stderr
    return result


class Process:
    """A program in the background. Its output goes to files, so it never blocks on them."""

    def __init__(self, program, *arguments, env=None, stdout=None):
        self._folder = tempfile.TemporaryDirectory()
        self._out, self._log = Path(self._folder.name, "out"), Path(self._folder.name, "log")
        with self._out.open("wb") as out, self._log.open("wb") as log:
            self.process = subprocess.Popen([BIN / program, *map(str, arguments)], env=environment(env),
                                            stdin=subprocess.DEVNULL, stdout=stdout or out, stderr=log)

    @property
    def output(self):
        return self._out.read_text("utf-8", "replace")

    @property
    def log(self):
        return self._log.read_text("utf-8", "replace")

    def stop(self, how=signal.SIGTERM):
        """Ends the program if it still runs, and checks that it ended cleanly."""
        self.process.send_signal(signal.SIGCONT)
        self.process.send_signal(how)
        try:
            status = self.process.wait(TIMEOUT)
        finally:
            self.process.kill()
        assert_no_sanitizer_report(self.log)
        assert status == 0, self.log

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self._folder:
            self.stop()


class Server(Process):
    """A mocapd that has opened its ports. `stream` and `control` are (host, port)."""

    def __enter__(self):
        try:
            self.stream, self.control = self._address("stream"), self._address("control")
        except BaseException:
            self.process.kill()
            self.process.wait()
            raise
        return self

    def _address(self, name):
        def printed():
            assert self.process.poll() is None, self.log
            return re.search(rf"^{name} +\[?(\S+?)\]?:(\d+)\s", self.output, re.MULTILINE)

        host, port = wait_until(printed, f"the {name} address").groups()
        return host, int(port)

    @property
    def options(self):
        """The command-line options that name this server's ports."""
        return "--stream", address_text(self.stream), "--control", address_text(self.control)


def address_text(address):
    host, port = address
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
