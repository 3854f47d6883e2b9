"""What only the passing of time shows: data that does not come, and alarms that nobody answers.

Any number of processes may sweep. A sweep that finds work takes the log's head, and looks again at the
patients concerned.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, Row, Select, bindparam, func, or_, select

from twinseal.alarms.conditions import Condition
from twinseal.alarms.kinds import LATE_US, MINUTE_US, OUTAGES, Kind
from twinseal.alarms.ledger import ALARMS, LASTING, Ledger, state
from twinseal.crypto import generation_of
from twinseal.db.clock import now_us
from twinseal.db.database import Database
from twinseal.db.tables import OPEN, alarms, assignments, compromises, devices, patients, twins, verdicts
from twinseal.log.journal import journal
from twinseal.patients.queries import ADMITTED
from twinseal.store import fhe_status, waiting
from twinseal.store.model import Verdict

FIRST_DATA_US = 2 * MINUTE_US  # to put a device on
STUCK_US = 10 * MINUTE_US  # before the station hears of an FHE job that cannot go on
AT_ONCE = 100  # patients; ingest waits meanwhile
_BETWEEN_S = 0.02

_Change = Callable[[Ledger], None]


def _latest(verdict: Verdict) -> ColumnElement[int]:
    seq = select(func.max(verdicts.c.seq)).where(
        verdicts.c.device_id == assignments.c.device_id, verdicts.c.verdict == verdict.value
    )
    return func.coalesce(seq.scalar_subquery(), 0).label(verdict.value)


_NOW, _LATE = bindparam("now", type_=BigInteger), bindparam("late", type_=BigInteger)
_BARRED = compromises.c.stolen_position.is_not(None) | compromises.c.cloned_position.is_not(None)
_LAST_US = func.coalesce(twins.c.last_us, 0)
# Batches that come but give no vitals, such as an ECG too slow to analyse, monitor nobody.
_JUDGED_US = func.coalesce(twins.c.vitals_us, twins.c.first_us, 0)
_STALE = (_LAST_US < _LATE) | (_JUDGED_US < _LATE - LATE_US)
_SETTLED = (assignments.c.start_us < bindparam("new")) & (devices.c.registered_us < bindparam("new"))
_WAS_LIVE = (assignments.c.start_us < _LAST_US) & (devices.c.registered_us < _LAST_US)
_UNMONITORED = (
    select(
        assignments.c.patient_id, assignments.c.start_us, _LAST_US.label("last_us"), _BARRED.label("barred")
    )
    .add_columns(_JUDGED_US.label("judged_us"), assignments.c.device_id, waiting.DEFERRED.label("deferred"))
    .add_columns(*map(_latest, (Verdict.ACCEPTED, Verdict.PENDING, Verdict.REJECTED)))
    .join_from(assignments, devices)
    .join(patients, (patients.c.id == assignments.c.patient_id) & ADMITTED)
    .outerjoin(twins, twins.c.patient_id == assignments.c.patient_id)
    .outerjoin(compromises, compromises.c.device_id == assignments.c.device_id)
    .where(assignments.c.start_us <= _NOW, or_(assignments.c.end_us.is_(None), assignments.c.end_us > _NOW))
    .where(_BARRED | (_STALE & (_WAS_LIVE | _SETTLED)))
)
_IS_OUTAGE = alarms.c.kind.in_([kind.value for kind in OUTAGES])
_OUTAGES = LASTING.where(_IS_OUTAGE)
_UNSEEN = (
    LASTING.add_columns(_LAST_US.label("last_us"))
    .outerjoin(twins, twins.c.patient_id == alarms.c.patient_id)
    .where(~_IS_OUTAGE, _LAST_US < _LATE, state.seen_us < _LATE)
)
_UNANSWERED = ALARMS.where(OPEN, state.escalate_us <= _NOW).order_by(alarms.c.priority)


def sweep(db: Database) -> None:
    with db.read() as connection:
        concerned = list(dict.fromkeys(patient for patient, _ in _work(connection, now_us())))
    for first in range(0, len(concerned), AT_ONCE):
        if first:
            time.sleep(_BETWEEN_S)
        with journal(db) as log:
            ledger = Ledger(log)
            for _, change in _work(log.connection, log.time_us, concerned[first : first + AT_ONCE]):
                change(ledger)


def _work(connection: Connection, now: int, only: list[int] | None = None) -> Iterator[tuple[int, _Change]]:
    """The changes that are due, each with its patient."""

    def rows(query: Select[*tuple[Any, ...]]) -> Sequence[Row[*tuple[Any, ...]]]:
        patient = query.selected_columns.patient_id
        if only:  # by the patient's index, the database would walk every alarm that they ever had
            query = query.where((patient if query is _UNMONITORED else patient + 0).in_(only))
        return connection.execute(
            query, {"now": now, "late": now - LATE_US, "new": now - FIRST_DATA_US}
        ).all()

    for alarm in rows(_UNANSWERED):
        yield alarm.patient_id, partial(Ledger.escalate, alarm=alarm)
    outages = _outages(connection, rows(_UNMONITORED), now)
    for alarm in rows(_OUTAGES):
        if outages.pop((alarm.patient_id, alarm.kind), None) is None:
            yield alarm.patient_id, partial(Ledger.end, alarm=alarm, end_us=now)
    for (patient, kind), start_us in outages.items():
        condition = Condition(kind, start_us, now)
        yield patient, partial(Ledger.raise_alarm, patient=patient, condition=condition, past=False)
    # With no data, nothing can be said to be going on. The outage's own alarm takes over.
    for alarm in rows(_UNSEEN):
        yield alarm.patient_id, partial(Ledger.end, alarm=alarm, end_us=max(alarm.seen_us, alarm.last_us))


def _outages(
    connection: Connection, unmonitored: Sequence[Row[*tuple[Any, ...]]], now: int
) -> dict[tuple[int, Kind], int]:
    """Since when each wearer has had no current data, by its cause."""
    found = {}
    held_up = _held_up(connection, [worn.device_id for worn in unmonitored if worn.deferred], now)
    for worn in unmonitored:
        if worn.barred:
            kind = Kind.QUARANTINE
        elif worn.device_id in held_up:
            kind = Kind.UNCHECKED
        elif worn.deferred:  # no current data is expected of it
            if worn.accepted or not worn.rejected:
                continue
            kind = Kind.REJECTED
        elif worn.pending > worn.accepted:
            kind = Kind.UNCHECKED
        else:
            kind = Kind.REJECTED if worn.rejected > worn.accepted else Kind.SILENT
        since_us = worn.last_us if worn.barred or worn.last_us < now - LATE_US else worn.judged_us
        found[worn.patient_id, kind] = max(worn.start_us, since_us)
    return found


def _held_up(connection: Connection, deferred: list[int], now: int) -> set[int]:
    """Those of these devices whose batches wait for a job that has long been stuck."""
    if not deferred:
        return set()
    status = fhe_status.load(connection, now)
    if status.stuck is None or status.stuck.since_us > now - STUCK_US:
        return set()
    served = status.generation if status.stuck.fault == "unserved_panel" else None
    return {device for device in waiting.of_devices(connection, deferred) if generation_of(device) != served}
