import shutil

import numpy as np
import pytest

from fixtures import generated_code, real_clips, stage, transport  # noqa: F401
from probes import Engine
from programs import ROOT
from toolchains import PACKAGE, RUNTIME, DotNet, Mono

HERE = ROOT / "tests/csharp"


def pytest_addoption(parser):
    parser.addoption("--dotnet", action="store_true", help="compile and run with current .NET, in place of Mono")


class CSharp(Engine):
    mirror = np.array([-1, 1, 1])  # Unity's axes.
    axes = "Unity"
    coordinate = np.float64
    finds_soles = True
    unread = {"Welcome": ("tick_rate", "lapse_ms", "epoch_unix_ns"), "Error": ("code",),
              "Pong": ("client_time_ns", "received_ns", "sent_ns")}

    def __init__(self, toolchain, *arguments):
        super().__init__(*arguments)
        self._toolchain = toolchain

    def command(self, verb, task):
        return [*self._toolchain.command("Scene" if verb == "Figure" else "Library"), verb, task]

    @staticmethod
    def assert_no_fault(log):
        assert "unhandled exception" not in log.lower(), log

    @staticmethod
    def children_of_mannequin(joints):
        return joints


@pytest.fixture(scope="session")
def toolchain(pytestconfig, tmp_path_factory):
    """It has compiled the package as Unity divides it, so that the library cannot lean on the engine."""
    if pytestconfig.getoption("dotnet") and not shutil.which("dotnet"):
        pytest.skip("dotnet is absent: run tests/engines/install dotnet")
    tools = (DotNet if pytestconfig.getoption("dotnet") else Mono)(tmp_path_factory.mktemp("assemblies"))

    def probe(*names):
        return [HERE / f"probe/{name}.cs" for name in names]

    tools.build_package()
    tools.build("UnityEngine", [HERE / "UnityEngine.cs"], "System.Numerics")
    tools.build("Mocapd.Unity", PACKAGE.glob("Unity/*.cs"), "Mocapd", "UnityEngine")
    tools.build("Scene", probe("Scene", "Report"), "Mocapd", "Mocapd.Unity", "UnityEngine", is_program=True)
    tools.build("Library", RUNTIME + probe("Library", "Plain", "Report"), is_program=True)
    return tools


@pytest.fixture
def engine(toolchain, stage):  # noqa: F811
    return CSharp(toolchain, stage)
