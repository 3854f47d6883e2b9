"""Batches on the gateway's disk, from before their ack until the backend has committed them."""

import hashlib
import os
import shutil
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from twinseal.errors import TwinsealError
from twinseal.files import try_lock, write_durably

DEFAULT_CAPACITY = 1 << 30
DISK_RESERVE = 32 << 20  # deleting from the spool needs room for its journal
SET_ASIDE_SHARE = 0.25  # rejected batches beyond it give way to new ones, once the spool is full
FILE_NAME = "spool.db"

_VERSION = 1
_APPLICATION = int.from_bytes(b"TSsp")
_PAGE_BYTES = 8192
_SCHEMA = f"""
BEGIN;
CREATE TABLE waiting (id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB NOT NULL UNIQUE, body BLOB NOT NULL);
CREATE TABLE set_aside (
    id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, reason TEXT NOT NULL, body BLOB NOT NULL
);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {_VERSION};
COMMIT;
"""


class SpoolError(TwinsealError):
    """The spool cannot be used."""


class Entry(NamedTuple):
    id: int  # grows with arrival
    body: bytes


class Spool:
    """One process at a time, and any of its threads."""

    def __init__(self, folder: Path, capacity: int = DEFAULT_CAPACITY) -> None:
        self.folder, self.capacity = folder, capacity
        self.refusing = False  # the latest batches could not be stored
        self.discarded = 0  # rejected batches that were deleted to make room
        self.waiting = self.set_aside = self._set_aside_bytes = 0
        self._path = folder / FILE_NAME
        self._lock = threading.RLock()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with ExitStack() as stack, self._guarded():
            directory = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, directory)
            if not try_lock(directory):
                raise SpoolError(f"another gateway is using the spool {folder}")
            if not self._path.exists():
                write_durably(self._path, b"")  # SQLite gives its journal this file's mode
            self._db = stack.enter_context(closing(sqlite3.connect(self._path, check_same_thread=False)))
            self._prepare()
            self._count()
            self._resources = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._resources.close()

    def add(self, batches: Sequence[bytes]) -> None:
        """When this returns they would survive a power cut. A batch that is already waiting is kept once."""
        rows = [(hashlib.sha256(batch).digest(), batch) for batch in batches]
        with self._lock:
            try:
                self._make_room(sum(map(len, batches)))
                with self._guarded(), self._db:
                    added = self._db.executemany("INSERT OR IGNORE INTO waiting VALUES (NULL, ?, ?)", rows)
            except SpoolError:
                self.refusing = True
                raise
            self.refusing = False
            self.waiting += added.rowcount

    def newest(self) -> int:
        return self._number("SELECT max(id) FROM waiting")

    def oldest(self, count: int, after: int = 0, up_to: int = 1 << 62) -> list[Entry]:
        query = "SELECT id, body FROM waiting WHERE id > ? AND id <= ? ORDER BY id LIMIT ?"
        with self._guarded():
            return [Entry(*row) for row in self._db.execute(query, (after, up_to, count))]

    def settle(self, entries: Sequence[Entry], rejected: dict[int, str]) -> None:
        """Forgets the entries, but sets aside the rejected."""
        keep = "INSERT OR IGNORE INTO set_aside SELECT id, digest, ?, body FROM waiting WHERE id = ?"
        with self._guarded():
            count, size = self.set_aside, self._set_aside_bytes
            with self._db:
                for entry in entries:
                    if (
                        entry.id in rejected
                        and self._db.execute(keep, (rejected[entry.id], entry.id)).rowcount
                    ):
                        count, size = count + 1, size + len(entry.body)
                gone = self._db.executemany("DELETE FROM waiting WHERE id = ?", [(e.id,) for e in entries])
            self.waiting -= gone.rowcount
            self.set_aside, self._set_aside_bytes = count, size

    def requeue(self) -> int:
        """Puts what was set aside back among the waiting, in steps that a nearly full disk can take."""
        step = "FROM set_aside WHERE id IN (SELECT id FROM set_aside ORDER BY id LIMIT 256)"
        with self._guarded():
            count = self.set_aside
            while self._number("SELECT min(id) FROM set_aside"):
                with self._db:
                    self._db.execute(f"INSERT OR IGNORE INTO waiting SELECT id, digest, body {step}")
                    self._db.execute(f"DELETE {step}")
            self._count()
            return count

    def room(self) -> int:
        """Bytes until the spool or its disk is full."""
        with self._guarded():
            reusable = self._number("PRAGMA freelist_count") * _PAGE_BYTES
            used = self._number("PRAGMA page_count") * _PAGE_BYTES - reusable
            on_disk = shutil.disk_usage(self.folder).free - DISK_RESERVE + reusable
        return max(0, min(self.capacity - used, on_disk))

    def _make_room(self, size: int) -> None:
        while self.room() < size:
            if self._set_aside_bytes <= self.capacity * SET_ASIDE_SHARE:
                raise SpoolError(f"the spool {self.folder} or its disk is full")
            freed = self._number("SELECT length(body) FROM set_aside ORDER BY id LIMIT 1")
            with self._guarded(), self._db:
                self._db.execute("DELETE FROM set_aside WHERE id = (SELECT min(id) FROM set_aside)")
            self._set_aside_bytes -= freed
            self.set_aside -= 1
            self.discarded += 1

    def _prepare(self) -> None:
        new = not self._number("SELECT count(*) FROM sqlite_master")
        stamp = self._number("PRAGMA application_id"), self._number("PRAGMA user_version")
        if not new and stamp != (_APPLICATION, _VERSION):
            raise SpoolError(f"{self._path} is not a spool of version {_VERSION}")
        self._db.executescript(
            f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "PRAGMA fullfsync = ON; PRAGMA temp_store = MEMORY;" + (_SCHEMA if new else "")
        )

    def _count(self) -> None:
        self.waiting = self._number("SELECT count(*) FROM waiting")
        self.set_aside = self._number("SELECT count(*) FROM set_aside")
        self._set_aside_bytes = self._number("SELECT sum(length(body)) FROM set_aside")

    def _number(self, query: str) -> int:
        with self._guarded():
            return int(self._db.execute(query).fetchone()[0] or 0)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (sqlite3.Error, OSError) as error:
            raise SpoolError(f"cannot use the spool {self._path}: {error}") from None
