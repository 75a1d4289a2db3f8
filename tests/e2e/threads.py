"""Finds, stops and traces one thread of a program that the test started."""
import ctypes
import os
import re
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from programs import TIMEOUT, is_built_with, wait_until

PTRACE_DETACH, PTRACE_SEIZE, PTRACE_INTERRUPT = 17, 0x4206, 0x4207
WAIT_FOR_THREADS = 0x40000000

# The tick thread sleeps until a deadline, and sends without waiting. It may also wake another thread.
NEVER_WAITS = re.compile(r"clock_nanosleep\(CLOCK_MONOTONIC, TIMER_ABSTIME|clock_gettime\(|restart_syscall\("
                         r"|send(to|msg|mmsg)\(.*MSG_DONTWAIT|futex\(\w+, FUTEX_WAKE"
                         r"|write\(\d+<anon_inode:\[eventfd\]>")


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


@contextmanager
def tick_never_waits(server):
    """While the block runs, the tick thread sends, and makes no system call that could wait for anyone.

    A busy machine can make any tick late, so the clock cannot show that the server was not the cause.
    """
    thread = thread_named(server, "mocapd-tick")
    with tempfile.NamedTemporaryFile("r") as trace:
        command = ["strace", "-qq", "-y", "-e", "verbose=none", "-e", "signal=none", "-s", "0", "-o", trace.name]
        with subprocess.Popen([*command, "-p", str(thread)], stderr=subprocess.PIPE, text=True) as strace:
            try:
                wait_until(lambda: strace.poll() is not None or os.path.getsize(trace.name), "the first system call")
                if strace.poll() is not None:
                    pytest.skip(f"ptrace is refused here: {strace.stderr.read()}")
                yield
            finally:
                strace.terminate()
                strace.wait(TIMEOUT)
        calls = trace.read().splitlines()[:-1]  # The last one may have been cut short.
    assert any(call.startswith("send") for call in calls)
    if not is_built_with("thread"):  # ThreadSanitizer has locks of its own.
        assert [call for call in calls if not NEVER_WAITS.match(call)] == []
