#!/usr/bin/python3
"""Runs clang-tidy on every tracked C++ source, on all cores, and remembers by content which ones were clean.

    scripts/tidy.py BUILD_FOLDER [FILE...]
"""
import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-16"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mocapd" / "tidy"


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


@functools.cache
def digest_of(path: str) -> bytes:
    return hashlib.sha256(Path(path).read_bytes()).digest()


def key_for(compile_command: str, settings: str) -> str:
    """Changes with the linter, its settings, the flags or any included file, but not with the checkout's path."""
    words = shlex.split(compile_command)
    at = words.index("-o")
    included = shlex.split(output_of(*words[:at], *words[at + 2:], "-M", "-w").replace("\\\n", " "))[1:]
    key = hashlib.sha256((settings + compile_command).replace(str(ROOT), "").encode())
    for path in included:
        key.update(digest_of(path))
    return key.hexdigest()


def main(build: str, *chosen: str) -> int:
    entries = json.loads((Path(build) / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in entries}
    settings = output_of(TIDY, "--version").split("Host CPU")[0] + (ROOT / ".clang-tidy").read_text()
    sources = chosen or output_of("git", "ls-files", "*.cpp").splitlines()
    CACHE.mkdir(parents=True, exist_ok=True)

    def is_clean(source: str) -> bool:
        if ROOT / source not in commands:
            print(f"{source} is in no target, so it cannot be checked", flush=True)
            return False
        stamp = CACHE / key_for(commands[ROOT / source], settings)
        if stamp.exists():
            return True
        result = subprocess.run([TIDY, "--quiet", "-p", build, source], cwd=ROOT, capture_output=True, text=True)
        if result.returncode != 0:
            print(result.stdout or result.stderr, flush=True)
            return False
        stamp.touch()
        return True

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(is_clean, sources)).count(False)
    print(f"clang-tidy: {len(sources) - failures} of {len(sources)} files are clean")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
