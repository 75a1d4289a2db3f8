import pytest

pytest.register_assert_rewrite("checks", "importing", "programs", "workshop")

from importing import FbxWorkshop  # noqa: E402


@pytest.fixture
def mocapd(tmp_path):
    return FbxWorkshop(tmp_path)
