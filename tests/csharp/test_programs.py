"""Programs as users write them: for the last release, beside Godot's names, and from the manual."""
import json
import re
import shutil
import subprocess

import pytest

from programs import ROOT, TIMEOUT
from stages import character, cut
from toolchains import RUNTIME, DotNet

HERE = ROOT / "tests/csharp"
MANUAL = (ROOT / "docs/unity.md").read_text()
EXAMPLES = re.findall("```csharp\n(.*?)```", MANUAL, re.S)
PUBLIC_TYPES = sorted(name for source in RUNTIME for name in re.findall(
    r"^  public (?:\w+ )*(?:class|struct|enum|interface) (\w+)", source.read_text(), re.M))


def output_of(toolchain, stage, name, *references):
    toolchain.build(name, [HERE / f"users/{name}.cs"], "Mocapd", *references, is_program=True)
    server = stage.serve(character(cut("east"), autoplay=False))
    return subprocess.run([*toolchain.command(name), str(server.control[1]), str(server.stream[1])], check=True,
                          stdout=subprocess.PIPE, encoding="utf-8", timeout=TIMEOUT).stdout.splitlines()


@pytest.fixture(scope="module")
def godot(toolchain):
    toolchain.build("GodotSharp", [HERE / "Godot.cs"])
    return "GodotSharp"


@pytest.fixture
def dotnet(toolchain):
    if not isinstance(toolchain, DotNet):
        pytest.skip("it is for --dotnet")
    return toolchain


def test_a_program_for_the_last_release_does_what_it_did(toolchain, stage):
    assert output_of(toolchain, stage, "Released", "Mocapd.Unity", "UnityEngine") == [
        '{"list":[1,2,3,4,0.5,true,"six",null],"later":{}} Mocapd.Json 2 True True',
        "1 2 3 4 True six",
        "the JSON value is not a string",
        "ada", "ada", "ada",
        'out_of_range -32602 time "out_of_range"',
        "None Paused 2 True 500",
        "True 0 True"]


def test_a_program_for_godot_needs_only_the_new_name(toolchain, stage, godot):
    assert output_of(toolchain, stage, "InGodot", godot) == [
        '"Godot\'s"',
        '{"list":[1,2,3,4,0.5,true,"six",null],"later":{"set":null}} True True True True',
        "1 2 3 4 True six",
        "the JSON value is not a whole number",
        "0.25",
        '{"by":"ada"}',
        "out_of_range"]


def test_the_manuals_examples_compile(toolchain, godot, tmp_path):
    assert EXAMPLES
    for number, example in enumerate(EXAMPLES):
        (tmp_path / f"Example{number}.cs").write_text(example)
    toolchain.build("Examples", tmp_path.glob("*.cs"), "Mocapd", "Mocapd.Unity", "UnityEngine", godot)


def test_no_name_clashes_with_the_implicit_usings_of_dotnet(dotnet, tmp_path):
    assert {"Json", "MocapdJson", "Frame", "Axes"} < set(PUBLIC_TYPES)
    namespaces = ["System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Net.Http",
                  "System.Threading", "System.Threading.Tasks", "Mocapd"]
    usings = "".join(f"using {namespace};\n" for namespace in namespaces)
    types = ", ".join(f"typeof({name})" for name in PUBLIC_TYPES)
    (tmp_path / "Names.cs").write_text(f"{usings}public class Names {{ public object[] All = {{ {types} }}; }}")
    dotnet.build("Names", [tmp_path / "Names.cs"], "Mocapd")


@pytest.mark.skipif(not shutil.which("godot4"), reason="godot4 is absent: run tests/engines/install godot4")
def test_only_the_old_name_clashes_with_any_of_godots(dotnet, tmp_path):
    subprocess.run(["godot4", "--headless", "--dump-extension-api"], cwd=tmp_path, check=True, timeout=TIMEOUT)
    api = json.loads((tmp_path / "extension_api.json").read_text())
    names = {entry["name"].lower() for kind in ("classes", "builtin_classes", "global_enums") for entry in api[kind]}
    # C# has other capitals than the engine, as in Json for JSON.
    assert [name for name in PUBLIC_TYPES if name.lower() in names] == ["Json"]


def test_a_new_project_takes_the_client_as_the_manual_says(dotnet, stage):
    watch, = (example for example in EXAMPLES if "class Watch" in example)
    port = stage.serve(character(cut("east"), autoplay=False)).stream[1]
    create, add_reference = re.findall(r"^    dotnet (.*)", MANUAL, re.M)
    dotnet.sdk(*create.split(), "--no-update-check")
    dotnet.sdk(*add_reference.split())
    (dotnet.folder / "Watch/Program.cs").write_text(watch.replace("Subscription {", f"Subscription {{ Port = {port},"))
    dotnet.build_project("Watch", "--output", "Watch/bin")
    with subprocess.Popen(dotnet.command("Watch/bin/Watch"), stdout=subprocess.PIPE, encoding="utf-8") as program:
        line = program.stdout.readline()
        program.kill()
    assert line.endswith(": (5.0000, 1.0000, 7.0000)\n")
