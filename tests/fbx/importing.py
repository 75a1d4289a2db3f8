"""Gives generated scenes to mocapd, and bytes to mocapd-import alone."""
import subprocess

from programs import BIN, TIMEOUT, assert_no_sanitizer_report
from workshop import ASSIMP, SHARED, Workshop

IMPORTER = BIN / "mocapd-import"
BINARY = ASSIMP / "FBX/huesitos.fbx"  # A skinned and animated figure from Blender.
FBX_CORPUS = SHARED / "corpus/fbx"
BAKED = [FBX_CORPUS / f"{name}.fbx" for name in ("mixamo_capoeira", "kenney_character", "barbarian", "cmu_85_04")]


def imported(data, megabytes=2048):
    result = subprocess.run([IMPORTER, "fbx", str(TIMEOUT), str(megabytes)], input=data, capture_output=True)
    assert_no_sanitizer_report(result.stderr.decode())
    return result


class FbxWorkshop(Workshop):
    def save(self, scene, name="scene.fbx"):
        return self.file(name, scene.text())

    def paths(self, scene, *options):
        return self.positions(self.save(scene), *options)

    def facts(self, scene, *options):
        return self.info(self.save(scene), *options)

    def model(self, scene):
        return self.export(self.save(scene))
