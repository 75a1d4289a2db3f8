"""Adds the cases that are missing, or those of them that are named. It never replaces one."""
import json
import re
import sys
import tempfile
from pathlib import Path

import plain
import wire
from composed import COMPOSED, malformed
from scenes import SCENES


def overlaid(said, expected):
    """What is expected, with what the run chose for itself filled in."""
    if isinstance(expected, dict):
        return {key: said[key] for key in ("type", "run_id") if key in said} | said | {
            key: overlaid(said.get(key), value) for key, value in expected.items()}
    if isinstance(expected, list) and said:
        return [overlaid(*pair) for pair in zip(said, expected)]
    return expected


def save(path, data, document):
    text = json.dumps(json.loads(json.dumps(document), parse_float=lambda number: round(float(number), 7)),
                      ensure_ascii=False, indent=1)
    text = re.sub(r"\[[^][{}]*\]", lambda row: "[" + " ".join(row[0][1:-1].split()) + "]", text)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    path.with_suffix(".json").write_text(text + "\n", "utf-8")
    print(path.relative_to(plain.HERE))


def save_valid(path, about, tolerance, messages, expected):
    said = plain.read(messages)
    faults = plain.differences(said, plain.on_the_wire(expected), tolerance)
    assert not faults, "\n".join([path.stem, *faults])
    save(path, b"".join(messages), {"about": about, "tolerance": tolerance, "messages": overlaid(said, expected)})


def main(names):
    def missing(folder, cases):
        paths = {name: plain.HERE / folder / f"{name}.bin" for name in cases if not names or name in names}
        return [(path, cases[name]) for name, path in paths.items() if not path.exists()]

    with tempfile.TemporaryDirectory() as scratch:
        wire.generate(scratch)
        for path, (layer, about, good, bad) in missing("malformed", malformed()):
            save(path, b"".join(good) + bad, {"about": about, "layer": layer, "good_messages": len(good)})
        for path, (about, compose) in missing("valid", COMPOSED):
            save_valid(path, about, 2e-4, *compose())
        for path, scene in missing("valid", SCENES):
            save_valid(path, scene.about, scene.tolerance, *scene.record(Path(tempfile.mkdtemp(dir=scratch))))


if __name__ == "__main__":
    main(sys.argv[1:])
