"""The Unity components, on a stand-in for the engine, and the package's layout."""
import json
import re
import subprocess

import models
from figure_checks import PoseChecks, SceneChecks
from programs import ROOT, run

PACKAGE = ROOT / "client/csharp"


class TestPoses(PoseChecks):
    def test_a_humanoid_animator_is_enough_for_a_model_with_meaningless_names(self, engine, clip, rig):
        model, aliases = self.nameless_character()
        roles = {side + role: aliases[f"{bone}_{side[0].lower()}"] for side in ("Left", "Right")
                 for role, bone in models.GAME_LIMBS.items()}
        self.assert_limbs_follow(engine, clip, rig, engine.figure(clip.address, model, roles=roles))


class TestScenes(SceneChecks):
    pass


def test_every_asset_has_a_meta_file_since_unity_ignores_any_other_in_a_fetched_package():
    assets = {path for path in PACKAGE.rglob("*") if path.suffix != ".meta"}
    metas = list(PACKAGE.rglob("*.meta"))
    assert {meta.with_suffix("") for meta in metas} == assets
    assert len({re.search("^guid: ([0-9a-f]{32})$", meta.read_text(), re.M)[1] for meta in metas}) == len(assets)


def test_the_package_has_the_servers_version():
    assert json.loads((PACKAGE / "package.json").read_text())["version"] in run("mocapd", "--version").stdout.split()


def test_the_manuals_examples_compile(assemblies, tmp_path):
    examples = re.findall("```csharp\n(.*?)```", (ROOT / "docs/unity.md").read_text(), re.S)
    assert examples
    for example in examples:
        (tmp_path / "Example.cs").write_text(example)
        subprocess.run(["mcs", "-warnaserror", "-target:library", f"-lib:{assemblies}", "Example.cs",
                        "-reference:Mocapd.dll,Mocapd.Unity.dll,UnityEngine.dll"], cwd=tmp_path, check=True)
