import subprocess

import numpy as np
import pytest

from fixtures import generated_code, real_clips, stage, transport  # noqa: F401
from probes import Engine
from programs import ROOT

PACKAGE, HERE = ROOT / "client/csharp", ROOT / "tests/csharp"


class Mono(Engine):
    mirror = np.array([-1, 1, 1])  # Unity's axes.
    coordinate = np.float64
    unread = {"Welcome": ("tick_rate", "lapse_ms", "epoch_unix_ns"), "Error": ("code",),
              "Pong": ("client_time_ns", "received_ns", "sent_ns")}

    def __init__(self, folder, *arguments):
        super().__init__(*arguments)
        self._folder = folder

    def command(self, verb, task):
        return ["mono", "--debug", self._folder / ("Scene.exe" if verb == "Figure" else "Library.exe"), verb, task]

    @staticmethod
    def assert_no_fault(log):
        assert "Unhandled Exception" not in log, log

    @staticmethod
    def children_of_mannequin(joints):
        return joints


@pytest.fixture(scope="session")
def assemblies(tmp_path_factory):
    """Compiles the package as Unity divides it, so that the library cannot lean on the engine."""
    folder = tmp_path_factory.mktemp("assemblies")

    def build(name, sources, *references):
        subprocess.run(["mcs", "-debug", "-warn:4", "-warnaserror", f"-out:{name}",
                        "-target:" + ("library" if name.endswith(".dll") else "exe"),
                        *(f"-reference:{reference}.dll" for reference in references), *sources], cwd=folder, check=True)

    runtime = sorted(PACKAGE.glob("Runtime/**/*.cs"))
    build("Mocapd.dll", runtime)
    build("UnityEngine.dll", [HERE / "UnityEngine.cs"], "System.Numerics")
    build("Mocapd.Unity.dll", PACKAGE.glob("Unity/*.cs"), "Mocapd", "UnityEngine")
    build("Scene.exe", [HERE / f"probe/{name}.cs" for name in ("Scene", "Report")],
          "Mocapd", "Mocapd.Unity", "UnityEngine")
    build("Library.exe", runtime + [HERE / f"probe/{name}.cs" for name in ("Library", "Plain", "Report")])
    return folder


@pytest.fixture
def engine(assemblies, stage):  # noqa: F811
    return Mono(assemblies, stage)
