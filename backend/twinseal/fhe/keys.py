"""A server's folder: the ceremony writes it, and one server at a time works in it."""

import os
from collections.abc import Sequence
from pathlib import Path

from twinseal.crypto import hera
from twinseal.crypto.trust import Ring
from twinseal.errors import TwinsealError
from twinseal.fhe.engine import SLOTS, Engine
from twinseal.fhe.ledger import Ledger
from twinseal.fhe.seat import Seat
from twinseal.files import try_lock


def server_folder(out: Path, seat: int) -> Path:
    return out / f"server-{seat}"


def deal(out: Path, ring: Ring, issuer: bytes, masters: Sequence[bytes]) -> None:
    """Fills `out` with a private folder for each seat. The issuer's key goes in only encrypted."""
    seats = Seat.deal(ring, masters)
    folders = [server_folder(out, seat.number) for seat in seats]
    for folder in folders:
        folder.mkdir(mode=0o700)
    Engine().ceremony(ring, hera.master_elements(issuer), folders)
    for seat, folder in zip(seats, folders, strict=True):
        Ledger.create(folder)
        seat.save(folder)
        for file in folder.iterdir():
            file.chmod(0o600)
            with file.open("rb") as written:
                os.fsync(written.fileno())


class Keys:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.seat = Seat.load(folder)
        self.ledger = Ledger(folder)
        self.jobs = self.folder / "jobs"
        self.capacity = SLOTS[self.seat.ring] // hera.SLOTS_PER_QUERY

    def claim(self) -> None:
        """Until this process ends."""
        if not try_lock(os.open(self.folder, os.O_RDONLY)):
            raise TwinsealError(f"another FHE server is using {self.folder}")
        self.jobs.mkdir(mode=0o700, exist_ok=True)
