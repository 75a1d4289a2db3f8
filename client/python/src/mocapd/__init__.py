"""A client for mocapd: `Subscriber` follows the stream, `Publisher` sends poses, and `ControlClient` runs the show."""
from ._control import ControlClient, EventStream
from ._description import Axes, Box, Channel, Description, Format, Joint, Options
from ._errors import ControlError, MalformedError, MocapdError, Notice, RefusedError, UnreachableError, WrongPortError
from ._frame import Frame, PlayState
from ._geometry import Quat, Transform, Vec3
from ._network import Address, Transport
from ._publisher import Publisher
from ._skeleton import Skeleton
from ._subscriber import Subscriber
from ._vicinity import Vicinity

__all__ = [
    "Address", "Axes", "Box", "Channel", "ControlClient", "ControlError", "Description", "EventStream", "Format",
    "Frame", "Joint", "MalformedError", "MocapdError", "Notice", "Options", "PlayState", "Publisher", "Quat",
    "RefusedError", "Skeleton", "Subscriber", "Transform", "Transport", "UnreachableError", "Vec3", "Vicinity",
    "WrongPortError",
]
