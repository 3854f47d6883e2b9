"""Every change to an alarm. Each holds the log's head, so processes take turns, and is a log entry.

What was raised is never rewritten. `alarm_events` only grows, and `alarm_states` is where the events lead.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal

from sqlalchemy import Row, bindparam, exists, insert, select, update

from twinseal.alarms.conditions import Condition
from twinseal.alarms.kinds import MINUTE_US, PACES, RULES, Priority
from twinseal.analysis.model import VERSION
from twinseal.db.tables import OPEN, alarm_events, alarm_outbox, alarm_states, alarms, patients, webhook
from twinseal.log.journal import Journal
from twinseal.metrics import ALARM_DELAY_SECONDS
from twinseal.patients.queries import ADMITTED

Action = Literal["raised", "ended", "resumed", "acknowledged", "silenced", "escalated", "superseded"]
Alarm = Row[*tuple[Any, ...]]  # of ALARMS
Report = tuple[int, Condition, bool]  # the patient, the condition, and whether it is past

state = alarm_states.c
ALARMS = select(alarms, *list(state)[1:]).join_from(alarms, alarm_states)
LASTING = ALARMS.where(OPEN, state.end_us.is_(None))
_NEAR = ALARMS.where(
    alarms.c.patient_id.in_(bindparam("patients", expanding=True)),
    alarms.c.kind.in_(bindparam("kinds", expanding=True)),
    state.end_us.is_(None) | (state.end_us > bindparam("since")),
).order_by(alarms.c.past, alarms.c.id.desc())
_PROLONG = update(alarm_states).where(state.alarm_id == bindparam("alarm"))

_STILL_URGENT_US = 15 * MINUTE_US  # a past high alarm this recent sounds: the patient may be on the floor
_LONGEST_WAIT_US = 60 * MINUTE_US


def _meets(alarm: Alarm, condition: Condition) -> bool:
    reach_us = RULES[condition.kind].clear_us
    ended_before = alarm.end_us is not None and alarm.end_us <= condition.start_us - reach_us
    return not ended_before and alarm.start_us < condition.seen_us + reach_us


def _is_part(alarm: Alarm, condition: Condition) -> bool:
    within = condition.start_us <= alarm.seen_us and alarm.start_us <= condition.seen_us
    return within and alarm.end_us is not None and not alarm.superseded


class Ledger:
    def __init__(self, log: Journal) -> None:
        self._log, self._connection, self._now = log, log.connection, log.time_us
        self._notify = self._connection.scalar(select(exists(webhook)))
        self._prolonged: list[dict[str, int | None]] = []

    def report(self, reports: Iterable[Report]) -> None:
        """A condition that meets an alarm of its kind is that alarm, so reporting it again does no harm.

        A worker that lags reports every lasting condition in every round, so they are taken in bulk.
        """
        wave: dict[tuple[int, str], Report] = {}
        for report in reports:
            key = (report[0], report[1].kind.value)
            if key in wave:  # it must see what the earlier one did
                self._report_apart(wave)
                wave = {}
            wave[key] = report
        self._report_apart(wave)

    def _report_apart(self, reports: dict[tuple[int, str], Report]) -> None:
        """By patient and kind, so that none bears on another."""
        if not reports:
            return
        wanted = {
            "patients": list({patient for patient, _ in reports}),
            "kinds": list({kind for _, kind in reports}),
            "since": min(c.start_us - RULES[c.kind].clear_us for _, c, _ in reports.values()),
        }
        near = defaultdict(list)
        for alarm in self._connection.execute(_NEAR, wanted).all():
            near[alarm.patient_id, alarm.kind].append(alarm)
        for key, (patient, condition, past) in reports.items():
            self._report(patient, condition, past, [alarm for alarm in near[key] if _meets(alarm, condition)])
        if self._prolonged:
            self._connection.execute(_PROLONG, self._prolonged)
            self._prolonged = []

    def _report(self, patient: int, condition: Condition, past: bool, known: list[Alarm]) -> None:
        if not known:
            self.raise_alarm(patient, condition, past=past)
        elif known[0].past and not past and condition.seen_us > known[0].seen_us:  # it reaches the present
            self.raise_alarm(patient, condition, past=False)
            for alarm in known:
                self.supersede(alarm, replaced=True)
        elif len(parts := [alarm for alarm in known if _is_part(alarm, condition)]) > 1 and past:
            first, *others = sorted(parts, key=lambda alarm: alarm.start_us)  # a gap had divided it
            self._follow(first, condition, past)
            for alarm in others:
                self.supersede(alarm)
        else:
            self._follow(known[0], condition, past)

    def raise_alarm(self, patient: int, condition: Condition, *, past: bool) -> None:
        priority = RULES[condition.kind].priority
        if past and priority is Priority.TECHNICAL:
            return
        if not self._connection.scalar(select(exists().where(patients.c.id == patient, ADMITTED))):
            return
        facts: dict[str, Any] = {
            "priority": priority.value,
            "start_us": condition.start_us,
            "past": past,
            "version": VERSION,
        }
        facts |= {"value": condition.value, "threshold": condition.threshold}
        named = {"patient_id": patient, "kind": condition.kind.value, "raised_us": self._now}
        alarm = self._connection.execute(insert(alarms).returning(alarms), facts | named).one()
        urgent = priority is Priority.HIGH and condition.seen_us > self._now - _STILL_URGENT_US
        sounds = urgent or not (past or condition.over)
        first = {
            "alarm_id": alarm.id,
            "seen_us": condition.seen_us,
            "end_us": condition.seen_us if past or condition.over else None,
            "open": sounds or past,
            "escalate_us": self._now + PACES[priority].escalate_us if sounds else None,
        }
        self._connection.execute(insert(alarm_states), first)
        self._record(alarm, "raised", facts)
        if not past:
            ALARM_DELAY_SECONDS.labels(priority).observe(max(self._now - condition.start_us, 0) / 1e6)

    def end(self, alarm: Alarm, end_us: int) -> None:
        """A high alarm latches: it goes on until somebody has acknowledged it."""
        latched = alarm.priority == Priority.HIGH and not alarm.acknowledged
        self._set(alarm, end_us=end_us, seen_us=end_us, **({} if latched else _CLOSED))
        self._record(alarm, "ended", {"end_us": end_us})

    def acknowledge(self, alarm: Alarm, by: int, note: str) -> None:
        remind_us = PACES[alarm.priority].remind_us
        if alarm.end_us is not None:
            self._set(alarm, acknowledged=True, **_CLOSED)
        elif remind_us is None:
            self._set(alarm, acknowledged=True, escalation=0, escalate_us=None, quiet_until_us=None)
        else:
            self._set(alarm, acknowledged=True, escalation=0, **self._quiet(alarm, remind_us))
        self._record(alarm, "acknowledged", {"by": by, "note": note})

    def silence(self, alarm: Alarm, by: int, span_us: int) -> None:
        if alarm.escalate_us is not None:  # otherwise it makes no sound
            self._set(alarm, **self._quiet(alarm, span_us))
            self._record(alarm, "silenced", {"by": by, "until_us": self._now + span_us})

    def escalate(self, alarm: Alarm) -> None:
        level = alarm.escalation + 1
        wait_us = min(PACES[alarm.priority].escalate_us << min(level, 8), _LONGEST_WAIT_US)
        self._set(alarm, escalation=level, escalate_us=self._now + wait_us)
        self._record(alarm, "escalated", {"level": level})

    def supersede(self, alarm: Alarm, *, replaced: bool = False) -> None:
        """It stays on the station until it is answered, unless another alarm has taken its place."""
        if not alarm.superseded:
            self._set(alarm, superseded=True, **(_CLOSED if replaced else {}))
            self._record(alarm, "superseded", {"version": VERSION})

    def _follow(self, alarm: Alarm, condition: Condition, past: bool) -> None:
        seen_us = condition.seen_us
        if alarm.end_us is None and condition.over:
            if seen_us >= alarm.seen_us:
                self.end(alarm, seen_us)
        elif seen_us <= alarm.seen_us:
            return
        elif alarm.end_us is None:
            self._prolonged.append({"alarm": alarm.id, "seen_us": seen_us, "end_us": None})
        elif past or condition.over:
            self._prolonged.append({"alarm": alarm.id, "seen_us": seen_us, "end_us": seen_us})
        else:
            self._set(alarm, seen_us=seen_us, end_us=None, open=True, **self._quiet(alarm, 0))
            self._record(alarm, "resumed", {})

    def _quiet(self, alarm: Alarm, span_us: int) -> dict[str, int]:
        until_us = self._now + span_us
        return {"quiet_until_us": until_us, "escalate_us": until_us + PACES[alarm.priority].escalate_us}

    def _set(self, alarm: Alarm, **changes: Any) -> None:
        self._connection.execute(update(alarm_states).where(state.alarm_id == alarm.id), changes)

    def _record(self, alarm: Alarm, action: Action, detail: dict[str, Any]) -> None:
        named = {"alarm": alarm.kind, "alarm_id": alarm.id}
        seq = self._log.add(f"alarm.{action}", named | detail, patient=alarm.patient_id)
        event = {"seq": seq, "alarm_id": alarm.id, "time_us": self._now, "action": action}
        event |= {"by_id": detail.get("by")} | {key: detail.get(key) for key in ("note", "until_us", "level")}
        self._connection.execute(insert(alarm_events), event)
        if self._notify:
            self._connection.execute(insert(alarm_outbox), {"seq": seq, "due_us": self._now, "attempts": 0})


_CLOSED = {"open": False, "escalate_us": None, "quiet_until_us": None}
