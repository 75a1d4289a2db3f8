"""The Khronos validator finds no error in what mocapd writes.

With MOCAPD_PEERS_CORPUS=1 in the environment, every file of the corpus is converted and validated too.
"""
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import gtf
from control_client import step
from figures import (FACES, TETRAHEDRON, add_face, add_skinned_mesh, avatar, bending, gltf_tube, gtf_knot, gtf_prop,
                     gtf_scene, morphing_tube, turn)
from gltf import Gltf
from gltf_builder import Builder
from packed import PACKED
from pictures import SWATCH, bmp, png
from programs import ROOT, TIMEOUT, run
from skeletons import ODD, PEOPLE
from stages import character, cut
from vrm_figures import body, vrm, vrma
from web_client import fetch
from workshop import ASSIMP, BOXING, CORPUS, JUMPS, VICK, needs_corpus, short_name

ERROR = 0


@pytest.fixture(scope="session")
def errors_in(tmp_path_factory):
    folder = shutil.copytree(Path(__file__).with_name("validator"), tmp_path_factory.mktemp("npm") / "validator")
    subprocess.run(["npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit"], cwd=folder, check=True,
                   timeout=600)

    def validate(path):
        messages = json.loads(subprocess.check_output(["node", folder / "validate.cjs", path], timeout=TIMEOUT))
        return [message for message in messages if message["severity"] == ERROR][:5]
    return validate


def test_the_validator_can_find_an_error(mocapd, errors_in):
    model = gltf_tube().keys("Middle", "rotation", [0], [[0, 0, 0, 2]])
    assert "NON_NORMALIZED" in str(errors_in(mocapd.file("bad.glb", model.glb())))


def test_the_fuzzers_seeds(errors_in):
    assert [errors_in(path) for path in (ROOT / "tests/fuzz/seeds/gltf").iterdir()] == [[]] * 8


@pytest.mark.parametrize("name", PEOPLE | ODD)
def test_generated_clips(mocapd, errors_in, name):
    assert errors_in(mocapd.convert(mocapd.file(name, (PEOPLE | ODD)[name]), "out.glb")) == []


@pytest.mark.parametrize("options", [(), ("--rest-pose",), ("--units", "mm", "--up", "z"), ("--rate", 1000, "--out", 1),
                                     ("--in", 3, "--out", 3.001)], ids=str)
def test_options(mocapd, errors_in, options):
    assert errors_in(mocapd.convert(JUMPS, "out.glb", *options)) == []


def odd_gtf_meshes():
    loose, flat, empty, unnamed = gtf_knot(3), gtf_prop(texture=0), gtf_knot(1), gtf_prop(texture=0)
    loose.weights = [[], [(0, 0.2), (0, 0.3), (1, 0)], [(1, 2), (2, 1)], [(2, 0)]]
    loose.poses[..., 3:] *= 1.005
    flat.vertices = np.zeros((4, 3))
    empty.indices = empty.indices[:0]
    unnamed.textures = [b"gr\xfcn.bmp"]
    return {"loose_weights": [loose], "flat": [flat], "no_triangles": [empty], "one_is_empty": [gtf_knot(2), empty],
            "latin_1": [unnamed], "64_weights": [gtf_knot(64)], "scene": gtf_scene()}


@pytest.mark.parametrize("name, layout", [*((name, "skinned") for name in odd_gtf_meshes()),
                                          ("scene", "textured"), ("scene", "bare")])
def test_gtf_models(mocapd, errors_in, name, layout):
    for texture in ("skin.bmp", os.fsdecode(b"gr\xfcn.bmp")):
        mocapd.file(texture, bmp(SWATCH))
    path = mocapd.file("model.gtf", gtf.write(odd_gtf_meshes()[name], layout))
    assert errors_in(mocapd.convert(path, "out.glb")) == []


def odd_gltf_models():
    no_uvs, two_skins = gltf_tube(), gltf_tube()
    del no_uvs.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"]
    add_skinned_mesh(two_skins, TETRAHEDRON, FACES, [[0, 0, 0, 0]] * 4, [[0.5, 0.5, 0, 0]] * 4)
    two_skins.json["nodes"][-1]["skin"] = two_skins.skin(["Tip"])
    return {"avatar": avatar(), "tube": bending(gltf_tube()), "no_uvs": no_uvs, "two_skins": two_skins,
            "byte_weights": gltf_tube(rings=6, kind="u1", normalized=True),
            "mirrored": bending(gltf_tube(rest={"Stand": {"scale": [-1, 2, 3], "rotation": turn("x", 20)}})),
            "no_texture": gltf_tube(image={"uri": "absent.png"}), "broken_texture": gltf_tube(image={"uri": "cut.png"})}


@pytest.mark.parametrize("name", odd_gltf_models())
def test_gltf_models(mocapd, errors_in, name):
    mocapd.file("cut.png", png(SWATCH)[:20])
    assert errors_in(mocapd.convert(mocapd.file("model.glb", odd_gltf_models()[name].glb()), "out.glb")) == []


def models_with_curves():
    painted = morphing_tube(sparse=True)
    painted.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = painted.accessor(np.full((16, 3), 0.5))
    painted.json["meshes"][0]["weights"] = [0.5, 0, 1]
    painted.json["materials"][0] |= {"alphaMode": "MASK", "alphaCutoff": 0.1}
    painted.json["textures"][0]["sampler"] = painted.add("samplers", wrapS=33071, magFilter=9728)
    return {"painted": painted, "two_meshes": add_face(morphing_tube(), {"jawOpen": [0, 1]}, [0, 0.4], "Top"),
            "face": add_face(Builder(), {"jawOpen": [0, 1]}, [0, 1]), "vrm_0": vrm(body(), version=0),
            "vrma": vrma(body(), [0, 0.1]), "draco": Builder.read(PACKED / "draco.glb"),
            "meshopt": Builder.read(PACKED / "meshopt_filters.glb")}


@pytest.mark.parametrize("name", models_with_curves())
def test_models_with_curves(mocapd, errors_in, name):
    assert errors_in(mocapd.convert(mocapd.file("model.glb", models_with_curves()[name].glb()), "out.glb")) == []


@pytest.mark.parametrize("options", [(), ("--rest-pose",), ("--units", "mm", "--up", "z")], ids=str)
def test_a_rendering_with_expressions(mocapd, errors_in, options):
    mocapd.file("clips/avatar.vrm", vrm(body(), seed=2).glb())
    mocapd.file("clips/dance.vrma", vrma(body(), [0, 0.5, 1]).glb())
    assert errors_in(mocapd.render("show.glb", character(cut("dance"), rig="avatar"), options=options)) == []


@pytest.mark.parametrize("path", [BOXING, ASSIMP / "glTF2/simple_skin/simple_skin.gltf",
                                  *(pytest.param(path, marks=needs_corpus) for path in VICK.values()),
                                  *(CORPUS if os.environ.get("MOCAPD_PEERS_CORPUS") else [])], ids=short_name)
def test_real_files(mocapd, errors_in, path):
    assert errors_in(mocapd.convert(path, "out.glb")) == []


@pytest.mark.parametrize("rig", ["avatar", JUMPS.stem])
def test_renderings_and_downloads(stage, mocapd, errors_in, rig):
    mocapd.file("clips/avatar.glb", avatar().glb())
    ada = character(cut(JUMPS.stem, 1, 3), {"clip": BOXING.stem, "out": 2}, rig=rig)
    folders = ["clips", str(JUMPS.parent)]
    assert errors_in(mocapd.render("show.glb", ada, folders)) == []
    stage.serve(ada, library={"folders": folders})
    for query in ("model?character=ada", f"model?clip={rig}", "render?character=ada&format=glb"):
        assert errors_in(mocapd.file("download.glb", fetch(stage.server.web, f"/api/{query}").body)) == []


def test_every_character_in_one_file_moves_as_in_a_file_of_its_own(stage, errors_in):
    (stage.folder / "clips/face.glb").write_bytes(morphing_tube().glb())
    cues = [{"name": "on", "at": 0.5, "calls": [step("transport.cut", character="ada", clip="east")]}]
    path = stage.write(character(cut("north")), character(cut("face"), name="bo", place={"x": 2}), show={"cues": cues})
    run("mocapd", "render", "--config", path, "--all", stage.folder / "all.glb")
    run("mocapd", "render", "--config", path, "--all", "--format", "glb", stage.folder / "each")
    assert errors_in(stage.folder / "all.glb") == []
    whole = Gltf.read(stage.folder / "all.glb")
    for skin, name in zip(whole.json["skins"], ["ada", "bo"], strict=True):
        alone = Gltf.read(stage.folder / f"each/{name}.glb")
        assert whole.json["nodes"][skin["joints"][-1] + 1]["name"] == name
        assert np.array_equal(whole.times, alone.times) and len(alone.times) > 60
        assert np.array_equal(whole.worlds(whole.times)[:, skin["joints"]], alone.worlds(alone.times)[:, alone.joints])
    (ada_skin, ada), (bo_skin, bo) = [(n["skin"], whole.json["meshes"][n["mesh"]]) for n in whole.nodes if "skin" in n]
    assert (ada_skin, ada["name"]) == (0, "Mannequin")
    assert (bo_skin, bo["extras"]["targetNames"]) == (1, ["smile", "blinkLeft", "blinkRight"])
