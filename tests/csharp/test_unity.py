"""The Unity components, on a stand-in for the engine, and the package's layout."""
import json
import re

import clips
import models
from figure_checks import PoseChecks, SceneChecks
from fit_checks import FitChecks
from programs import run
from stages import character, cut
from toolchains import PACKAGE


class TestPoses(PoseChecks):
    def test_a_humanoid_animator_is_enough_for_a_model_with_meaningless_names(self, engine, clip, rig):
        model, aliases = self.nameless_character()
        roles = {side + role: aliases[f"{bone}_{side[0].lower()}"] for side in ("Left", "Right")
                 for role, bone in models.GAME_LIMBS.items()}
        self.assert_limbs_follow(engine, clip, rig, engine.figure(clip.address, model, roles=roles))


class TestFits(FitChecks):
    pass


class TestScenes(SceneChecks):
    pass


def test_the_mannequin_has_the_packages_material_unless_it_is_given_another(engine, stage, tmp_path):
    choice = tmp_path / "material"
    choice.write_text("")
    resources = [path.stem for path in PACKAGE.glob("**/Resources/*.mat")]
    stage.add_clip("snake.bvh", clips.snake(2))
    probe = engine.figure(stage.serve(character(cut("east"))).stream, character="ada", resources=resources,
                          material_file=str(choice))
    assert probe.until_tick(0)["materials"] == ["MocapdMannequin"] * 3

    choice.write_text("Gold")
    probe.until(lambda line: line["materials"] == ["Gold"] * 3)
    stage.control.call("character.remove", character="ada")
    stage.control.call("character.create", character="ada", playlist={"items": [cut("snake")]})
    assert probe.until(lambda line: len(line["names"]) == 2)["materials"] == ["Gold"] * 2

    choice.write_text("")
    probe.until(lambda line: line["materials"] == ["MocapdMannequin"] * 2)


def guid_in(path):
    return re.search(r"\bguid: ([0-9a-f]{32})\b", path.read_text())[1]


def test_the_mannequins_material_has_the_packages_shader_which_is_tied_to_no_pipeline():
    material = PACKAGE / "Unity/Resources/MocapdMannequin.mat"
    meta, = (meta for meta in PACKAGE.rglob("*.shader.meta") if guid_in(meta) == guid_in(material))
    assert not re.search(r'"(LightMode|RenderPipeline)"|#pragma surface|Packages/', meta.with_suffix("").read_text())


def is_imported(path):
    return not any(part.startswith(".") or part.endswith("~") for part in path.relative_to(PACKAGE).parts)


def test_every_asset_has_a_meta_file_since_unity_ignores_any_other_in_a_fetched_package():
    assets = {path for path in PACKAGE.rglob("*") if path.suffix != ".meta" and is_imported(path)}
    metas = list(PACKAGE.rglob("*.meta"))
    assert {meta.with_suffix("") for meta in metas} == assets
    assert len(set(map(guid_in, metas))) == len(assets)


def test_the_package_and_the_project_have_the_servers_version():
    version = json.loads((PACKAGE / "package.json").read_text())["version"]
    assert version in run("mocapd", "--version").stdout.split()
    assert f"<Version>{version}</Version>" in (PACKAGE / "DotNet~/Mocapd.csproj").read_text()
