"""Another project builds the client's examples in each way that is offered, and they receive the demo."""
import shlex
import shutil
from pathlib import Path

from programs import ROOT, Server, address_text
from shell import needs, output_of

EXAMPLES = ROOT / "client/cpp/examples"


def build_consumer(folder: Path, *options: str) -> None:
    cache = {"CCACHE_BASEDIR": str(folder), "CMAKE_CXX_COMPILER_LAUNCHER": shutil.which("ccache") or ""}
    output_of("cmake", "-G", "Ninja", "-S", Path(__file__).with_name("consumer"), "-B", folder,
              f"-DEXAMPLES={EXAMPLES}", *options, env=cache)
    output_of("cmake", "--build", folder, env=cache)


def assert_examples_receive(folder: Path, server: Server, libraries: str = "") -> None:
    address = address_text(server.stream)
    positions = output_of(folder / "follow", address).splitlines()
    assert {line.split()[0] for line in positions} == {"ada", "bo"}
    joints = output_of(folder / "unreal_c", address, "ada", env={"LD_LIBRARY_PATH": libraries})
    assert joints.startswith("Hips ") and "\nLeftFoot " in joints


def test_find_package(prefix, server, tmp_path):
    build_consumer(tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert f"mocapd_DIR:PATH={prefix}/" in (tmp_path / "CMakeCache.txt").read_text()
    assert_examples_receive(tmp_path, server)


@needs("pkg-config")
def test_pkg_config(prefix, server, tmp_path):
    [folder] = prefix.rglob("pkgconfig")

    def flags(name: str) -> list[str]:
        return shlex.split(output_of("pkg-config", "--cflags", "--libs", name, env={"PKG_CONFIG_LIBDIR": str(folder)}))

    output_of("c++", "-std=c++20", EXAMPLES / "follow.cpp", "-o", tmp_path / "follow", *flags("mocapd-client"))
    output_of("cc", EXAMPLES / "unreal.c", "-o", tmp_path / "unreal_c", *flags("mocapd-c"))
    assert_examples_receive(tmp_path, server, libraries=str(folder.parent))


def test_fetch_content_builds_only_the_client_and_installs_nothing(server, tmp_path):
    commit = output_of("git", "-C", ROOT, "rev-parse", "HEAD").strip()
    build_consumer(tmp_path, f"-DURL={ROOT.as_uri()}", f"-DCOMMIT={commit}")
    assert_examples_receive(tmp_path, server)

    built = tmp_path / "_deps/mocapd-build"
    assert {path.parent.name for path in built.rglob("*.dir/src")} == {"mocapd_client.dir", "mocapd_c.dir"}
    assert not list(built.glob("bin/*")) and not (built / "server").exists()
    output_of("cmake", "--install", tmp_path, "--prefix", tmp_path / "installed")
    assert not (tmp_path / "installed").exists()
