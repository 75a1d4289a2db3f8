"""What Blender 4.2 and later ask of an extension."""
import pytest

from remote import BlenderError
from stages import character, cut

# The system reads this as 127.0.0.1, but the add-on does not know that. So it stands in for another machine.
UNRECOGNISED_LOOPBACK = "127.1"
ALLOW = "bpy.context.preferences.system.use_online_access = {}"


@pytest.fixture
def blender(blender):
    if not blender.is_extension:
        pytest.skip("it needs --extension")
    yield blender
    blender.run(ALLOW.format(False))


def test_the_zip_is_valid_and_breaks_no_policy(blender):
    assert "Success" in blender.extension_command("validate", blender.zip)
    blender.run("import addon_utils; addon_utils._extensions_warnings_get._is_first = True")
    assert blender.get("addon_utils._extensions_warnings_get()") == {}
    assert not blender.get("'mocapd_blender' in sys.modules")


def test_only_this_machine_is_reached_without_online_access(blender, stage):
    _, port = stage.serve(character(cut("north"))).stream
    with pytest.raises(BlenderError, match="To reach 127.1, tick Allow Online Access"):
        blender.connect((UNRECOGNISED_LOOPBACK, port))
    blender.connect(("localhost", port))
    blender.until_status("Connected")
    blender.run("bpy.ops.mocapd.disconnect()")

    blender.run(ALLOW.format(True))
    blender.connect((UNRECOGNISED_LOOPBACK, port))
    blender.until_status("Connected")
    blender.run(ALLOW.format(False))
    blender.until_status("Not connected\nBlender is offline")
