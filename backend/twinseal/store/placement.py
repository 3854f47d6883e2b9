"""When a verified batch was recorded, and whose it is."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, func, or_, select, update

from twinseal.batch.payload import MAX_SPAN_US, Anchor, Payload
from twinseal.db import bulk
from twinseal.db.clock import SECOND_US
from twinseal.db.tables import assignments, candidates, waveforms
from twinseal.log.journal import Journal
from twinseal.store.deletion import declared_through
from twinseal.store.model import Hold

# A batch cannot end after it was received, give or take a gateway's clock.
MAX_AHEAD_US = 5 * SECOND_US
MAX_AGE_US = 366 * 86_400 * SECOND_US
FOREVER = 1 << 62

PLACED, WITHDRAWN = "batch.placed", "batch.withdrawn"
UNDATED = (Hold.NO_ANCHOR, Hold.IMPLAUSIBLE_CLOCK)
UNOWNED = (Hold.NO_WEARER, Hold.WEARER_CHANGED)
BARRED = (Hold.CONFLICT, Hold.QUARANTINED)  # no person or anchor can place these


@dataclass(slots=True)
class Recording:
    """A row of `waveforms` without its bytes."""

    id: int
    device_id: int
    epoch: int
    received_us: int
    boot: int | None = None
    uptime_us: int | None = None
    from_us: int = 0
    to_us: int = 0
    start_us: int | None = None
    patient_id: int | None = None
    hold: str | None = Hold.UNREADABLE
    slack_us: int | None = None
    pending_seq: int | None = None

    def after(self, position: int | None) -> bool:
        """Whether it was received after that place in the log."""
        return position is not None and (self.pending_seq or self.id) > position

    def describe(self, payload: Payload) -> None:
        self.boot, self.uptime_us, self.hold = payload.status.boot, payload.status.uptime_us, Hold.NO_ANCHOR
        if payload.runs:
            self.from_us = min([run.offset_us for run in payload.runs])
            self.to_us = max([run.offset_us + run.duration_us for run in payload.runs])

    def date(self, anchor: Anchor) -> bool:
        """Whether the date is plausible."""
        assert self.uptime_us is not None
        self.start_us = anchor.date(self.uptime_us)
        plausible = -MAX_AGE_US <= self.start_us + self.to_us - self.received_us <= MAX_AHEAD_US
        self.hold = Hold.NO_WEARER if plausible else Hold.IMPLAUSIBLE_CLOCK
        return plausible

    def row(self, body: bytes) -> tuple[Any, ...]:
        return (
            *(self.id, self.device_id, self.epoch, self.received_us, self.boot, self.uptime_us),
            *(self.from_us, self.to_us, self.start_us, self.patient_id, self.hold and str(self.hold)),
            *(self.slack_us, self.pending_seq, body),
        )


class _Wear(NamedTuple):
    patient: int
    start_us: int
    end_us: int


class _Gap(NamedTuple):
    """A span in which no stored batch starts, and the lowest epoch of those after it."""

    from_us: int
    to_us: int
    epoch: int | None


_NEWEST = select(func.max(waveforms.c.start_us)).where(waveforms.c.patient_id == assignments.c.patient_id)
_LATER = (waveforms.c.patient_id == bindparam("patient")) & (waveforms.c.start_us > bindparam("after"))
_NEXT = select(func.min(waveforms.c.start_us)).where(_LATER).correlate(None).scalar_subquery()
# Epochs grow with time, so the lowest of the later ones is among the next few.
_GAP = select(_NEXT, func.min(waveforms.c.epoch)).where(
    _LATER, waveforms.c.start_us <= _NEXT + 2 * MAX_SPAN_US, waveforms.c.device_id == bindparam("device")
)
_ASSIGNMENTS = (
    select(_NEWEST.scalar_subquery(), assignments.c.device_id, assignments.c.patient_id)
    .add_columns(assignments.c.start_us, assignments.c.end_us)
    .where(
        assignments.c.device_id.in_(bindparam("devices", expanding=True)),
        or_(assignments.c.end_us.is_(None), assignments.c.end_us > bindparam("since")),
    )
    .order_by(assignments.c.device_id, assignments.c.start_us)
)


class Wearers:
    """Who wore some devices, from a time on."""

    def __init__(self, connection: Connection, devices: Collection[int], since_us: int) -> None:
        self._wears: defaultdict[int, list[_Wear]] = defaultdict(list)
        self._connection = connection
        self._stored_us: dict[int, int] = {}  # when each patient's newest stored batch starts
        self._given: dict[int, tuple[int, int]] = {}  # start and epoch of each device's newest given out here
        self._gaps: dict[tuple[int, int], _Gap] = {}  # a backlog fills one, and the log is locked meanwhile
        rows = connection.execute(_ASSIGNMENTS, {"devices": list(devices), "since": since_us}).all()
        for newest_us, device, patient, start_us, end_us in rows:
            self._stored_us[patient] = newest_us or 0
            wears = self._wears[device]
            if wears and wears[-1].patient == patient and wears[-1].end_us == start_us:
                start_us = wears.pop().start_us
            wears.append(_Wear(patient, start_us, FOREVER if end_us is None else end_us))

    def at(self, device: int, time_us: int) -> int | None:
        return next((w.patient for w in self._wears[device] if w.start_us <= time_us < w.end_us), None)

    def attribute(self, batch: Recording) -> None:
        """Give a dated batch to whoever wore the device throughout it, or say why nobody did."""
        assert batch.start_us is not None
        slack_us = batch.slack_us or 0
        begin = batch.start_us + batch.from_us - slack_us
        end = max(batch.start_us + batch.to_us + slack_us, begin + 1)
        batch.patient_id, batch.hold = None, Hold.NO_WEARER
        for patient, start_us, end_us in self._wears[batch.device_id]:
            if start_us <= begin and end <= end_us:
                if self._backdated(batch, patient):
                    batch.hold = Hold.IMPLAUSIBLE_CLOCK
                    return
                batch.patient_id, batch.hold = patient, None
                this = (batch.start_us, batch.epoch)
                self._given[batch.device_id] = max(this, self._given.get(batch.device_id, this))
                return
            if start_us < end and begin < end_us:
                batch.hold = Hold.WEARER_CHANGED

    def _backdated(self, batch: Recording, patient: int) -> bool:
        """Whether it claims to precede an earlier epoch. A stolen device cannot sign past epochs again,
        but could otherwise rewrite the twin's past by dating new ones into it."""
        assert batch.start_us is not None
        after_us = batch.start_us + MAX_AHEAD_US  # an anchor that ran ahead may be set back by this much
        given_us, given_epoch = self._given.get(batch.device_id, (after_us, 0))
        if given_us > after_us and given_epoch < batch.epoch:
            return True
        if self._stored_us[patient] <= after_us:
            return False
        gap = self._gaps.get((patient, batch.device_id))
        if gap is None or not gap.from_us <= after_us < gap.to_us:
            later = {"patient": patient, "device": batch.device_id, "after": after_us}
            gap = _Gap(after_us, *self._connection.execute(_GAP, later).one())
            self._gaps[patient, batch.device_id] = gap
        return gap.epoch is not None and gap.epoch < batch.epoch


def earliest(batches: Iterable[Recording], default: int) -> int:
    begins = (b.start_us + b.from_us - (b.slack_us or 0) for b in batches if b.start_us is not None)
    return min([default, *begins])


def find(connection: Connection, *conditions: ColumnElement[bool]) -> list[Recording]:
    query = select(*list(waveforms.c)[:-1]).where(*conditions).order_by(*waveforms.c["device_id", "epoch"])
    return [Recording(*row) for row in connection.execute(query)]


def held(
    connection: Connection, devices: Iterable[int], holds: Iterable[Hold], *more: ColumnElement[bool]
) -> list[Recording]:
    # SQLite uses a partial index only if the query repeats its condition.
    reasons = waveforms.c.hold.is_not(None) & waveforms.c.hold.in_([hold.value for hold in holds])
    return find(connection, waveforms.c.device_id.in_(list(devices)), reasons, *more)


def place(log: Journal, batches: Sequence[Recording], by: int | None) -> None:
    """Store what has become of held batches, giving the dated ones to their wearers."""
    wearers = Wearers(log.connection, {batch.device_id for batch in batches}, earliest(batches, log.time_us))
    for batch in batches:
        if batch.hold in UNOWNED:
            wearers.attribute(batch)
    save(log, batches, {"by": by})


def save(log: Journal, batches: Sequence[Recording], detail: dict[str, Any]) -> None:
    """Store the standing of batches that were in no twin, and log those that now are."""
    _log(log, PLACED, batches, detail)
    _update(log.connection, batches)


def withdraw(
    log: Journal, batches: Sequence[Recording], hold: Hold, by: int | None, reason: str | None = None
) -> None:
    """Take batches out of their twins. Their bytes and dates stay."""
    _log(log, WITHDRAWN, batches, {"by": by, "reason": reason or hold})
    for batch in batches:
        batch.patient_id, batch.hold = None, hold
    _update(log.connection, batches)


def _log(log: Journal, kind: str, batches: Sequence[Recording], detail: dict[str, Any]) -> None:
    owned = [batch for batch in batches if batch.patient_id is not None]
    rows = bulk.lookup(log.connection, candidates, {(batch.device_id, batch.epoch) for batch in owned})
    digests = {batch: digest.hex() for _, _, digest, _, batch in rows}
    deleted = {device: declared_through(log.connection, device) for device in {b.device_id for b in owned}}
    for b in owned:
        own = {"batch": b.id, "digest": digests[b.id], "epoch": b.epoch, "start_us": b.start_us}
        if b.id <= deleted[b.device_id]:  # this patient's chain may have no other word of it
            own["deleted"] = True
        log.add(kind, detail | own, patient=b.patient_id, device=b.device_id, batch=b.id)


def _update(connection: Connection, batches: Sequence[Recording]) -> None:
    if batches:
        connection.execute(
            update(waveforms).where(waveforms.c.id == bindparam("batch")),
            [
                {
                    "batch": b.id,
                    "start_us": b.start_us,
                    "patient_id": b.patient_id,
                    "hold": b.hold and str(b.hold),
                    "slack_us": b.slack_us,
                }
                for b in batches
            ],
        )
