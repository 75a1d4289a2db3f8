"""An artist's armature in Blender, and the server that drives it."""
import shutil

import numpy as np
from scipy.spatial.transform import Rotation

import figures
import poses
from programs import ROOT
from remote import TO_BLENDER, in_blender_axes
from stages import character, cut

CAPTURE = ROOT / "config/clips/01_01.bvh"
LIBRARY = {"folders": ["clips"]}
# Everything of the artist's that the add-on could change.
STATE = """(
    [[bone.name, bone.use_connect, rows(bone.matrix_local), list(bone.keys())] for bone in hero().data.bones],
    [[bone.rotation_mode, list(bone.keys()), *bone.location, *bone.rotation_quaternion, *bone.rotation_euler,
      *bone.rotation_axis_angle, *bone.scale] for bone in hero().pose.bones],
    [[list(keys.keys()), [block.value for block in keys.key_blocks]] for keys in bpy.data.shape_keys],
    rows(hero().matrix_basis), list(hero().keys()))"""


def load(blender, stage, model=None, **options):
    """Imports a generated glTF model as the avatar of ada, and puts it in the library as `hero`."""
    path = stage.folder / "clips/hero.glb"
    path.write_bytes((model or figures.avatar(arm_drop=40)).glb())
    blender.run(f"import_avatar({str(path)!r}, **{options!r}); pick()")


def edit_bones(blender, statements):
    """Runs them in Edit Mode, where `edited` is the hero's bones."""
    blender.run("bpy.context.view_layer.objects.active = hero(); bpy.ops.object.mode_set(mode='EDIT')\n"
                f"edited = hero().data.edit_bones\n{statements}\n"
                "edited = bone = None; bpy.ops.object.mode_set(mode='OBJECT')")


def connect(blender, stage, clip="01_01", library=LIBRARY, **fields):
    """Serves ada, who stands still unless `fields` say otherwise. Returns an independent client."""
    shutil.copy(CAPTURE, stage.folder / "clips")
    blender.connect(stage.serve(character(cut(clip), **{"autoplay": False} | fields), library=library).stream)
    return stage.watch("World", ["ada"])


def matrices(blender):
    """Of the hero's bones, in the world."""
    return {name: np.array(matrix) for name, matrix in blender.get("world_matrices()").items()}


def heads(blender):
    return {name: matrix[:3, 3] for name, matrix in matrices(blender).items()}


def turn_between(before, after):
    """The rotation from one of a bone's matrices to another."""
    return Rotation.from_matrix(after[:3, :3] @ np.linalg.inv(before[:3, :3]))


def joints_in(frame):
    """Each joint's position and rotation by name, in Blender's axes."""
    positions, rotations = poses.world_pose(frame)
    rotations = Rotation.from_matrix(TO_BLENDER @ rotations @ TO_BLENDER.T)
    return dict(zip(poses.names_of(frame.description), zip(in_blender_axes(positions), rotations)))


def until_on_joints(blender, frame, scale=1):
    """Waits until there is a bone within a millimetre of each joint."""
    joints = {name: scale * position for name, (position, _) in joints_in(frame).items()}
    return blender.until_heads("hero", list(joints), list(joints.values()))


def until_tick(blender, frame):
    """Waits until the add-on has shown a frame that is no older than this one."""
    blender.run("note_ticks()")
    blender.until(lambda: blender.get("ticks[-1:]") >= [frame.tick], f"tick {frame.tick}")


def assert_turned_as_joints(rest, posed, frame):
    """The rig rests with no rotations, so a joint's rotation is what turns its skin."""
    for name, (_, rotation) in joints_in(frame).items():
        assert (turn_between(rest[name], posed[name]) * rotation.inv()).magnitude() < 1e-3, name


def assert_limbs_point_as_joints(blender, frame):
    """Thighs, shins, upper arms and forearms, to a tenth of a degree."""
    until_tick(blender, frame)
    links, bones = blender.get("links()"), heads(blender)
    joints = dict(zip((bone.decode() for bone in frame.description.humanoid), joints_in(frame).values()))
    for side in ("Left", "Right"):
        for limb in (["UpperArm", "LowerArm", "Hand"], ["UpperLeg", "LowerLeg", "Foot"]):
            ours = np.diff([bones[links[side + bone]] for bone in limb], axis=0)
            theirs = np.diff([joints[side + bone][0] for bone in limb], axis=0)
            poses.assert_near(*(spans / np.linalg.norm(spans, axis=1, keepdims=True) for spans in (ours, theirs)),
                              np.radians(0.1))
