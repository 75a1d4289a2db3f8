"""The scripts themselves. Every other test also runs them with warnings as errors."""
from projects import SOURCE

SCRIPTS = sorted(path.relative_to(SOURCE) for path in SOURCE.rglob("*.gd"))


def test_every_script_compiles_with_no_warning(engine):
    lines = engine.run("Compile", [f"res://{path}" for path in SCRIPTS])
    assert [line["is_valid"] for line in lines] == [True] * len(SCRIPTS)


def test_a_warning_in_the_add_on_would_be_noticed(engine):
    engine.expected_errors = "untyped.gd|has no static type"
    script = engine.project / "addons/mocapd/untyped.gd"
    script.write_text("extends RefCounted\nvar count = 1\n")
    line, = engine.run("Compile", ["res://addons/mocapd/untyped.gd"])
    script.unlink()
    assert not line["is_valid"]


def test_every_script_has_its_uid_and_short_lines():
    assert [path for path in SCRIPTS if not (SOURCE / f"{path}.uid").exists()] == []
    assert [line for path in SCRIPTS for line in (SOURCE / path).read_text().splitlines()
            if len(line.expandtabs(4)) > 120] == []
