"""What a client must do with recorded bytes and names, in any engine. The C# and the Godot tests both inherit these."""
import base64
import functools
import json
import random

import numpy as np
import pytest

import models
import plain
import wire
from poses import assert_near
from programs import ROOT, run

VALID = plain.load("valid")
CORPUS = sorted((ROOT.parent / "shared/corpus").glob("*/*.bvh"))
TEMPLATE = dict(zip(("Welcome", "Description", "Frame"), VALID["local"][1]["messages"]))


def as_text(messages):
    return [base64.b64encode(message).decode() for message in messages]


def comparable(value, key="", unread=None):
    """An expected value as the probes print it: with enums as numbers, and without what the client does not keep."""
    if isinstance(value, dict):
        left_out = {"quaternions", *unread.get(value.get("type"), ())}  # `world_rotations` follow from the former.
        return {name: comparable(field, name, unread) for name, field in value.items() if name not in left_out}
    if isinstance(value, list):
        return [comparable(item, key, unread) for item in value]
    return wire.enum_value(plain.ENUMS[key], value) if key in plain.ENUMS and isinstance(value, str) else value


class RecordingChecks:
    def test_every_valid_recording_says_what_it_should(self, engine):
        results = engine.run("Decode", [as_text(plain.split(data)) for data, _ in VALID.values()])
        assert len(results) == len(VALID) > 0
        for (name, (_, case)), result in zip(VALID.items(), results):
            assert not result["error"], name
            expected = comparable(list(map(plain.with_show_time, case["messages"])), unread=engine.unread)
            farthest = max(np.abs(message.get("world_positions", 0)).max() for message in case["messages"])
            tolerance = case["tolerance"] + np.spacing(engine.coordinate(farthest))
            assert plain.differences(result["messages"], expected, tolerance, name) == []

    def test_damaged_messages_are_read_or_refused_and_never_crash(self, engine):
        chance, recordings = random.Random(8), []
        for _ in range(1500):
            messages = plain.split(VALID[chance.choice(sorted(VALID))][0])[:3]
            victim = chance.randrange(len(messages))
            damaged = bytearray(messages[victim])
            if chance.random() < 0.2:
                del damaged[chance.randrange(12, len(damaged)):]
                damaged[:4] = (len(damaged) - 4).to_bytes(4, "little")
            for _ in range(chance.randrange(1, 4)):
                damaged[chance.choice([4, 7, *range(12, len(damaged))])] = chance.choice([0, 1, 0x7F, 0x80, 0xFF])
            messages[victim] = bytes(damaged)
            recordings.append(as_text(messages))
        errors = [result["error"] for result in engine.run("Judge", recordings)]
        assert len(errors) == len(recordings)
        assert all(error.startswith("malformed message: ") for error in filter(None, errors))
        assert len(set(errors)) > 10

    def test_a_small_message_cannot_unpack_to_a_huge_one(self, engine):
        description = wire.decode(plain.split(VALID["world"][0])[1])
        shared = description.joints[0]
        shared.name, shared.Pack = "x" * 100_000, functools.cache(shared.Pack)  # So that it is written once.
        message = wire.encode("Description", name="big", options=description.options, joints=[shared] * 1000,
                              restPose=description.restPose)
        assert len(message) < 110_000
        assert "unpacks to more than 8 MiB" in engine.run("Judge", [as_text([message])])[0]["error"]


def one_joint(view=1, run_id="1"):
    template = TEMPLATE["Description"]
    return template | {"view": view, "run_id": run_id, "tick_rate": 10, "joints": template["joints"][:1],
                       "rest_pose": template["rest_pose"][:1]}


def frame(tick, x, yaw=0, **fields):
    half = np.radians(yaw) / 2
    return TEMPLATE["Frame"] | {"view": 1, "run_id": "1", "tick": tick, "time_ns": tick * 10**8, "jump": False,
                                "jump_count": 0, "values": [x, 0, 0, 0, np.sin(half), 0, np.cos(half)]} | fields


class InterpolationChecks:
    """Ten ticks a second and a delay of 0.05 s, so the pose trails by 0.15 s. The client has run for weeks."""

    @staticmethod
    def play(engine, messages, arrivals, samples):
        steps = sorted([(time, "add") for time in arrivals] + [(time, "sample") for time in samples])
        lines = engine.run("Interpolate", {"recording": as_text(map(plain.write, messages)), "delay": 0.05,
                                           "steps": [(what, 5e6 + time) for time, what in steps]})
        rotations = np.array([line["world_rotations"][0] for line in lines])
        return [line["world_positions"][0][0] for line in lines], np.degrees(2 * np.arctan2(*rotations.T[1::2])) % 360

    def test_uneven_arrival_does_not_show(self, engine):
        samples = np.arange(0.15, 0.6, 0.013)
        xs, _ = self.play(engine, [one_joint()] + [frame(tick, tick / 10) for tick in range(6)],
                          [0, 0.14, 0.2, 0.349, 0.43, 0.51], samples)
        assert_near(xs, samples - 0.15, 1e-3)

    def test_it_turns_the_short_way_at_a_steady_rate_and_holds_at_both_ends(self, engine):
        xs, yaws = self.play(engine, [one_joint(), frame(0, 0, yaw=120), frame(1, 1, yaw=-120)], [0, 0.1],
                             [0.12, 0.175, 0.2, 9])
        assert_near(xs, [0, 0.25, 0.5, 1])
        assert_near(yaws, [120, 150, 180, 240], 0.01)

    @pytest.mark.parametrize("between, fields", [([], {"jump_count": 1}), ([one_joint(view=2)], {"view": 2})])
    def test_it_does_not_cross_a_jump_whose_flag_was_missed_or_a_new_rig(self, engine, between, fields):
        messages = [one_joint(), frame(0, 0), *between, frame(1, 7, **fields), frame(2, 8, **fields)]
        assert_near(self.play(engine, messages, [0, 0.1, 0.2], [0.2, 0.249, 0.251, 0.3])[0], [0, 0, 7.01, 7.5])

    def test_curves_are_linear_between_frames_and_do_not_cross_a_jump(self, engine):
        data, case = VALID["curves"]
        # The recording has 60 ticks a second, so with no delay the pose trails by one of them.
        steps = [("add", tick / 60) for tick in range(3)] + [("sample", (1 + tick) / 60) for tick in (0.25, 1.5, 2.5)]
        lines = engine.run("Interpolate", {"recording": as_text(plain.split(data)), "delay": 0, "steps": steps})
        assert_near([[line["curves"][name] for name in case["messages"][1]["curves"]] for line in lines],
                    [[0.125, 0.9375, 0.25, 0], [0.5, 0.75, 0.25, 1.5], [1, 0, 0.125, 0]])

    def test_it_blends_across_a_change_of_origin(self, engine):
        messages = [one_joint(), frame(0, 1023), frame(1, 1, origin=[1024, 0])]
        assert_near(self.play(engine, messages, [0, 0.1], [0.2])[0], [1024], 1e-3)

    def test_it_starts_afresh_when_the_server_restarts(self, engine):
        messages = [one_joint(), frame(900, 5), one_joint(run_id="2"), frame(0, 0, run_id="2"), frame(1, 1, run_id="2")]
        assert_near(self.play(engine, messages, [0, 0.5, 0.6], [0.4, 0.7])[0], [5, 0.5])

    def test_it_starts_afresh_when_the_clients_clock_steps(self, engine):
        messages = [one_joint()] + [frame(tick, tick) for tick in range(3)]
        assert_near(self.play(engine, messages, [0, 60, 60.1], [60.2])[0], [1.5])


class HumanoidChecks:
    def test_roles_are_found_past_twist_bones_handles_and_meshes(self, engine):
        model = models.game_character()
        roles, = engine.run("FindRoles", [{"names": model.names, "parents": model.parents}])
        assert roles == {"Hips": "pelvis", "Head": "head"} | {
            side + role: f"{name}_{side[0].lower()}" for side in ("Left", "Right")
            for role, name in models.GAME_LIMBS.items()}

    @pytest.mark.skipif(not CORPUS, reason="../shared/corpus is absent")
    def test_roles_agree_with_the_servers_on_other_peoples_rigs(self, engine):
        reports = {path.name: json.loads(run("mocapd", "info", "--json", path).stdout) for path in CORPUS}
        reports = {name: report for name, report in reports.items() if not report["humanoid"]["missing"]}
        rigs = []
        for report in reports.values():
            names = [joint["name"] for joint in report["joints"]]
            parents = [names.index(joint["parent"]) if joint["parent"] else -1 for joint in report["joints"]]
            rigs.append({"names": names, "parents": parents})
        found = engine.run("FindRoles", rigs)
        assert len(found) == len(reports) > 30
        assert [(name, role, joint, roles.get(role)) for (name, report), roles in zip(reports.items(), found)
                for role, joint in report["humanoid"]["map"].items()
                if role not in ("Spine", "Chest", "UpperChest", "Neck") and roles.get(role) != joint] == []
