"""Writes the fuzzers' GTF and glTF seeds: PYTHONPATH=../e2e python3 write_seeds.py"""
import gtf
from figures import bending, gltf_tube, gtf_prop, gtf_tube, turn
from programs import ROOT

stepping = gltf_tube(rings=2, rest={"Stand": {"rotation": turn("x", 180), "scale": [2, 2, 2]}})
stepping.keys("Base", "translation", [0, 0.1], [[0, 0, 0], [1, 0, 0]], "STEP", sparse=True)
stepping.animation(name="Wave")
stepping.keys("Top", "rotation", [0, 0.1], turn("z", [0, 0, 0, 20, 40, 20]), "CUBICSPLINE", kind="<i2", normalized=True)

for name, content in {"gtf/skinned.gtf": gtf.write([gtf_tube(rings=2, frames=2), gtf_prop()]),
                      "gtf/textured.gtf": gtf.write([gtf_prop(texture=0)], "textured"),
                      "gltf/linear.glb": bending(gltf_tube(rings=2), [0, 0.1]).glb(),
                      "gltf/two_animations.gltf": stepping.gltf()}.items():
    path = ROOT / "tests/fuzz/seeds" / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
