"""The Python client. The zip has its own copy, so that no other version on Blender's path is taken for it."""
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import mocapd
else:
    from . import mocapd

__all__ = ["mocapd"]
