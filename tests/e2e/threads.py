"""Finds and stops one thread of a program that the test started."""
import ctypes
import os
from contextlib import contextmanager
from pathlib import Path

import pytest

from programs import wait_until

PTRACE_DETACH, PTRACE_SEIZE, PTRACE_INTERRUPT = 17, 0x4206, 0x4207
WAIT_FOR_THREADS = 0x40000000


def thread_named(program, name):
    tasks = Path(f"/proc/{program.process.pid}/task")
    return wait_until(lambda: next((int(task.name) for task in tasks.iterdir()
                                    if (task / "comm").read_text().strip() == name), None), f"the thread {name}")


@contextmanager
def stopped(thread):
    def ptrace(request):
        return ctypes.CDLL(None, use_errno=True).ptrace(request, thread, None, None) == 0

    if not ptrace(PTRACE_SEIZE):
        pytest.skip(f"ptrace is refused here: {os.strerror(ctypes.get_errno())}")
    try:
        assert ptrace(PTRACE_INTERRUPT)
        os.waitpid(thread, WAIT_FOR_THREADS)
        yield
    finally:
        assert ptrace(PTRACE_DETACH)
