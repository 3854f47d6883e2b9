"""Commitments kept on disk for epochs that are not signed yet.

    FOLDER/DEVICE-SCHEME/EPOCH = "TP" ‖ 1 u8 ‖ certificate's size u16 ‖ certificate ‖ commitment

A file is evidence like any other and is never trusted, so it needs neither a checksum nor fsync. Files appear
by rename: any process may read or discard them at any time, and one at a time adds them.
"""

import re
import shutil
import struct
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from twinseal.crypto import Evidence, Scheme, format_device
from twinseal.crypto.names import EPOCHS
from twinseal.files import try_lock

FILE_BYTES = 68 << 10  # at most, in whole blocks of 4 KiB
BLOCK_EPOCHS = 4096  # TS_BLOCK_EPOCHS
SECOND_BLOCK_EPOCHS = 64

_HEAD = struct.Struct("<3sH")
_MAGIC = b"TP\x01"
_DEVICE_FOLDER = re.compile("[0-9a-f]{16}-[a-z]{2}-hases")
_EPOCH_FILE = re.compile("0|[1-9][0-9]*")


class Device(NamedTuple):
    scheme: Scheme
    id: int


def coming(last: int | None, depth: int) -> list[int]:
    """The epochs that a device may sign after `last`, the soonest first.

    A reset takes it to the next block; or to the one after, if it had reserved that or resets twice.
    """
    following = 0 if last is None else last + 1
    block = ((last or 0) // BLOCK_EPOCHS + 1) * BLOCK_EPOCHS
    runs = [(following, depth), (block, depth), (block + BLOCK_EPOCHS, min(depth, SECOND_BLOCK_EPOCHS))]
    epochs = (first + step for step in range(depth) for first, length in runs if step < length)
    return [epoch for epoch in dict.fromkeys(epochs) if epoch < EPOCHS]


def depth_within(files: int) -> int:
    """The greatest depth at which `coming` names no more than this many epochs."""
    return max(files // 3, (files - SECOND_BLOCK_EPOCHS) // 2)


class Shelf:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder = folder

    def read(self, device: Device, epoch: int) -> Evidence | None:
        try:
            with (self._place(device) / str(epoch)).open("rb") as file:
                content = file.read(FILE_BYTES)
            magic, size = _HEAD.unpack_from(content)
        except (OSError, struct.error):
            return None
        end = _HEAD.size + size
        return Evidence(content[_HEAD.size : end], content[end:]) if magic == _MAGIC else None

    def epochs(self, device: Device) -> set[int]:
        try:
            named = {int(p.name) for p in self._place(device).iterdir() if _EPOCH_FILE.fullmatch(p.name)}
        except FileNotFoundError:
            return set()
        return {epoch for epoch in named if epoch < EPOCHS}

    def discard(self, device: Device, epochs: Iterable[int]) -> None:
        for epoch in epochs:
            with suppress(OSError):  # a file that stays does no harm
                (self._place(device) / str(epoch)).unlink()

    @contextmanager
    def turn(self) -> Iterator[bool]:
        """Whether this process may `write` and `keep_only` now."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        with (self.folder / "lock").open("w") as lock:
            yield try_lock(lock)

    def write(self, device: Device, epoch: int, evidence: Evidence) -> None:
        place, draft = self._place(device), self.folder / "draft"
        place.mkdir(exist_ok=True)
        draft.write_bytes(_HEAD.pack(_MAGIC, len(evidence.certificate)) + b"".join(evidence))
        draft.replace(place / str(epoch))

    def keep_only(self, devices: Iterable[Device]) -> None:
        for place in set(self.folder.iterdir()) - set(map(self._place, devices)):
            if _DEVICE_FOLDER.fullmatch(place.name):
                shutil.rmtree(place)

    def _place(self, device: Device) -> Path:
        return self.folder / f"{format_device(device.id)}-{device.scheme.label}"
