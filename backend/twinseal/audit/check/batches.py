"""Every stored batch, against the oracle and against its log entries."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import Any

from sqlalchemy import Connection, Row, Table, exists, func, select, text

from twinseal.audit.check.entries import UNREADABLE
from twinseal.audit.check.orders import Orders
from twinseal.audit.check.report import Report
from twinseal.batch.payload import UnreadablePayload
from twinseal.bundle.report import FORGED_OR_LIED_ABOUT, name_seats
from twinseal.crypto import MalformedBatch, Outcome, Verification, Verifier, format_device, split_batch
from twinseal.db.tables import MOVES, candidates, fhe_waiting, log_entries, pending, reworks, slots, waveforms
from twinseal.errors import TwinsealError
from twinseal.log import entry
from twinseal.store import compromise, fhe_evidence, placement, reading, standing
from twinseal.store.placement import BARRED, PLACED, WITHDRAWN, Recording

_Row = Row[*tuple[Any, ...]]
_Faults = list[tuple[str, str]]
Verify = Callable[[Sequence[bytes]], Verification]

_VALID = ("batch.accepted", "batch.conflict")
_FIELDS = len(waveforms.c) - 1
_VERDICT, _MOVE = log_entries.alias(), log_entries.alias()
_LAST_MOVE = (
    select(func.max(log_entries.c.seq + 0))  # or PostgreSQL may walk the log from its end
    .where(log_entries.c.batch_id == waveforms.c.id, text(MOVES), log_entries.c.kind.in_([PLACED, WITHDRAWN]))
    .correlate(waveforms)
    .scalar_subquery()
)
_SAME_SLOT = (candidates.c.device_id == waveforms.c.device_id, candidates.c.epoch == waveforms.c.epoch)
_BATCHES = (
    select(
        waveforms,
        _VERDICT.c.body.label("verdict"),
        _MOVE.c.body.label("move"),
        slots.c.batch_id.label("holder"),
        select(func.count()).where(*_SAME_SLOT, candidates.c.verified).scalar_subquery().label("rivals"),
        select(candidates.c.digest)
        .where(*_SAME_SLOT, candidates.c.batch_id == waveforms.c.id)
        .limit(1)
        .scalar_subquery()
        .label("digest"),
    )
    .outerjoin_from(waveforms, _VERDICT, (_VERDICT.c.seq == waveforms.c.id) & _VERDICT.c.kind.in_(_VALID))
    .outerjoin(_MOVE, _MOVE.c.seq == _LAST_MOVE)
    .outerjoin(slots, (slots.c.device_id == waveforms.c.device_id) & (slots.c.epoch == waveforms.c.epoch))
    .order_by(waveforms.c.id)
    .execution_options(yield_per=256)
)
_STRAYS = {
    "batch {} is in the log, and is not stored": select(log_entries.c.seq).where(
        log_entries.c.kind.in_(_VALID), ~exists().where(waveforms.c.id == log_entries.c.seq)
    ),
    "batch {} is listed as received, and is not stored": select(candidates.c.batch_id).where(
        ~exists().where(waveforms.c.id == candidates.c.batch_id),
        ~exists().where(pending.c.id == candidates.c.batch_id),
        ~exists().where(fhe_waiting.c.id == candidates.c.batch_id),
    ),
    "a slot of epoch {} is taken, and has no batch": select(slots.c.epoch).where(
        ~exists().where(candidates.c.device_id == slots.c.device_id, candidates.c.epoch == slots.c.epoch)
    ),
}


def check(connection: Connection, verifier: Verifier, verify: Verify, orders: Orders, report: Report) -> None:
    unsettled = set(connection.scalars(select(reworks.c.device_id)))
    for rows in connection.execute(_BATCHES).partitions():
        checked = verify([row.body for row in rows])
        deferred = [r for r, o in zip(rows, checked.outcomes, strict=True) if o is Outcome.AWAITING_FHE]
        by_evidence = _against_evidence(connection, verifier, deferred)
        for i, (row, outcome) in enumerate(zip(rows, checked.outcomes, strict=True)):
            if outcome.pending and row.id not in by_evidence:
                raise TwinsealError(f"batch {row.id} could not be checked: {_cause(checked, i)}")
            batch = Recording(*row[:_FIELDS])
            faults = (
                by_evidence[row.id] if outcome.pending else _against_oracle(batch, row.body, outcome, orders)
            )
            faults += _against_log(batch, row, orders, batch.device_id in unsettled)
            if batch.device_id not in unsettled:
                faults += _against_slot(connection, batch, row, orders)
            for kind, fault in faults:
                where = f"device {format_device(batch.device_id)}, epoch {batch.epoch}"
                report.add(kind, f"batch {batch.id} ({where}) {fault}")
        report.batches += sum(bool(row.body) for row in rows)
        report.deleted_batches += sum(not row.body for row in rows)
    for message, query in _STRAYS.items():
        for number in connection.scalars(query.execution_options(yield_per=1000)):
            report.add("missing", message.format(number))
    for table in (pending, fhe_waiting):
        _check_pending(connection, table, report)


def _against_evidence(connection: Connection, verifier: Verifier, rows: Sequence[_Row]) -> dict[int, _Faults]:
    """INF-HORS batches, by id. What the FHE servers certified is stored, so none is asked."""
    kept = fhe_evidence.find(connection, [row.id for row in rows])
    outcomes = verifier.check([row.body for row in rows], [kept.get(row.id) for row in rows])
    faults: dict[int, _Faults] = {row.id: [] for row in rows}
    for row, outcome in zip(rows, outcomes, strict=True):
        if row.id not in kept:
            faults[row.id].append(("missing", "has lost what the FHE servers certified for it"))
        elif outcome is not Outcome.VERIFIED:
            faults[row.id].append(("signature", f"does not verify against its stored evidence ({outcome})"))
    return faults


def _cause(checked: Verification, position: int) -> str:
    if accused := checked.accused.get(position):
        return f"{name_seats(accused)} sent a false share, or --panel-url is in the wrong order"
    cause = checked.oracle_error or checked.outcomes[position]
    return (
        f"no share from {name_seats(sorted(checked.absent))} (--panel-url): {cause}"
        if checked.absent
        else cause
    )


def _against_oracle(batch: Recording, body: bytes, outcome: Outcome, orders: Orders) -> _Faults:
    if not body:
        declared = batch.id <= orders.deleted.get(batch.device_id, 0)
        return [] if declared else [("missing", "has lost its bytes, and the log declares no deletion")]
    if outcome is Outcome.BAD_SIGNATURE and split_batch(body).scheme.split:
        return [("signature", f"does not verify: {FORGED_OR_LIED_ABOUT}")]
    return [] if outcome is Outcome.VERIFIED else [("signature", f"does not verify ({outcome})")]


def _against_log(batch: Recording, row: _Row, orders: Orders, unsettled: bool) -> Iterator[tuple[str, str]]:
    try:
        verdict = entry.decode(row.verdict)
        last = entry.decode(row.move) if row.move else verdict
        logged = verdict.detail["digest"], verdict.detail["received_us"], verdict.detail.get("pending_seq")
    except UNREADABLE:
        yield "batch", "has no verdict in the log"
        return
    digest = sha256(row.body).digest() if row.body else row.digest or b""
    if logged != (digest.hex(), batch.received_us, batch.pending_seq) or digest != row.digest:
        yield "batch", "is not the one that the log records"
    if row.body and not _described(batch, row.body):
        yield "batch", "is filed under a device, epoch or time that its bytes do not have"
    owners = {link.kind: link.owner for link in last.links}
    patient = owners.get(entry.PATIENT) if last.kind in (PLACED, "batch.accepted") else None
    if patient != batch.patient_id or (patient is None) == (batch.hold is None):
        yield "attribution", f"is stored for {_whom(batch.patient_id)}, and logged for {_whom(patient)}"
    elif patient is not None:
        by_hand = last.kind == PLACED and "reason" in last.detail
        if batch.start_us != last.detail.get("start_us"):
            yield "attribution", "is stored at another time than the log gives"
        elif not (by_hand or unsettled or orders.covers(batch)):
            yield "attribution", f"is in the twin of {_whom(patient)}, who did not wear the device then"


def _whom(patient: int | None) -> str:
    return "nobody" if patient is None else f"patient {patient}"


def _described(batch: Recording, body: bytes) -> bool:
    try:
        signed = split_batch(body)
    except MalformedBatch:
        return False
    again = Recording(batch.id, signed.device, signed.epoch, batch.received_us)
    with suppress(UnreadablePayload):
        again.describe(reading.payload_of(body))
    placing = ("start_us", "patient_id", "hold", "slack_us", "pending_seq")
    return batch == replace(again, **{name: getattr(batch, name) for name in placing})


def _against_slot(
    connection: Connection, batch: Recording, row: _Row, orders: Orders
) -> Iterator[tuple[str, str]]:
    rivals, state = [batch], orders.compromises.get(batch.device_id, compromise.Compromise())
    if row.rivals > 1:
        others = compromise.batches_in(batch.device_id, batch.epoch)
        rivals += placement.find(connection, waveforms.c.id.in_(others), waveforms.c.id != batch.id)
    holder = standing.holder(rivals, state)
    if row.holder != (holder and holder.id):
        yield "slot", "has a slot that names the wrong batch"
    due = standing.bar(batch, rivals, state)
    if due != (batch.hold if batch.hold in BARRED else None):
        yield "slot", f"should be held as {due}" if due else f"is held as {batch.hold} without cause"


def _check_pending(connection: Connection, table: Table, report: Report) -> None:
    query = select(table.c.id, table.c.body, log_entries.c.body).outerjoin_from(
        table, log_entries, log_entries.c.seq == table.c.id
    )
    for number, body, logged in connection.execute(query.execution_options(yield_per=256)):
        report.pending_batches += 1
        with suppress(*UNREADABLE):
            if entry.decode(logged).detail["digest"] == sha256(body).hexdigest():
                continue
        report.add("batch", f"pending batch {number} is not the one that the log records")
