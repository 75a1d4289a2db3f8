"""Follows docker/Dockerfile in Debian roots, for a machine with no container engine. `fresh image` runs it.

    dockerfile.py WORK COMMAND...

WORK holds `base`, which stands for the Debian image, and `checkout`. COMMAND then runs in the last stage's root,
offline and as its user, and is given the health check as one word and then the words that a container would start with.
"""
import json
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

BASE_IMAGE = "debian:12-slim"


def roots(*arguments: object) -> None:
    subprocess.run([Path(__file__).with_name("roots"), *map(str, arguments)], check=True)


def instructions(text: str) -> Iterator[tuple[str, str]]:
    lines = "".join(line for line in text.splitlines(keepends=True) if not line.lstrip().startswith("#"))
    for line in filter(None, lines.replace("\\\n", "").splitlines()):
        name, _, rest = line.partition(" ")
        yield name, rest


def ignore_pattern(line: str) -> str:
    """A line of .dockerignore as a regular expression. It must be a plain path, or one after `**/`."""
    path = line.removeprefix("**/")
    if not re.fullmatch(r"[\w./-]+", path) or {"", ".", ".."} & set(path.split("/")):
        sys.exit(f"This pattern cannot be followed: {line}")
    return ("" if path == line else "(.*/)?") + re.escape(path)


def copy_context(checkout: Path, context: Path) -> None:
    """Copies what the classic builder is sent. It reads no ignore file but the one at the top of the checkout."""
    file = checkout / ".dockerignore"
    lines = file.read_text().splitlines() if file.exists() else []
    patterns = [ignore_pattern(line.strip()) for line in lines if line.strip() and not line.startswith("#")]

    def ignored(folder: str, names: list[str]) -> list[str]:
        paths = (Path(folder, name).relative_to(checkout) for name in names)
        return [path.name for path in paths if any(re.fullmatch(pattern, str(path)) for pattern in patterns)]

    shutil.copytree(checkout, context, symlinks=True, ignore=ignored)


@dataclass
class Stage:
    root: Path
    folder: PurePosixPath = PurePosixPath("/")
    user: str = "0:0"
    commands: dict[str, list[str]] = field(default_factory=dict)  # ENTRYPOINT, CMD and HEALTHCHECK.

    def outside(self, path: str) -> Path:
        return self.root / (self.folder / path).relative_to("/")

    def run(self, *command: str, offline: bool = False) -> None:
        roots("enter", *["--offline"] * offline, "--user", self.user, self.root, self.folder, *command)

    def copy(self, origin: Path, sources: list[str], destination: str) -> None:
        target = self.outside(destination)
        for source in (origin / name.lstrip("/") for name in sources):
            if source.is_dir():
                shutil.copytree(source, target, symlinks=True, dirs_exist_ok=True)
            else:
                (target if destination.endswith("/") else target.parent).mkdir(parents=True, exist_ok=True)
                shutil.copy2(source, target)


def build(work: Path) -> Stage:
    context = work / "context"
    roots("remove", context)
    copy_context(work / "checkout", context)
    stages: dict[str, Stage] = {}
    for name, rest in instructions((context / "docker/Dockerfile").read_text()):
        print(name, rest, flush=True)
        match name, rest.split():
            case "FROM", [image, *alias] if image == BASE_IMAGE:
                label = alias[-1] if alias else "final"
                stage = stages[label] = Stage(work / f"image-{label}")
                roots("copy", work / "base", stage.root)
            case "WORKDIR", [folder]:
                stage.folder /= folder
                stage.outside(".").mkdir(parents=True, exist_ok=True)
            case "COPY", [option, *sources, destination] if option.startswith("--from="):
                stage.copy(stages[option.removeprefix("--from=")].root, sources, destination)
            case "COPY", [*sources, destination]:
                stage.copy(context, sources, destination)
            case "RUN", _:
                stage.run("/bin/sh", "-c", rest)
            case "USER", [user]:
                stage.user = user
            case "ENTRYPOINT" | "CMD" | "HEALTHCHECK", _:
                stage.commands[name] = json.loads(rest[rest.index("["):])
            case "EXPOSE" | "VOLUME", _:
                pass  # They only tell an engine what to connect.
            case _:
                sys.exit(f"This cannot be followed: {name} {rest}")
    return stage


def main(work: str, *command: str) -> None:
    image = build(Path(work))
    start = image.commands["ENTRYPOINT"] + image.commands["CMD"]
    image.run(*command, shlex.join(image.commands["HEALTHCHECK"]), *start, offline=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
