"""Writes the fuzzers' GTF and glTF seeds: PYTHONPATH=../e2e python3 write_seeds.py"""
import gtf
from figures import bending, gltf_tube, gtf_prop, gtf_tube, morphing_tube, turn
from packed import PACKED
from programs import ROOT
from vrm_figures import OPTIONAL, body, vrm, vrma

stepping = gltf_tube(rings=2, rest={"Stand": {"rotation": turn("x", 180), "scale": [2, 2, 2]}})
stepping.keys("Base", "translation", [0, 0.1], [[0, 0, 0], [1, 0, 0]], "STEP", sparse=True)
stepping.animation(name="Wave")
stepping.keys("Top", "rotation", [0, 0.1], turn("z", [0, 0, 0, 20, 40, 20]), "CUBICSPLINE", kind="<i2", normalized=True)

least = body(without=OPTIONAL)

for name, content in {"gtf/skinned.gtf": gtf.write([gtf_tube(rings=2, frames=2), gtf_prop()]),
                      "gtf/textured.gtf": gtf.write([gtf_prop(texture=0)], "textured"),
                      "gltf/linear.glb": bending(gltf_tube(rings=2), [0, 0.1]).glb(),
                      "gltf/two_animations.gltf": stepping.gltf(),
                      "gltf/morph_targets.glb": morphing_tube(rings=2, sparse=True).glb(),
                      "gltf/meshopt.glb": (PACKED / "meshopt_filters.glb").read_bytes(),
                      "gltf/draco.glb": (PACKED / "draco.glb").read_bytes(),
                      "gltf/version_0.vrm": vrm(least, version=0).glb(),
                      "gltf/version_1.vrm": vrm(least).glb(),
                      "gltf/animation.vrma": vrma(least, [0, 0.1], moving=["hips", "head"]).glb()}.items():
    path = ROOT / "tests/fuzz/seeds" / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
