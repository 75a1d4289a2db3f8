#!/usr/bin/python3
"""Writes the stage's JSON Schema and the control port's OpenRPC document, as a built server gives them.

    scripts/write_schemas.py PROGRAM_FOLDER
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PRETTIER = [str(ROOT / "client/web/with-packages"), "npx", "prettier", "--parser", "json", "--print-width", "120",
            "--no-bracket-spacing"]


def write(name: str, document: object) -> None:
    text = subprocess.check_output(PRETTIER, input=json.dumps(document).encode())
    (ROOT / "schemas" / name).write_bytes(text)


def discover(programs: Path) -> object:
    with tempfile.TemporaryDirectory() as folder:
        stage = Path(folder, "stage.json")
        stage.write_text(json.dumps({"library": {"folders": ["."]}, "web": {"enabled": False}}))
        command = [str(programs / "mocapd"), "--config", str(stage), "--stream", "0", "--control", "0"]
        with subprocess.Popen([*command, "--log-level", "error"], stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                _, control = (server.stdout.readline().split()[1] for _ in range(2))
                return json.loads(subprocess.check_output(
                    [programs / "mocapctl", "--control", control, "--json", "call", "rpc.discover"]))
            finally:
                server.terminate()


if __name__ == "__main__":
    programs = Path(sys.argv[1])
    write("stage.schema.json", json.loads(subprocess.check_output([programs / "mocapd", "schema"])))
    write("control.openrpc.json", discover(programs))
