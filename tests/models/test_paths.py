"""Textures and buffers come from the model's folder only."""
import os

import pytest

import gtf
from figures import gltf_tube, gtf_tube
from pictures import SWATCH, png

PICTURE = png(SWATCH)
WAYS_OUT = ["../far", "sub/../../far", "..\\far", "link", "linked/far", "../in2/far", "%2e%2e/far", "..%2ffar",
            "{folder}/far", "file://{folder}/far"]


def leave_outside(mocapd, content):
    """Puts files beside the folder `in`, and links to them inside it."""
    mocapd.file("in2/far", content)
    (mocapd.folder / "in/sub").mkdir(parents=True)
    (mocapd.folder / "in/link").symlink_to(mocapd.file("far", content))
    (mocapd.folder / "in/linked").symlink_to(mocapd.folder)


def with_texture(mocapd, suffix, name):
    content = (gtf.write([gtf_tube(texture=name.encode())]) if suffix == "gtf"
               else gltf_tube(image={"uri": name}).gltf())
    model = mocapd.export(mocapd.file(f"in/model.{suffix}", content))
    return model.texture(model.primitives[0])


@pytest.mark.parametrize("suffix, name", [*(("gltf", name) for name in WAYS_OUT),
                                          *(("gtf", name) for name in WAYS_OUT if "{" not in name)])
def test_a_texture_outside_is_missing(mocapd, suffix, name):
    leave_outside(mocapd, PICTURE)
    assert with_texture(mocapd, suffix, name.format(folder=mocapd.folder)) is None
    assert "texture" in mocapd.log.replace(str(mocapd.folder), "")


@pytest.mark.parametrize("name", WAYS_OUT)
def test_a_buffer_outside_is_an_error(mocapd, name):
    model = gltf_tube()
    leave_outside(mocapd, model.buffer)
    assert "folder" in mocapd.refusal(mocapd.file("in/model.gltf", model.gltf(name.format(folder=mocapd.folder))))


@pytest.mark.parametrize("suffix", ["gtf", "gltf"])
class TestTextures:
    @pytest.mark.parametrize("name, place", [("skin.png", "skin.png"), ("maps/skin.png", "maps/skin.png"),
                                             ("SKIN.PNG", "Skin.png"), ("C:\\maps\\skin.png", "skin.png"),
                                             ("../skin.png", "skin.png"), ("a" * 21 + ".png",) * 2])
    def test_found_inside(self, mocapd, suffix, name, place):
        mocapd.file(f"in/{place}", PICTURE)
        assert with_texture(mocapd, suffix, name) == PICTURE

    @pytest.mark.parametrize("make", [lambda path: None, os.mkdir, os.mkfifo, lambda path: path.write_text("words"),
                                      lambda path: path.write_bytes(b""), lambda path: path.symlink_to(path)],
                             ids=["absent", "folder", "pipe", "text", "empty", "loop"])
    def test_one_that_cannot_be_used_is_a_warning(self, mocapd, suffix, make):
        (mocapd.folder / "in").mkdir()
        make(mocapd.folder / "in/skin.png")
        assert with_texture(mocapd, suffix, "skin.png") is None
        assert any("warning" in line and "skin.png" in line for line in mocapd.log.splitlines())
