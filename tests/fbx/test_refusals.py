"""Files that are refused, and the limits that mocapd-import sets on itself."""
import os
import re
import signal
import struct
import subprocess
from pathlib import Path

import pytest

from fbx_scene import Scene, arm, raising
from importing import BINARY, FBX_CORPUS, IMPORTER, imported
from programs import TIMEOUT, run, wait_until
from workshop import memory_limit, needs_corpus

TEXT = raising(arm()).text().encode()


def scenery():
    scene = Scene().take()
    scene.mesh("Box", [(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)])
    return scene.keys("Box", "T", [0, 1], [(0, 0, 0), (1, 0, 0)])


def with_bad_array():
    """The checksum of the first compressed array is wrong. assimp would leave that object out and go on."""
    data = bytearray(BINARY.read_bytes())
    size = re.search(rb"Vertices[df]....\x01\0\0\0(....)", data, re.DOTALL)
    data[size.end() + struct.unpack("<I", size[1])[0] - 1] ^= 0xFF
    return bytes(data)


REFUSED = {
    "old_text": (lambda: arm(scene=Scene(6100)).text(), "FBX 6.1, which is too old, so export it as FBX 2011"),
    "old_binary": (lambda: BINARY.read_bytes().replace(struct.pack("<I", 7400), struct.pack("<I", 6100), 1), "FBX 6.1"),
    "no_skeleton": (lambda: scenery().text(), "no skeleton, so export"),
    "half": (lambda: TEXT[:len(TEXT) // 2], "cut short"),
    "not_fbx": (lambda: "<html>Not found</html>", "not an FBX file"),
    "no_unit": (lambda: arm(scene=Scene(UnitScaleFactor=0.0)).text(), "unit of length"),
    "nan": (lambda: arm(T=(0, float("nan"), 0)).text(), '"Lcl Translation" is not a number'),
    "nan_key": (lambda: arm().take().keys("Fore", "T", [0], [float("nan")], axes="X").text(), '"Fore" is not a number'),
    "bad_array": (with_bad_array, "damaged"),
    "deep": (lambda: TEXT + b"A: {" * 100 + b"}" * 100, "over 64 deep"),
    "endless": (lambda: raising(arm(scene=Scene(TimeMode=12))).take("Long", stop=86400)
                .keys("Fore", "T", [0, 86400], [1, 2], axes="X").text(), '"Long" has 86400001 frames'),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_says_why(mocapd, name):
    content, reason = REFUSED[name]
    message = run("mocapd", "info", mocapd.file("bad.fbx", content()), status=1).stderr
    assert "bad.fbx" in message and reason in message


@needs_corpus
def test_a_real_old_file():
    assert "FBX 6.1" in run("mocapd", "info", FBX_CORPUS / "version_6100.fbx", status=1).stderr


def text_cuts():
    """In and after each section's name, between two connections, and before the last brace."""
    starts = [TEXT.index(name) for name in (b"FBXHeaderExtension", b"Objects", b"Connections")]
    return [0, 5, *(start + step for start in starts for step in (0, 3, 40)), TEXT.rindex(b"C: "), len(TEXT) - 2]


def binary_cuts():
    """In the header, at the end of each section, and in the footer."""
    data, ends = BINARY.read_bytes(), [27]
    while end := struct.unpack_from("<I", data, ends[-1])[0]:
        ends.append(end)
    return [10, 25, *ends[-4:], len(data) // 2, len(data) - 1]


@pytest.mark.parametrize("is_padded", [False, True], ids=["short", "padded_with_zeros"])
@pytest.mark.parametrize("kind", ["text", "binary"])
def test_a_half_copied_file_is_never_read(kind, is_padded):
    data, cuts = (TEXT, text_cuts()) if kind == "text" else (BINARY.read_bytes(), binary_cuts())
    assert imported(data).returncode == 0
    for cut in cuts:
        result = imported(data[:cut].ljust(len(data) * is_padded, b"\0"))
        assert (result.returncode, result.stdout) == (1, b""), cut
        assert b"cut short" in result.stderr, cut


@pytest.mark.parametrize("arguments", [(), ("fbx", "soon", 2048), ("fbx", 30, 0)], ids=str)
def test_usage(arguments):
    assert re.fullmatch("usage: mocapd-import .*\n", run("mocapd-import", *arguments, status=2).stderr)


def test_running_out_of_memory_has_its_own_status():
    if not memory_limit():
        pytest.skip("a sanitizer's allocator does not call the new-handler")
    day = arm().take(stop=86400).keys("Upper", "T", [0, 86400], [0, 1], axes="X")
    assert imported(day.text().encode(), megabytes=16).returncode == 3


def test_it_limits_itself_and_ends_in_time_though_its_parent_ignores_the_alarm():
    def ignore_alarms():
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])

    with subprocess.Popen([IMPORTER, "fbx", "1", "2048"], stdin=subprocess.PIPE, preexec_fn=ignore_alarms) as child:
        facts = Path(f"/proc/{child.pid}")
        wait_until(lambda: re.search(r"core file size +0 +0 ", (facts / "limits").read_text())
                   and os.getpriority(os.PRIO_PROCESS, child.pid) >= 10, "its limits")
        assert re.search(r"address space +\d+ +\d+ ", (facts / "limits").read_text())
        assert child.wait(TIMEOUT) == -signal.SIGALRM
