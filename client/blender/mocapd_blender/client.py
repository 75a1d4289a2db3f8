"""The Python client. The zip has its own copy, so that no other version on Blender's path is taken for it."""
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import mocapd
    from mocapd._network import parse_address
else:
    from . import mocapd
    from .mocapd._network import parse_address

__all__ = ["mocapd", "parse_address"]
