"""Copying SQLite's write-ahead log into the database while writers go on.

Left to itself, SQLite does so inside a commit, and every other writer waits for megabytes of scattered pages.
"""

import logging

from twinseal.db.chores import Chores
from twinseal.db.database import Database

_PAUSE_S, _AFTER_FAILURE_S = 0.25, 10.0

logger = logging.getLogger(__name__)


class WriteBack(Chores):
    def __init__(self, db: Database) -> None:
        super().__init__(logger)
        self._db = db
        if db.engine.name == "sqlite":
            self.add("the write-ahead log could not be copied", self._step, retry_s=_AFTER_FAILURE_S)

    def _step(self) -> float:
        with self._db.glance() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)").one()
        return _PAUSE_S
