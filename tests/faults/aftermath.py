"""What must hold after every fault."""

import itertools
import json
import math
import statistics
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from sqlalchemy import select

from tests.backend.rig import Rig, S
from tests.custody import fetch_from
from tests.faults.bed import admit
from tests.faults.ward import timed
from tests.processes import eventually
from twinseal.alarms.ledger import ALARMS
from twinseal.db import tables
from twinseal.db.database import Database

IN_TIME_S = 10  # from the start of an asystole to its alarm
QUICK_S = 5
_COMPARED = 64  # twins at most, since each repeats its part of the upload
_LATER = (429, 503)
_DECIDING = 3  # batches of a pause that it takes to show an asystole


def rows(db, query):
    with db.read() as connection:
        return connection.execute(query).all()


def twin(db, patient):
    head = select(*tables.twins.c["first_us", "last_us", "vitals_us"]).filter_by(patient_id=patient)
    segments = select(*list(tables.segments.c)[1:]).filter_by(patient_id=patient).order_by("number")
    return rows(db, head), rows(db, segments)


def check_batches(db, ward):
    for bed in ward.beds:
        stored = rows(db, select(tables.waveforms.c.body).filter_by(patient_id=bed.patient))
        assert sorted(body for (body,) in stored) == sorted(bed.batches)


def check_twins(cluster, ward, folder):
    """Against a backend in one process, on SQLite, that gets the same batches in order."""
    db = Database.open(folder / "undisturbed")
    with Rig(db, cluster.authority, fetch_from(cluster.authority)) as rig:
        for bed in ward.beds[:: math.ceil(len(ward.beds) / _COMPARED)]:
            patient = admit(rig.api, bed.wearable)
            for first in range(0, len(bed.batches), 1000):
                assert set(rig.send(*bed.batches[first : first + 1000])) == {"accepted"}
            rig.settle()
            expected = twin(db, patient)
            assert all(expected) and twin(cluster.db, bed.patient) == expected
    db.close()


def standing_alarms(db):
    standing = defaultdict(list)
    for alarm in rows(db, ALARMS.order_by(tables.alarms.c.start_us)):
        if not alarm.superseded:
            standing[alarm.patient_id, alarm.kind].append(alarm)
    return standing


def check_overlaps(standing):
    for same in standing.values():
        for earlier, later in itertools.pairwise(same):
            assert earlier.end_us is not None and earlier.end_us <= later.start_us, (earlier, later)


def check_asystoles(standing, ward, in_time):
    """Every pause has exactly one alarm."""
    delays = []
    for bed in ward.beds:
        found = standing[bed.patient, "asystole"]
        assert len(found) == len(bed.pauses), (bed.onsets_us, found)
        for alarm, onset_us in zip(found, bed.onsets_us, strict=True):
            assert abs(alarm.start_us - onset_us) < 6 * S, (onset_us, alarm)
            delays.append((alarm.raised_us - onset_us) / S)
    late = sum(delay > IN_TIME_S for delay in delays)
    print(
        f"{len(delays):,} asystoles alarmed: median {statistics.median(delays):.1f} s, "
        f"slowest {max(delays):.1f} s, {late:,} after more than {IN_TIME_S} s"
    )
    assert not (in_time and late), f"{late} alarms were late"


def divide_delays(db, standing, ward):
    """Where the time went, by the batch that decides each alarm."""
    moments = []
    for bed in ward.beds:
        arrivals = select(tables.waveforms.c.received_us).filter_by(patient_id=bed.patient).order_by("epoch")
        received = rows(db, arrivals)
        alarms = standing[bed.patient, "asystole"]
        for alarm, first, onset_us in zip(alarms, bed.pauses, bed.onsets_us, strict=True):
            number, end_us = first + _DECIDING - 1, onset_us + _DECIDING * 2 * S
            moments.append((onset_us, end_us, bed.spooled_us[number], received[number][0], alarm.raised_us))
    steps = ("was recorded", "was in its spool", "was received by the backend", "raised the alarm")
    print("seconds from step to step, until the deciding batch")
    for step, seconds in zip(steps, np.diff(moments).T / S, strict=True):
        median, most, slowest = np.percentile(seconds, (50, 99, 100))
        print(f"  {step}: median {median:.2f}, 99% {most:.2f}, slowest {slowest:.2f}")


def check_refusals(ward):
    refusals = [answer for answer in ward.answers if answer[0] != 200]
    print(f"{len(refusals):,} refusals within {max((took_s for *_, took_s in refusals), default=0):.1f} s")
    assert not (
        wrong := {(status, after) for status, after, _ in refusals if status not in _LATER or not after}
    ), wrong


def check_audit(cluster):
    audit = cluster.audit(timeout=3600)
    assert audit.returncode == 0 and json.loads(audit.stdout)["ok"], audit.stdout + audit.stderr


def settle(cluster):
    eventually(lambda: not rows(cluster.db, select(tables.pending.c.id).limit(1)), 120)
    cluster.settle(3600, history=True)


def failure_of(job, *arguments):
    try:
        with timed(job.__name__):
            job(*arguments)
    except Exception as error:
        return error
    return None


def check(cluster, ward, folder, *, in_time=False):
    """Every check runs, whichever fail."""
    print(f"{len(ward.beds):,} patients, {sum(len(bed.batches) for bed in ward.beds):,} batches")
    failures = [failure_of(settle, cluster)]
    standing = standing_alarms(cluster.db)
    with ThreadPoolExecutor(1) as beside:
        audit = beside.submit(failure_of, check_audit, cluster)
        failures += [
            failure_of(check_refusals, ward),
            failure_of(check_overlaps, standing),
            failure_of(check_asystoles, standing, ward, in_time),
            failure_of(divide_delays, cluster.db, standing, ward),
            failure_of(check_batches, cluster.db, ward),
            failure_of(check_twins, cluster, ward, folder),
            audit.result(),
        ]
    if any(failures):
        raise ExceptionGroup("after the fault", [failure for failure in failures if failure])
