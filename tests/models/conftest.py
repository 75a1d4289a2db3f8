import pytest

pytest.register_assert_rewrite("checks", "programs", "workshop")

from serving import generated_code, stage  # noqa: E402, F401
from workshop import Workshop  # noqa: E402


@pytest.fixture
def mocapd(tmp_path):
    return Workshop(tmp_path)
