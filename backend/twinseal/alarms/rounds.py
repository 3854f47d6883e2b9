"""The threads that sweep and deliver. A slow webhook holds up no alarm."""

import logging

from twinseal.alarms import watch, webhook
from twinseal.alarms.kinds import LATE_US
from twinseal.db.chores import Chores
from twinseal.db.clock import SECOND_US
from twinseal.db.database import Database

_SWEEP_S, _DELIVER_S, _BUSY_S = 2.0, 0.5, 0.02

logger = logging.getLogger(__name__)


class Rounds(Chores):
    def __init__(self, db: Database, courier: webhook.Courier | None) -> None:
        super().__init__(logger)
        self._db, self._courier = db, courier
        self.add(
            "the alarms could not be swept",
            self._sweep,
            first_s=LATE_US / SECOND_US,  # after a restart, gateways get as long as any late data does
        )
        if courier:
            self.add(
                "the alarms could not be delivered", lambda: _BUSY_S if courier.deliver(db) else _DELIVER_S
            )

    def _sweep(self) -> float:
        watch.sweep(self._db)
        return _SWEEP_S

    def start(self) -> None:
        webhook.switch(self._db, on=self._courier is not None)
        super().start()

    def stop(self) -> None:
        super().stop()
        if self._courier:
            self._courier.close()
