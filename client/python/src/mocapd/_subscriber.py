"""Follows a server's stream on a thread of its own."""
from __future__ import annotations

import socket
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from contextlib import suppress

from ._description import Axes, Description, Format, Options, check_choice
from ._errors import MocapdError, Notice, RefusedError, UnreachableError
from ._frame import Frame
from ._network import Address, Backoff, Transport, check_timeout, connect, log, parse_address
from ._requests import Subscription
from ._session import MOVE_INTERVAL, Session
from ._vicinity import Vicinity, check_vicinity

_WAKE_INTERVAL = MOVE_INTERVAL  # Seconds between looks at the vicinity and the session's timers while nothing arrives.
_DEFAULT_QUEUE_CAPACITY = 1024
_FRAMES_PER_CHARACTER = 4  # In a queue that grows.


class Subscriber:
    """Receives frames in the background, from when it is made until it is closed. Any thread may use it.

    No `characters` or `joints` means all of them. The server counts as lost after `timeout` seconds of silence. When
    `queue_capacity` frames wait, each new one pushes out the oldest, so 1 keeps only the newest. By default, or with
    `queue_grows`, the queue holds four frames for each character if that is more.
    """

    def __init__(self, address: Address = 7700, *, transport: Transport = "tcp", characters: Iterable[str] = (),
                 format: Format = "segments", axes: Axes = "default", metres_per_unit: float = 1.0,
                 rate_divisor: int = 1, joints: Iterable[str] = (), packed_rotations: bool = False,
                 token: str | None = None, reconnect: bool = True, timeout: float = 3.0,
                 queue_capacity: int | None = None, queue_grows: bool = False,
                 vicinity: Vicinity | None = None) -> None:
        check_choice("transport", transport, Transport)
        check_timeout(timeout)
        check_vicinity(vicinity)
        if queue_capacity is not None and queue_capacity < 1:
            raise ValueError(f"queue_capacity must be at least 1, not {queue_capacity!r}")
        self._endpoint = parse_address(address, 7700)
        self._subscription = Subscription(Options(format, axes, metres_per_unit, rate_divisor, packed_rotations),
                                          _names(characters), _names(joints), token)
        self._transport, self._reconnect, self._timeout = transport, reconnect, timeout
        self._queue_capacity = queue_capacity or _DEFAULT_QUEUE_CAPACITY
        self._queue_grows = queue_grows or queue_capacity is None
        self._vicinity = vicinity  # It is replaced whole, so it needs no lock.

        self._changed = threading.Condition()  # Guards all that follows.
        self._frames: deque[Frame] = deque()
        self._dropped_frames = 0
        self._link: tuple[socket.socket, Session] | None = None
        self._error: MocapdError | None = None
        self._error_to_raise: MocapdError | None = None
        self._notice: Notice | None = None
        self._notice_count = 0
        self._was_subscribed = self._is_closed = False
        threading.Thread(target=self._run, name=f"mocapd {self._endpoint}", daemon=True).start()

    def receive(self, timeout: float | None = None) -> Frame:
        """Waits for the next frame. Raises TimeoutError, or an error that waiting is unlikely to mend."""
        if frame := self._wait(timeout):
            return frame
        raise ValueError("the subscriber is closed")

    def __iter__(self) -> Iterator[Frame]:
        """Frames as `receive` gives them, until `close`."""
        while frame := self._wait(None):
            yield frame

    def poll(self) -> list[Frame]:
        """Takes the frames that have arrived, oldest first. It neither waits nor raises: see `error`."""
        with self._changed:
            frames = list(self._frames)
            self._frames.clear()
            return frames

    def set_vicinity(self, vicinity: Vicinity | None) -> None:
        """Moves the vicinity, or with None asks for the characters wherever they are. It holds across reconnections.

        It never waits. Changes are sent at most 30 times a second, and the last one always is.
        """
        check_vicinity(vicinity)
        self._vicinity = vicinity

    @property
    def vicinity(self) -> Vicinity | None:
        return self._vicinity

    @property
    def is_subscribed(self) -> bool:
        with self._changed:
            return self._link is not None and self._link[1].welcome is not None

    @property
    def error(self) -> MocapdError | None:
        """Why the last attempt failed, until one succeeds."""
        return self._error

    @property
    def notice(self) -> Notice | None:
        """The latest error that the server sent during a subscription. It stays until the next one."""
        return self._notice

    @property
    def notice_count(self) -> int:
        """How many notices have come."""
        return self._notice_count

    @property
    def descriptions(self) -> dict[str, Description]:
        """The characters that are being streamed, by name."""
        with self._changed:
            return self._link[1].descriptions_by_name() if self._link else {}

    @property
    def dropped_frames(self) -> int:
        """How many frames were pushed out of the queue."""
        return self._dropped_frames

    def close(self) -> None:
        """Ends the subscription and any iteration, without waiting for the network."""
        with self._changed:
            self._is_closed = True
            self._frames.clear()
            self._changed.notify_all()
            if self._link:
                connection, session = self._link
                self._link = None
                with suppress(OSError):
                    if request := session.parting_request():
                        connection.send(request)
                    connection.shutdown(socket.SHUT_RDWR)

    def __enter__(self) -> Subscriber:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _wait(self, timeout: float | None) -> Frame | None:
        with self._changed:
            if not self._changed.wait_for(lambda: self._frames or self._error_to_raise or self._is_closed, timeout):
                raise TimeoutError(f"no frame for {timeout:g} s" + (f": {self._error}" if self._error else ""))
            if self._frames:
                return self._frames.popleft()
            if self._is_closed or not (error := self._error_to_raise):
                return None
            if self._reconnect:
                self._error_to_raise = None
            raise error

    def _run(self) -> None:
        backoff, attempt = Backoff(), 0
        while not self._is_closed:
            try:
                with connect(self._endpoint, self._transport, self._timeout, attempt) as connection:
                    self._follow(connection)
            except (MocapdError, OSError) as fault:
                error = self._endpoint.blame(fault)
                with self._changed:
                    if self._is_closed:
                        return
                    if self._error is None:
                        backoff.reset()
                    else:
                        attempt += 1
                    self._report(error)
                if not self._reconnect:
                    return
                pause = backoff.pause_after(error, quietly=not self._is_passing(error))
                with self._changed:
                    self._changed.wait_for(lambda: self._is_closed, pause)

    def _is_passing(self, error: MocapdError) -> bool:
        # A server that has just restarted may not have the character yet.
        return isinstance(error, UnreachableError) or isinstance(error, RefusedError) and self._was_subscribed

    def _report(self, error: MocapdError) -> None:
        self._error = error
        if not self._reconnect or not self._is_passing(error):
            self._error_to_raise = error
            self._changed.notify_all()

    def _follow(self, connection: socket.socket) -> None:
        """Returns when the subscriber is closed, and otherwise raises."""
        # Its names were once right, so one that is now absent must not cost it the others.
        allow_absent = self._was_subscribed and len(self._subscription.characters) > 1
        subscription = replace(self._subscription, allow_absent=allow_absent)
        session = Session(subscription, self._transport, self._timeout, time.monotonic(), self._vicinity)
        connection.settimeout(_WAKE_INTERVAL)
        data: bytes | None = None
        try:
            while True:
                with self._changed:
                    if self._is_closed:
                        return
                    self._link = connection, session
                    logged = self._notice
                    if data is not None:
                        self._take(session, data)
                    if notice := session.steer(self._vicinity, time.monotonic()):
                        self._note(notice)
                    requests = session.take_requests(time.monotonic())
                if self._notice and self._notice != logged:  # Outside the lock, since a log's handler may be slow.
                    log.warning("%s: the server says: %s", self._endpoint, self._notice.message)
                for request in requests:
                    connection.sendall(request)
                try:
                    data = connection.recv(1 << 16)
                except socket.timeout:
                    data = None
        finally:
            with self._changed:
                self._link = None

    def _take(self, session: Session, data: bytes) -> None:
        for news in session.receive(data, time.monotonic()):
            if isinstance(news, Notice):
                self._note(news)
                continue
            self._frames.append(news)
            for_crowd = _FRAMES_PER_CHARACTER * len(session.descriptions) if self._queue_grows else 0
            while len(self._frames) > max(self._queue_capacity, for_crowd):
                self._frames.popleft()
                self._dropped_frames += 1
            self._error_to_raise = None  # It has mended.
            self._changed.notify_all()
        if session.welcome:
            self._error, self._was_subscribed = None, True

    def _note(self, notice: Notice) -> None:
        self._notice = notice
        self._notice_count += 1


def _names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
