import pytest
from sqlalchemy import event

from tests.backend.rig import S, Wearable
from twinseal.db import tables
from twinseal.db.clock import now_us


def held(rig):
    return sorted((item["reason"], item["first_epoch"], item["last_epoch"]) for item in rig.get("/held"))


def test_a_backlog_across_a_change_of_wearer_is_split_by_time_of_recording(rig):
    wearable, first, second = rig.wearable(), rig.patient(), rig.patient()
    change_us = wearable.start_us + 5 * S
    rig.assign(wearable, first, end_us=change_us)
    rig.assign(wearable, second, start_us=change_us)
    rig.send(*wearable.batches(5))
    assert (rig.epochs(first), rig.epochs(second), held(rig)) == ([0, 1], [3, 4], [("wearer_changed", 2, 2)])

    order = {"device": wearable.id, "boot": 1, "first_epoch": 0, "last_epoch": 9, "patient_id": first}
    outsider = rig.user("bob", ["clinician"], ["Ward B"])
    theirs = outsider.post("/patients", json={"name": "B", "record_number": "B"}).json()["id"]
    assert outsider.get("/held").json() == []
    assert (
        outsider.post("/held/assign", json={**order, "patient_id": theirs, "reason": "x"}).status_code == 404
    )
    assert rig.post("/held/assign", **order, reason="Still on the first patient") == {"batches": 1}
    assert (rig.epochs(first), held(rig)) == ([0, 1, 2], [])
    assert (
        b"Still on the first patient"
        in rig.rows(tables.log_entries, tables.log_entries.c.kind == "batch.placed")[0].body
    )


def test_a_backdated_assignment_does_not_take_data_that_may_be_another_teams(rig):
    wearable = rig.wearable()
    rig.assign(wearable, rig.patient(), end_us=wearable.start_us + 2 * S)
    rig.send(*wearable.batches(3))
    outsider = rig.user("bob", ["clinician"], ["Ward B"])
    theirs = outsider.post("/patients", json={"name": "B", "record_number": "B"}).json()["id"]
    backdated = {"device": wearable.id, "patient_id": theirs, "start_us": wearable.start_us + 2 * S}
    assert outsider.post("/assignments", json=backdated).is_success
    assert held(rig) == [("no_wearer", 1, 2)]


def test_an_unregistered_device_loses_nothing(rig):
    wearable, patient = Wearable(rig.authority, now_us() - 60 * S), rig.patient()
    assert rig.send(*wearable.batches(3)) == ["accepted"] * 3
    assert [device["id"] for device in rig.get("/devices")["devices"]] == [wearable.id]
    assert held(rig) == [("no_wearer", 0, 2)]
    rig.assign(wearable, patient)
    rig.settle()
    assert rig.epochs(patient) == [0, 1, 2]
    assert rig.get(f"/patients/{patient}/twin")["last_us"] == wearable.start_us + 6 * S


def test_a_batch_with_no_anchor_waits_for_one_from_its_own_boot(rig):
    patient, wearable = rig.wearer()
    rig.send(wearable.batch(0, boot=1), wearable.batch(5, boot=2, anchored=False))
    assert held(rig) == [("no_anchor", 1, 1)]
    late = wearable.batch(6, boot=2, anchored=False)
    rig.send(wearable.batch(7, boot=2))
    assert rig.epochs(patient) == [0, 1, 3]
    rig.send(late)
    assert (rig.epochs(patient), held(rig)) == ([0, 1, 2, 3], [])


def test_an_implausible_clock_is_held_until_a_person_dates_it(rig):
    patient, wearable = rig.wearer()
    true_start_us, wearable.start_us = wearable.start_us, now_us() + 600 * S
    rig.send(*wearable.batches(2))
    wearable.start_us = 0
    rig.send(wearable.batch(2))
    assert (rig.epochs(patient), held(rig)) == ([], [("implausible_clock", 0, 2)])
    order = {
        "device": wearable.id,
        "boot": 1,
        "first_epoch": 0,
        "last_epoch": 2,
        "patient_id": patient,
        "reason": "x",
    }
    assert rig.api.post("/held/assign", json=order).status_code == 422
    rig.post("/held/assign", **order, start_us=true_start_us)
    [run] = rig.get(f"/patients/{patient}/samples")["runs"]
    assert (run["start_us"], len(run["batches"])) == (true_start_us, 3)


def test_ending_an_assignment_in_the_past_takes_later_data_out(rig):
    wearable, first, second = rig.wearable(), rig.patient(), rig.patient()
    assignment = rig.assign(wearable, first)
    rig.send(*wearable.batches(4))
    rig.settle()
    rig.post(f"/assignments/{assignment['id']}/end", end_us=wearable.start_us + 4 * S)
    rig.assign(wearable, second, start_us=wearable.start_us + 4 * S)
    rig.settle()
    assert (rig.epochs(first), rig.epochs(second)) == ([0, 1], [2, 3])
    assert rig.get(f"/patients/{first}/twin")["last_us"] == wearable.start_us + 4 * S


def test_assignments_never_overlap(rig):
    patient, wearable = rig.wearer()
    for body in (
        {"device": wearable.id, "patient_id": rig.patient()},
        {"device": rig.wearable().id, "patient_id": patient},
    ):
        assert rig.api.post("/assignments", json=body).status_code == 409
    assert len(rig.get("/assignments")) == 1


def test_moving_an_end_back_also_takes_out_the_batch_that_straddled_it(rig):
    wearable, patient = rig.wearable(), rig.patient()
    assignment = rig.assign(wearable, patient, end_us=wearable.start_us + 5 * S)
    rig.send(*wearable.batches(3))
    order = {"device": wearable.id, "boot": 1, "first_epoch": 2, "last_epoch": 2, "patient_id": patient}
    rig.post("/held/assign", **order, reason="x")
    rig.post(f"/assignments/{assignment['id']}/end")
    assert rig.epochs(patient) == [0, 1, 2]
    rig.post(f"/assignments/{assignment['id']}/end", end_us=wearable.start_us + 2 * S)
    assert (rig.epochs(patient), held(rig)) == ([0], [("no_wearer", 1, 2)])


@pytest.mark.parametrize("together", [False, True])
def test_later_epochs_cannot_be_dated_into_a_twins_past(rig, together):
    patient, wearable = rig.wearer()
    real = wearable.batches(10)
    backdated = [wearable.batch(number, bpm=150) for number in range(5)]
    for upload in [real + backdated] if together else [real[5:], real[:5], backdated]:
        rig.send(*upload)
    assert (rig.epochs(patient), held(rig)) == (list(range(10)), [("implausible_clock", 10, 14)])

    wearable.start_us -= 4 * S  # a gateway sets its clock right
    assert rig.upload(wearable.batch(10))[0]["reason"] == "verified"


@pytest.mark.parametrize("order", [1, -1])
def test_one_upload_is_judged_by_each_gap_that_it_reaches(rig, order):
    _, wearable = rig.wearer()
    first_gap, stored, backdated, second_gap, newest = (wearable.batch(n) for n in (0, 10, 2, 12, 20))
    rig.send(stored, newest)
    reasons = [result["reason"] for result in rig.upload(*[backdated, second_gap, first_gap][::order])]
    assert reasons[::order] == ["implausible_clock", "verified", "verified"]


def test_a_backlog_behind_live_data_takes_no_query_for_each_batch(rig):
    patient, wearable = rig.wearer()
    *backlog, live = wearable.batches(200)
    rig.send(live)
    statements = []
    event.listen(rig.db.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    rig.send(*backlog)
    assert 0 < sum("FROM waveforms" in statement for statement in statements) < 10
    assert len(rig.rows(tables.waveforms, tables.waveforms.c.patient_id == patient)) == 200
