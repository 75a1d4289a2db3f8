import pytest

pytest.register_assert_rewrite("programs", "studio")

from serving import generated_code, stage  # noqa: E402, F401
from studio import Studio  # noqa: E402


@pytest.fixture
def studio(tmp_path):
    return Studio(tmp_path)
