"""Cross-builds the client with MinGW, and runs it under Wine. The server is this machine's own, from MOCAPD_BUILD."""
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "e2e"))

from programs import BIN, ROOT  # noqa: E402
from stages import Stage  # noqa: E402

# Without its preloader, Wine dies whenever Linux puts the heap on a fixed page of Windows: 1 start in about 8,000.
PACKAGES = {"x86_64-w64-mingw32-g++-posix": "g++-mingw-w64-x86-64-posix", "wine": "wine wine64 wine64-preloader"}


@pytest.fixture(scope="session")
def build():
    """The folder of the Windows build. It is kept, so only the first run is slow."""
    if missing := [package for program, package in PACKAGES.items() if not shutil.which(program)]:
        pytest.fail(f"install {' '.join(missing)}")
    folder = BIN.parent / "windows"
    subprocess.run(["cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", "--toolchain", ROOT / "client/cpp/mingw.cmake",
                    "-DMOCAPD_BUILD_SERVER=OFF", "-DMOCAPD_BUILD_EXAMPLES=ON", "-DMOCAPD_WARNINGS_AS_ERRORS=ON"],
                   check=True)
    subprocess.run(["cmake", "--build", folder], check=True)
    return folder


@pytest.fixture(scope="session")
def wine(build):
    """The environment of a running Wine, whose prefix is in the build folder and whose path has the DLL."""
    env = {"WINEPREFIX": str(build / "wine"), "WINEPATH": str(build / "bin"), "WINEDEBUG": "-all,err+all",
           "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=", "DISPLAY": "", "LC_ALL": "C.UTF-8"}
    (build / "wine").mkdir(exist_ok=True)

    # Started apart, since Wine's daemons would otherwise hold the first test's pipes open.
    def manage(*command):
        subprocess.run(command, env=os.environ | env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                       check=True, timeout=600)

    manage("wineserver", "--persistent=600")
    try:
        manage("wineboot")
        yield env
    finally:
        manage("wineserver", "--kill")


@pytest.fixture
def stage(tmp_path):
    with ExitStack() as cleanup:
        yield Stage(tmp_path, cleanup)
