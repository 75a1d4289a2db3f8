"""Finds whole messages in a TCP stream, and in UDP fragments."""
from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ._decode import MAX_MESSAGE_SIZE, Fragment
from ._errors import WrongPortError, require
from ._flatbuffer import HEADER_SIZE, IDENTIFIER

MAX_INCOMPLETE_MESSAGES = 4096
MAX_INCOMPLETE_BYTES = 8 << 20
MAX_INCOMPLETE_AGE = 2.0  # Seconds.
_PIECE_OVERHEAD = 100  # Bytes, so that empty pieces count too.


class Splitter:
    def __init__(self) -> None:
        self._buffer = bytearray()
        self._has_split = False

    @property
    def is_within_message(self) -> bool:
        return bool(self._buffer)

    def split(self, data: bytes) -> Iterator[bytes]:
        """The messages that `data` completes."""
        buffer = self._buffer
        buffer += data
        while len(buffer) >= HEADER_SIZE:
            size = 4 + int.from_bytes(buffer[:4], "little")
            is_ours = buffer[8:HEADER_SIZE] == IDENTIFIER
            if not is_ours and not self._has_split:
                raise WrongPortError(f"this is not a mocapd stream port: it answered {bytes(buffer[:160])!r}")
            require(is_ours, "its identifier is not MCPD")
            require(HEADER_SIZE <= size <= 4 + MAX_MESSAGE_SIZE, f"it claims a size of {size - 4} bytes")
            if len(buffer) < size:
                return
            message = bytes(buffer[:size])
            del buffer[:size]
            self._has_split = True
            yield message


@dataclass
class _Incomplete:
    started: float
    pieces: dict[int, bytes] = field(default_factory=dict)
    size: int = 0


class Reassembler:
    def __init__(self) -> None:
        # By id and count of pieces, oldest first. A plain dict is slow to find its first after many have left.
        self._messages: OrderedDict[tuple[int, int], _Incomplete] = OrderedDict()
        self._size = 0

    def add(self, fragment: Fragment, now: float) -> bytes | None:
        """The message that `fragment` completes, if it does."""
        self._drop_oldest(now)
        key = fragment.message_id, fragment.total
        message = self._messages.setdefault(key, _Incomplete(now))
        if fragment.place not in message.pieces:
            message.pieces[fragment.place] = fragment.content
            message.size += len(fragment.content) + _PIECE_OVERHEAD
            self._size += len(fragment.content) + _PIECE_OVERHEAD
        if len(message.pieces) < fragment.total:
            return None
        self._size -= self._messages.pop(key).size
        whole = b"".join(message.pieces[place] for place in range(fragment.total))
        require(len(whole) <= 4 + MAX_MESSAGE_SIZE, "its fragments come to more than 4 MiB")
        return whole

    def _drop_oldest(self, now: float) -> None:
        while self._messages:
            key, oldest = next(iter(self._messages.items()))
            if (now - oldest.started <= MAX_INCOMPLETE_AGE and len(self._messages) <= MAX_INCOMPLETE_MESSAGES
                    and self._size <= MAX_INCOMPLETE_BYTES):
                return
            self._size -= self._messages.pop(key).size
