"""The stream protocol over one connection. It has no socket and no clock: bytes and the time are given to it."""
from __future__ import annotations

import math
from collections import OrderedDict
from collections.abc import Iterator

from . import _requests as requests
from ._decode import Body, Challenge, Farewell, Fragment, Refusal, UndescribedFrame, Welcome, decode
from ._description import Description
from ._errors import MalformedError, Notice, RefusedError, UnreachableError, printable
from ._frame import Frame
from ._framing import Reassembler, Splitter
from ._network import Transport
from ._vicinity import Vicinity

MAX_CHARACTERS = 131_072
MAX_DESCRIBES = 1024  # In each RETRY_INTERVAL.
RETRY_INTERVAL = 0.25  # Seconds before a datagram is taken for lost.
MOVE_INTERVAL = 1 / 30  # The fewest seconds between two moves of the vicinity.
_NO_VICINITY = "the server does not offer a vicinity"


class Session:
    def __init__(self, subscription: requests.Subscription, transport: Transport, timeout: float, now: float,
                 vicinity: Vicinity | None = None) -> None:
        self.welcome: Welcome | None = None
        self.descriptions: dict[int, Description] = {}  # By character.
        self._subscription, self._is_udp, self._timeout = subscription, transport == "udp", timeout
        self._views: dict[int, Description] = {}
        self._by_name: dict[str, Description] | None = None  # None since a change.
        self._last_ticks: OrderedDict[int, int] = OrderedDict()  # By character, from the one quiet longest.
        self._vicinity = self._told_vicinity = vicinity
        self._last_move = -math.inf
        self._splitter, self._reassembler = Splitter(), Reassembler()
        self._cookie = self._run_id = 0
        self._requests = [self._subscribe()]
        self._asked_views: set[int] = set()
        self._last_heard = self._last_keep_alive = self._asked_since = now
        self._bad_datagram: MalformedError | None = None  # Since a sound one.

    def receive(self, data: bytes, now: float) -> Iterator[Frame | Notice]:
        """Takes a datagram or a piece of the TCP stream, in which no bytes mean its end."""
        if not data and not self._is_udp:
            where = "within a message" if self._splitter.is_within_message else "by the server"
            raise UnreachableError(f"the connection was closed {where}")
        for message in [data] if self._is_udp else self._splitter.split(data):
            try:
                news = self._handle(self._read(message, now), now)
            except MalformedError as error:
                if not self._is_udp:
                    raise
                self._bad_datagram = error  # Anyone can send one, so it matters only if nothing else comes.
            else:
                if news:
                    yield news

    def descriptions_by_name(self) -> dict[str, Description]:
        if self._by_name is None:
            self._by_name = {each.name: each for each in self.descriptions.values()}
        return self._by_name.copy()

    def steer(self, vicinity: Vicinity | None, now: float) -> Notice | None:
        """Takes the vicinity that is wanted. Call it before each `take_requests`, since a move may have to wait."""
        self._vicinity = vicinity
        if not self.welcome or vicinity == self._told_vicinity or now - self._last_move < MOVE_INTERVAL:
            return None
        earlier, self._told_vicinity, self._last_move = self._told_vicinity, vicinity, now
        if not self.welcome.knows_vicinity:
            return None if earlier else Notice("unsupported", _NO_VICINITY)
        self._requests.append(requests.set_vicinity(vicinity, self._cookie))  # If it is lost, a renewal does its work.
        return None

    def take_requests(self, now: float) -> list[bytes]:
        """What is to be sent now. Raises if the server has been silent for too long."""
        if now - self._last_heard >= self._timeout:
            hint = "" if self.welcome else "; is that the stream port?"
            raise self._bad_datagram or UnreachableError(f"no answer for {self._timeout:g} s{hint}")
        if now - self._last_keep_alive >= self._keep_alive_interval():
            # An empty stage sends no frames, so even TCP needs a question to tell quiet from gone.
            self._requests.append(self._subscribe() if self._is_udp else requests.ping())
            self._last_keep_alive = now
        taken, self._requests = self._requests, []
        return taken

    def parting_request(self) -> bytes | None:
        return requests.unsubscribe(self._cookie) if self._cookie else None  # Over TCP, closing says it.

    def _subscribe(self) -> bytes:
        if not self.welcome:  # Later changes all go through `steer`.
            self._told_vicinity = self._vicinity
        return requests.subscribe(self._subscription, self._cookie, self._vicinity)

    def _keep_alive_interval(self) -> float:
        """A quarter of each time limit, so that two can be lost in a row."""
        interval = min(1.0, self._timeout / 4)
        if self._is_udp:
            lapse = self.welcome.lapse_ms / 1000 if self.welcome else 0
            interval = min(interval, lapse / 4 or RETRY_INTERVAL)
        return max(interval, 0.01)

    def _read(self, message: bytes, now: float) -> Body:
        run_id, body = decode(message, self._views)
        if isinstance(body, Fragment) and (whole := self._reassembler.add(body, now)):
            run_id, body = decode(whole, self._views)
        if run_id and self._run_id and run_id != self._run_id:
            raise UnreachableError("the server restarted")
        self._run_id = self._run_id or run_id
        return body

    def _handle(self, body: Body, now: float) -> Frame | Notice | None:
        if isinstance(body, Challenge):
            # Answering a cookie that was already tried would bounce datagrams to and fro without end.
            if self._is_udp and body.cookie != self._cookie:
                self._cookie = body.cookie
                self._requests.append(self._subscribe())
            return None
        if isinstance(body, Fragment):
            return None
        if isinstance(body, Refusal):
            if not self.welcome:
                raise RefusedError(f"the subscription was refused: {printable(body.message)}", body.kind)
            # This is no sign of life. If renewals are being refused, silence follows and a new session asks why.
            return Notice(body.kind, printable(body.message))
        self._last_heard, self._bad_datagram = now, None
        if isinstance(body, Frame):
            return body if self._is_newest(body) else None
        if isinstance(body, Description):
            self._describe(body)
        elif isinstance(body, UndescribedFrame):
            self._ask_for(body.view, now)
        elif isinstance(body, Welcome):
            self._accept(body)
        elif isinstance(body, Farewell):
            for character in body.characters:
                self._forget(character)
        return None

    def _accept(self, welcome: Welcome) -> None:
        for option, asked in vars(self._subscription.options).items():
            if getattr(welcome.options, option) != asked:
                raise RefusedError(f"the server does not offer {option}={asked!r}", "unsupported")
        if self._vicinity and not self.welcome and not welcome.knows_vicinity:
            raise RefusedError(_NO_VICINITY, "unsupported")
        self.welcome = welcome

    def _is_newest(self, frame: Frame) -> bool:
        """Datagrams can come late, or twice."""
        character = frame.description.character
        if frame.tick <= self._last_ticks.get(character, -1):
            return False
        self._last_ticks[character] = frame.tick
        self._last_ticks.move_to_end(character)
        return True

    def _describe(self, description: Description) -> None:
        if current := self.descriptions.get(description.character):
            # A lower revision need not be older: it starts again when a character comes back, and farewells get lost.
            is_outdated = description.view < current.view and description.revision != current.revision
            if description.view == current.view or is_outdated:
                return
            self._views.pop(current.view, None)
        elif len(self.descriptions) == MAX_CHARACTERS:
            self._forget(next(iter(self._last_ticks)))
        self.descriptions[description.character] = self._views[description.view] = description
        self._last_ticks.setdefault(description.character, -1)
        self._by_name = None

    def _forget(self, character: int) -> None:
        if description := self.descriptions.pop(character, None):
            self._views.pop(description.view, None)
            self._by_name = None
        self._last_ticks.pop(character, None)

    def _ask_for(self, view: int, now: float) -> None:
        if now - self._asked_since >= RETRY_INTERVAL:
            self._asked_views, self._asked_since = set(), now
        if view not in self._asked_views and len(self._asked_views) < MAX_DESCRIBES:
            self._asked_views.add(view)
            self._requests.append(requests.describe(view, self._cookie))
