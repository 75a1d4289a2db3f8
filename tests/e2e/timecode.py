"""Encoders of timecode, written from the layouts of Art-Net, MIDI and SMPTE 12M, and a sender that keeps time."""
import itertools
import threading
import time
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Label = tuple[int, int, int, int]


def labels_from(label: Label, base: int, drop: bool) -> Iterator[Label]:
    """Counts on, one label at a time."""
    hours, minutes, seconds, frames = label
    while True:
        yield hours, minutes, seconds, frames
        frames = (frames + 1) % base
        seconds = (seconds + (frames == 0)) % 60
        minutes = (minutes + (frames == seconds == 0)) % 60
        hours = (hours + (frames == seconds == minutes == 0)) % 24
        if drop and frames == seconds == 0 and minutes % 10:
            frames = 2


def kind_of(base: int, drop: bool) -> int:
    return 2 if drop else {24: 0, 25: 1, 30: 3}[base]


def artnet(label: Label, base: int, drop: bool = False) -> bytes:
    return b"Art-Net\0\x00\x97\x00\x0e\0\0" + bytes([*reversed(label), kind_of(base, drop)])


def quarter_frames(label: Label, base: int, drop: bool = False) -> list[bytes]:
    values = label[3], label[2], label[1], label[0] | kind_of(base, drop) << 5
    return [bytes([0xf1, piece << 4 | values[piece // 2] >> 4 * (piece % 2) & 15]) for piece in range(8)]


def full_frame(label: Label, base: int) -> bytes:
    return bytes([0xf0, 0x7f, 0x7f, 1, 1, label[0] | kind_of(base, False) << 5, *label[1:], 0xf7])


def ltc_bits(label: Label, drop: bool) -> list[int]:
    word = drop << 10 | 0xbffc << 64
    for start, value in zip((48, 32, 16, 0), label):
        word |= value % 10 << start | value // 10 << start + 8
    return [word >> bit & 1 for bit in range(80)]


def ltc_audio(labels: list[Label], rate: float, drop: bool, sample_rate: int) -> NDArray[np.int16]:
    """Biphase mark: the level turns at the start of each bit, and in the middle of a 1."""
    turns = np.array([(1, bit) for label in labels for bit in ltc_bits(label, drop)]).ravel()
    levels = np.cumsum(turns) % 2 * 16000 - 8000
    samples = np.arange(int(len(labels) / rate * sample_rate))
    return np.asarray(levels[(samples * rate * 160 / sample_rate).astype(int)], np.int16)


def timed_pieces(source: str, first: Label, rate: float, drop: bool, seconds: float) -> list[tuple[float, bytes]]:
    """What a source sends, each with when. Audio is the second of two channels at 44.1 kHz, in blocks of 25 ms."""
    base = round(rate)
    labels = list(itertools.islice(labels_from(first, base, drop), int(seconds * rate)))
    if source == "artnet":
        return [(n / rate, artnet(label, base, drop)) for n, label in enumerate(labels)]
    if source == "mtc":
        return [((n + piece / 4) / rate, message) for n in range(0, len(labels), 2)
                for piece, message in enumerate(quarter_frames(labels[n], base, drop))]
    audio = ltc_audio(labels, rate, drop, 44100)
    stereo = np.column_stack([np.zeros_like(audio), audio])
    return [((start + 1102) / 44100, stereo[start:start + 1102].tobytes()) for start in range(0, len(audio), 1102)]


class Sender(threading.Thread):
    """Sends timed pieces once. `started` is the wall-clock time that they count from."""

    def __init__(self, pieces: list[tuple[float, bytes]], send: Callable[[bytes], object]) -> None:
        super().__init__()
        self._pieces, self._send, self._stopping = pieces, send, threading.Event()
        self.started = time.time()

    def run(self) -> None:
        for when, piece in self._pieces:
            if self._stopping.wait(max(self.started + when - time.time(), 0)):
                return
            self._send(piece)

    def __enter__(self) -> "Sender":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self.join()
