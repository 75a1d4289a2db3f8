"""Calls a server's control methods, and follows its events."""
from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from ._errors import ControlError, MocapdError, UnreachableError, require
from ._network import Address, Backoff, Endpoint, check_timeout, parse_address
from ._rpc import Connection


class ControlClient:
    """It connects when a call needs it to, and waits `timeout` seconds for an answer. Any thread may use it."""

    def __init__(self, address: Address = 7701, *, token: str | None = None, timeout: float = 10.0) -> None:
        check_timeout(timeout)
        self._endpoint, self._timeout = parse_address(address, 7701), timeout
        self._connect = partial(Connection, self._endpoint, token, timeout)
        self._connection: Connection | None = None
        self._lock = threading.RLock()

    def call(self, method: str, params: Mapping[str, Any] | None = None, /, **more_params: Any) -> dict[str, Any]:
        """The method's result. A call is never repeated, since one whose answer was lost may have run."""
        with self._lock:
            try:
                if not (self._connection and self._connection.is_open()):
                    self.close()
                    self._connection = self._connect()
                return self._connection.call(method, {**(params or {}), **more_params})
            except ControlError:
                raise
            except (MocapdError, OSError) as fault:
                self.close()
                raise self._endpoint.blame(fault) from None

    def events(self, *, reconnect: bool = True) -> EventStream:
        """Follows the server's events, on a connection of their own."""
        return EventStream(self._endpoint, self._connect, self._timeout, reconnect)

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    def __enter__(self) -> ControlClient:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class EventStream:
    """Made by `ControlClient.events`, for one thread.

    It connects at the first read. Each connection starts with an event of the type `snapshot`, which holds the result
    of `events.subscribe` and stands for whatever was missed.
    """

    def __init__(self, endpoint: Endpoint, connect: Callable[[], Connection], patience: float, reconnect: bool) -> None:
        self._endpoint, self._connect, self._patience, self._reconnect = endpoint, connect, patience, reconnect
        self._connection: Connection | None = None
        self._backoff = Backoff()
        self._quiet_until = 0.0  # When silence starts to need explaining.
        self._has_asked = self._is_closed = False

    def receive(self, timeout: float | None = None) -> dict[str, Any]:
        """Waits for the next event. Raises TimeoutError, or an error that waiting is unlikely to mend."""
        if self._is_closed:
            raise ValueError("the event stream is closed")
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        while True:
            reason = ""
            try:
                if event := self._read(self._connection, deadline) if self._connection else self._subscribe():
                    return event
            except (MocapdError, OSError) as fault:
                self._disconnect()
                error = self._endpoint.blame(fault)
                if not (self._reconnect and isinstance(error, UnreachableError)):
                    raise error from None
                reason = f": {error}"
                time.sleep(max(0.0, min(self._backoff.pause_after(error), deadline - time.monotonic())))
            if time.monotonic() >= deadline:
                raise TimeoutError(f"no event for {timeout:g} s{reason}")

    def __iter__(self) -> Iterator[dict[str, Any]]:
        while not self._is_closed:
            yield self.receive()

    def close(self) -> None:
        self._is_closed = True
        self._disconnect()

    def __enter__(self) -> EventStream:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _subscribe(self) -> dict[str, Any]:
        self._connection = self._connect()
        snapshot = self._connection.call("events.subscribe", {})
        self._backoff.reset()
        self._wait_afresh(has_asked=False)
        return {**snapshot, "type": "snapshot"}

    def _read(self, connection: Connection, deadline: float) -> dict[str, Any] | None:
        if message := connection.read(min(deadline, self._quiet_until)):
            self._wait_afresh(has_asked=False)
            if message.get("method") == "event":
                require(isinstance(message.get("params"), dict) and "type" in message["params"], "an event has no type")
                return dict(message["params"])
        elif time.monotonic() >= self._quiet_until:
            if self._has_asked:
                raise UnreachableError(f"no answer for {self._patience:g} s")
            connection.send("server.status", {})  # A host that lost its power closes no connection.
            self._wait_afresh(has_asked=True)
        return None

    def _wait_afresh(self, has_asked: bool) -> None:
        self._quiet_until, self._has_asked = time.monotonic() + self._patience, has_asked

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
