from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from types import SimpleNamespace

import numpy as np
import pytest
from sqlalchemy import delete, update

from tests.analysis.test_motion import still, tumble, walk
from tests.backend.bedside import Bedside, beats, flat, raise_alarm
from tests.backend.rig import RATE, S
from tests.backend.test_summary import HOUR, steps, store
from twinseal.alarms import watch
from twinseal.alarms.conditions import Limits
from twinseal.alarms.kinds import Kind
from twinseal.analysis.model import SEGMENT_US
from twinseal.db import tables
from twinseal.twin import worker

sqlite_only = pytest.mark.parametrize("db", ["sqlite"], indirect=True)


@pytest.fixture
def bed(rig, monkeypatch):
    return Bedside(rig, monkeypatch)


def test_a_high_alarm_latches_escalates_and_is_closed_by_a_note(bed):
    bed.play(beats(60, 20))
    bed.play(flat(14))
    assert bed.open("kind", "priority", "past", "end_us")[0] == ("asystole", "high", False, None)
    bed.play(beats(60, 70))
    assert bed.open("kind", "sounding", "escalation") == [("asystole", True, 1)]
    assert bed.answer("silence", minutes=6).json()["detail"].endswith("5 minutes at most")
    bed.answer("acknowledgement", note="<b>Seen</b>").raise_for_status()
    assert bed.open() == []
    assert bed.history() == ["asystole raised ended escalated acknowledged"]
    last = bed.rig.get(f"{bed.path}/alarms")["alarms"][0]["events"][-1]
    assert (last["by"], last["note"]) == ("ada", "<b>Seen</b>")


def test_one_alarm_for_an_episode_across_a_crash_and_a_rebuild(bed, monkeypatch):
    bed.play(beats(60, 20))
    with monkeypatch.context() as patch:
        patch.setattr(worker, "_write", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            bed.play(flat(10))
    assert bed.open() == ["asystole"]
    for signal in (flat(6), flat(6), beats(60, 20)):
        bed.rig.crash_worker()
        bed.play(signal)
    bed.answer("acknowledgement").raise_for_status()
    raised = bed.rig.rows(tables.alarms)
    with bed.rig.db.write() as connection:
        connection.execute(update(tables.twin_cursor).values(seq=0))
        connection.execute(delete(tables.twins))
        connection.execute(delete(tables.segments))
    monkeypatch.setattr(worker, "ROUND_ENTRIES", 7)
    bed.rig.crash_worker()
    bed.rig.settle()
    assert (bed.rig.rows(tables.alarms), bed.open()) == (raised, [])
    assert bed.history() == ["asystole raised ended acknowledged"]
    bed.play(flat(10))
    assert bed.open("kind", "sounding") == [("asystole", True)]


@sqlite_only
def test_limits_are_the_patients_own_and_do_not_judge_the_past(bed):
    bed.play(beats(120, 30))
    assert bed.rig.api.put(f"{bed.path}/limits", json=Limits(low=150)._asdict()).status_code == 422
    bed.wait(2)
    bed.rig.api.put(f"{bed.path}/limits", json=Limits(high=100)._asdict()).raise_for_status()
    bed.rig.settle()
    assert bed.open() == []
    bed.play(beats(120, 20))
    assert bed.open("kind", "priority", "value", "threshold") == [("tachycardia", "medium", 120, 100)]
    bed.play(beats(60, 40))
    assert (bed.open(), bed.history()) == ([], ["tachycardia raised ended"])
    bed.play(beats(24, 30))
    assert bed.open("kind", "priority") == [("extreme_bradycardia", "high"), ("bradycardia", "medium")]


@sqlite_only
@pytest.mark.parametrize("crash", [False, True])
def test_live_data_does_not_put_off_an_alarm_from_late_data(bed, monkeypatch, crash):
    seconds = [0.0]
    monkeypatch.setattr(worker, "time", SimpleNamespace(monotonic=lambda: seconds[0]))
    bed.play(beats(60, 10))
    late = bed.record(np.concatenate([beats(60, 10), flat(10), beats(60, 10)]))
    bed.play(beats(60, 2))
    bed.deliver(late)
    if crash:
        bed.rig.crash_worker()
    for _ in range(3):
        seconds[0] += 2
        bed.play(beats(60, 2))
    assert bed.open("kind", "past") == [("asystole", True)]


@sqlite_only
@pytest.mark.parametrize("overtaken", [False, True])
def test_an_episode_in_late_data_is_past(bed, overtaken):
    bed.play(beats(60, 10))
    late = bed.record(np.concatenate([beats(60, 10), flat(10), beats(60, 50)]))
    if overtaken:
        bed.play(beats(60, 10))
    bed.deliver(late)
    bed.rig.settle()
    assert bed.open("kind", "past") == [("asystole", True)]
    [(start_us, end_us)] = bed.open("start_us", "end_us")
    assert bed.wearable.start_us + 18 * S < start_us < end_us < bed.wearable.start_us + 32 * S


@sqlite_only
def test_a_late_episode_that_reaches_the_present_becomes_a_present_alarm(bed):
    late = bed.record(beats(150, 80))
    bed.deliver(late[:15])
    assert ("tachycardia", True, False) in bed.open("kind", "past", "sounding")
    bed.deliver(late[15:])
    assert bed.open("kind", "past", "sounding") == [("tachycardia", False, True)]


@sqlite_only
def test_an_alarm_outlasts_a_break_in_the_data_as_one_alarm(bed):
    bed.play(beats(150, 30))
    late = bed.record(beats(150, 40))
    bed.wait(0)
    assert bed.open() == ["silent"]
    bed.deliver(late)
    assert bed.history() == ["tachycardia raised ended resumed", "silent raised ended"]


def test_withdrawn_data_supersedes_its_alarm_and_quarantine_raises_one(bed):
    bed.play(beats(60, 20))
    stolen_us = bed.now_us + S
    bed.play(np.concatenate([beats(60, 10), flat(10), beats(60, 20)]))
    bed.rig.settle()
    assert bed.open("kind", "superseded") == [("asystole", False)]
    bed.rig.post(f"/devices/{bed.wearable.id}/revocation", stolen_us=stolen_us, reason="lost")
    bed.rig.settle()
    bed.wait(0)
    assert bed.open("kind", "superseded") == [("asystole", True), ("quarantine", False)]


def test_a_silent_device_escalates_is_silenced_reminds_and_ends_with_its_assignment(bed):
    bed.play(beats(60, 4))
    waits = [(28, []), (4, [(True, 0)]), (179, [(True, 0)]), (1, [(True, 1)])]
    for seconds, expected in waits:
        bed.wait(seconds)
        assert bed.open("sounding", "escalation") == expected
    for answer, more, quiet_s in (("silence", {"minutes": 2}, 120), ("acknowledgement", {}, 1800)):
        bed.answer(answer, **more).raise_for_status()
        bed.wait(quiet_s - 1)
        assert bed.open("kind", "sounding") == [("silent", False)]
        bed.wait(1)
        assert bed.open("kind", "sounding") == [("silent", True)]
    bed.rig.post("/assignments/1/end")
    bed.wait(1)
    assert (bed.open(), bed.history()) == ([], ["silent raised escalated silenced acknowledged ended"])


@pytest.mark.parametrize("db", ["postgresql"], indirect=True)
def test_sweeps_side_by_side_do_each_thing_once(bed):
    for _ in range(2):
        bed.now_us += 200 * S
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(watch.sweep, [bed.rig.db] * 6))
    assert bed.history() == ["silent raised escalated"]


def test_one_sweep_reaches_every_wearer_who_falls_silent(bed, monkeypatch):
    monkeypatch.setattr(watch, "AT_ONCE", 2)
    wearers = [bed.patient, *(bed.rig.wearer(bed.now_us)[0] for _ in range(4))]
    for escalation in (0, 1):
        bed.wait(200)
        assert sorted(bed.open("patient_id", "kind", "escalation")) == [
            (p, "silent", escalation) for p in wearers
        ]


@sqlite_only
def test_a_device_that_never_sends_is_given_time_to_be_put_on(bed):
    bed.wait(119)
    assert bed.open() == []
    bed.wait(2)
    assert bed.open() == ["silent"]


@sqlite_only
def test_each_technical_fault_has_its_alarm(bed):
    bed.play(beats(60, 10))
    bed.play(flat(80), lead_off=True)
    assert bed.open("kind", "priority") == [("lead_off", "technical")]
    bed.play(np.random.default_rng(1).normal(0, 300, (80 * RATE, 1)).astype("<i2"))
    assert bed.open() == ["noise"]
    bed.play(beats(60, 40), battery_mv=7400)
    assert bed.open() == []
    bed.play(beats(60, 40), battery_mv=6900)
    assert bed.open("kind", "value") == [("battery", 6900)]
    bed.deliver([batch[:-1] + bytes([batch[-1] ^ 1]) for batch in bed.record(beats(60, 40))])
    assert bed.open() == ["rejected"]
    bed.rig.oracle = None
    bed.play(beats(60, 4))
    assert bed.open() == ["unchecked"]


@sqlite_only
def test_a_departure_from_the_baseline_is_one_medium_alarm(bed):
    until_us = bed.now_us // SEGMENT_US * SEGMENT_US
    usual, raised = (until_us - 7 * HOUR, 6 * HOUR, 64.0), (until_us - HOUR, HOUR, 96.0)
    store(bed.rig.db, steps(*usual, activity=None) + steps(*raised, activity=None))
    bed.play(beats(96, 300))
    bed.rig.crash_worker()
    bed.play(beats(96, 80))
    assert bed.open("kind", "priority", "value", "threshold") == [("baseline", "medium", 96, 64)]
    assert bed.history() == ["baseline raised"]


@sqlite_only
def test_a_fall_is_one_high_alarm_that_waits_for_its_answer(bed):
    motion = np.vstack([walk(20), tumble(), still(39.4, 90)])
    bed.play(beats(72, 60), motion=iter(motion.reshape(-1, 100, 3)))
    bed.rig.settle()
    assert bed.open("kind", "priority", "past", "sounding") == [("fall", "high", False, True)]
    [(start_us, end_us)] = bed.open("start_us", "end_us")
    assert start_us < bed.wearable.start_us + 20.5 * S < end_us


@sqlite_only
@pytest.mark.parametrize(("motion", "kind"), [(None, "silent"), (repeat(still(2)), "noise")])
def test_an_ecg_too_slow_to_analyse_raises_a_technical_alarm(bed, motion, kind):
    bed.play(beats(60, 80), thinned=5, motion=motion)
    assert bed.open("kind", "priority") == [(kind, "technical")]
    bed.play(beats(60, 40), motion=motion)
    assert bed.history() == [f"{kind} raised ended"]


@sqlite_only
def test_an_ecg_whose_samples_are_all_missing_raises_a_technical_alarm(bed):
    bed.play(beats(60, 10))
    bed.play(np.full((80 * RATE, 1), -32768, "<i2"))
    assert bed.open() == ["noise"]


@sqlite_only
def test_an_ecg_that_stopped_before_a_restart_is_still_missed(bed):
    motion = repeat(still(2))
    bed.play(beats(60, 10), motion=motion)
    bed.play(flat(40), motion=motion, with_ecg=False)
    bed.rig.crash_worker()
    bed.play(flat(70), motion=motion, with_ecg=False)
    assert bed.open() == ["noise"]


@sqlite_only
def test_motion_alone_is_no_fault(bed):
    bed.play(flat(80), motion=repeat(still(2)), with_ecg=False)
    assert bed.history() == []


@sqlite_only
def test_a_long_asystole_outlasts_a_restart_and_ends_when_the_heart_beats(bed):
    bed.play(beats(60, 20))
    bed.play(flat(50))
    bed.answer("acknowledgement").raise_for_status()
    bed.rig.crash_worker()
    bed.play(flat(40))
    bed.rig.settle()
    assert ("asystole", None, False) in bed.open("kind", "end_us", "superseded")
    bed.play(beats(60, 40))
    assert (bed.open(), bed.history()[0]) == ([], "asystole raised acknowledged ended")


def test_the_station_sorts_by_urgency_then_bed_within_the_care_team(rig):
    beds = {"A10": None, "A2": None, None: None, "C1": Kind.LEAD_OFF, "C2": Kind.AF, "C3": Kind.VF}
    for bed, kind in beds.items():
        patient = rig.post("/patients", name=f"Zoë {kind}", record_number=f"S-{bed}", bed=bed)["id"]
        if kind:
            raise_alarm(rig, patient, kind)

    def shown(**query):
        return [bed["patient"]["bed"] for bed in rig.get("/station", **query)["beds"]]

    assert shown() == shown(page=9) == ["C3", "C2", "C1", "A2", "A10", None]
    assert shown(order="bed") == ["A2", "A10", "C1", "C2", "C3", None]
    assert shown(search="VF zoe") == shown(search="s-c3") == ["C3"]
    outsider = rig.user("bob", ["clinician"], ["Ward B"])
    assert outsider.get("/station").json()["beds"] == outsider.get("/alarms").json()["alarms"] == []
    answer = {"alarms": [3]}
    assert outsider.post(f"/patients/{patient}/alarms/acknowledgement", json=answer).status_code == 404
    assert rig.api.post(f"/patients/{patient - 1}/alarms/acknowledgement", json=answer).status_code == 404
