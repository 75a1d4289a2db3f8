"""Runs the real mocapd and mocapctl."""
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Self, TypeVar

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("MOCAPD_BUILD", ROOT / "build")).resolve() / "bin"
FREE_PORTS = ("--stream", "127.0.0.1:0", "--control", "127.0.0.1:0", "--web", "127.0.0.1:0")
TIMEOUT = 60  # Seconds. Only a failing test waits this long.

Address = tuple[str, int]
Variables = dict[str, str] | None
T = TypeVar("T")


def wait_until(condition: Callable[[], T | None], what: str) -> T:
    """Polls until `condition` gives a true value, and returns that."""
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.005)
    return result


def copy_of_demo(folder: Path, clips: Path) -> Path:
    """The demo's stage file in a new folder, so that its saved state is not the user's."""
    shutil.copytree(ROOT / "config", folder, ignore=shutil.ignore_patterns("clips", "state"))
    (folder / "clips").symlink_to(clips)
    return folder / "stage.json"


def environment(extra: Variables = None) -> dict[str, str]:
    tokens = "MOCAPD_CONTROL_TOKEN", "MOCAPD_STREAM_TOKEN"
    return {key: value for key, value in os.environ.items() if key not in tokens} | (extra or {})


def is_built_with(sanitizer: str) -> bool:
    settings = (BIN.parent / "CMakeCache.txt").read_text()
    return bool(re.search(f"^MOCAPD_SANITIZERS:.*{sanitizer}", settings, re.MULTILINE))


def assert_no_sanitizer_report(log: str) -> None:
    assert not re.search(r"Sanitizer|runtime error:", log), log


def run(program: str, *arguments: object, status: int = 0, stdin: str = "", env: Variables = None,
        launcher: Sequence[str] = ()) -> subprocess.CompletedProcess[str]:
    """Runs a program to its end and checks its exit status."""
    result = subprocess.run([*launcher, BIN / program, *map(str, arguments)], input=stdin, env=environment(env),
                            capture_output=True, encoding="utf-8", errors="replace", timeout=TIMEOUT)
    assert_no_sanitizer_report(result.stderr)
    assert result.returncode == status, f"exit status {result.returncode}\n{result.stdout}{result.stderr}"
    return result


class Process:
    """A program in the background. Its output goes to files, so it never blocks on them.

    `launcher` is a command that becomes the program, such as `env` or `nsenter`.
    """

    def __init__(self, program: str, *arguments: object, env: Variables = None, stdout: int | IO[bytes] | None = None,
                 launcher: Sequence[str] = ()) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self._out, self._log = Path(self._folder.name, "out"), Path(self._folder.name, "log")
        self._expected_status = 0
        with self._out.open("wb") as out, self._log.open("wb") as log:
            self.process = subprocess.Popen([*launcher, BIN / program, *map(str, arguments)], env=environment(env),
                                            stdin=subprocess.DEVNULL, stdout=stdout or out, stderr=log)

    @property
    def output(self) -> str:
        return self._out.read_text("utf-8", "replace")

    @property
    def log(self) -> str:
        return self._log.read_text("utf-8", "replace")

    def wait_for_log(self, pattern: str) -> None:
        wait_until(lambda: re.search(pattern, self.log), f"{pattern} in the log")

    def peak_memory(self) -> int:
        """In bytes."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024

    def stall(self, seconds: float) -> None:
        self.process.send_signal(signal.SIGSTOP)
        time.sleep(seconds)
        self.process.send_signal(signal.SIGCONT)

    def stop(self, how: signal.Signals = signal.SIGTERM, status: int = 0) -> None:
        """Ends the program if it still runs, and checks that nothing else ended it."""
        if status or how == signal.SIGKILL:
            self._expected_status = status or -how
        self.process.send_signal(signal.SIGCONT)
        self.process.send_signal(how)
        try:
            status = self.process.wait(TIMEOUT)
        finally:
            self.process.kill()
        assert_no_sanitizer_report(self.log)
        assert status == self._expected_status, f"exit status {status}\n{self.log}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._folder:
            self.stop()


class Server(Process):
    """A mocapd that has opened its ports."""

    def __enter__(self) -> Self:
        try:
            self.stream, self.control = self._address("stream"), self._address("control")
        except BaseException:
            self.process.kill()
            self.process.wait()
            raise
        return self

    @property
    def web(self) -> Address:
        return self._address("web")

    @property
    def osc(self) -> Address:
        return self._address("osc")

    @property
    def timecode(self) -> Address:
        return self._address("timecode")

    def _address(self, name: str) -> Address:
        def printed() -> re.Match[str] | None:
            assert self.process.poll() is None, self.log
            return re.search(rf"^{name} +(?:http://)?\[?(\S+?)\]?:(\d+)/?\s", self.output, re.MULTILINE)

        host, port = wait_until(printed, f"the {name} address").groups()
        return host, int(port)

    @property
    def options(self) -> tuple[str, ...]:
        """The command-line options that name this server's stream and control ports."""
        return "--stream", address_text(self.stream), "--control", address_text(self.control)


def address_text(address: Address) -> str:
    host, port = address
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
