"""The installed completions, by pressing Tab in real shells."""
import os
import pty
import select
import signal
import time
from pathlib import Path

import pytest

from programs import TIMEOUT
from shell import needs

SHELLS = {
    "bash": (["--norc", "--noprofile"], "source {share}/bash-completion/completions/mocapctl"),
    "zsh": (["-f"], "fpath+=({share}/zsh/site-functions); autoload compinit; compinit -u -D; bindkey -e"),
}


def completed(shell: str, prefix: Path, folder: Path, typed: str) -> str:
    """The command line after a Tab at the end of `typed`."""
    options, set_up = SHELLS[shell]
    child, terminal = pty.fork()
    if child == 0:
        os.chdir(folder)
        os.execvpe(shell, [shell, *options], {"PATH": f"{prefix}/bin:/usr/bin", "HOME": str(folder), "TERM": "xterm"})

    def type_then_wait(keys: str) -> str:
        """Keys that come before the line editor is ready would be taken by the terminal."""
        os.write(terminal, keys.encode())
        screen, deadline = b"", time.monotonic() + TIMEOUT
        while b"\x1b[?2004h" not in screen:  # An editor turns bracketed paste on as it starts a line.
            assert select.select([terminal], [], [], max(deadline - time.monotonic(), 0))[0], screen
            screen += os.read(terminal, 4096)
        return screen.decode()

    try:
        type_then_wait("")
        type_then_wait(set_up.format(share=prefix / "share") + "\n")
        type_then_wait(f"{typed}\t\x01echo >.line \n")  # Ctrl+A goes to the start of the line.
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        os.close(terminal)
    return (folder / ".line").read_text().strip()


@pytest.mark.parametrize("shell", [pytest.param(name, marks=needs(name)) for name in SHELLS])
@pytest.mark.parametrize("typed, added", [
    ("mocapd con", "vert"),
    ("mocapd --log-f", "ormat"),
    ("mocapd --config wa", "lk.bvh"),
    ("mocapd play wa", "lk.bvh"),
    ("mocapd play --travel fr", "om_feet"),
    ("mocapctl clip add wa", "lk.bvh"),
    ("mocapd play --tick", "-rate"),
    ("mocapd play --log-f", ""),
    ("mocapd convert --rest-pose --seq", "uence"),
    ("mocapd play --rate wa", ""),
    ("mocapctl wat", "ch"),
    ("mocapctl wan", "der"),
    ("mocapctl --control 127.0.0.1:0 playlist ins", "ert"),
    ("mocapctl --character play playlist insert --mi", "rror"),
    ("mocapctl playlist set --dry", "-run"),
    ("mocapctl watch --transport u", "dp"),
    ("mocapctl watch --packed-rotations --fo", "rmat"),
])
def test_tab(prefix, tmp_path, shell, typed, added):
    (tmp_path / "walk.bvh").touch()
    assert completed(shell, prefix, tmp_path, typed) == typed + added
