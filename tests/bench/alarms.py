"""What alarms and the station cost the backend with 5,000 patients, in processor time on SQLite."""

import tempfile
import time
from pathlib import Path

from sqlalchemy import insert, update

from tests.bench.report import report
from twinseal.alarms import service, watch
from twinseal.alarms.monitor import Monitor
from twinseal.analysis.model import VITALS_STEP_US, Findings, Quality, Vitals
from twinseal.auth import local
from twinseal.auth.caller import Caller, Role
from twinseal.db import tables
from twinseal.db.clock import now_us
from twinseal.db.database import Database
from twinseal.twin.head import Advance
from twinseal.view import station

PATIENTS = range(1, 5001)
HOUR_US = 3_600_000_000


def milliseconds(action, times=5):
    began = time.process_time()
    for _ in range(times):
        action()
    return (time.process_time() - began) * 1000 / times


def admit(db):
    since_us, details = now_us() - HOUR_US, {"team_id": 1, "synthetic": True}
    rows = {
        tables.patients: lambda n: {
            "name": f"Patient {n}",
            "record_number": f"R{n}",
            "bed": f"A{n}",
            **details,
        },
        tables.devices: lambda n: {"id": n, "scheme": 1, "label": "", "registered_us": since_us},
        tables.assignments: lambda n: {"device_id": n, "patient_id": n, "start_us": since_us},
        tables.twins: lambda n: {
            "patient_id": n,
            "quality": Quality.GOOD.value,
            **dict.fromkeys(("last_us", "vitals_us"), since_us + 2 * HOUR_US),
        },
    }
    with db.write() as connection:
        for table, row in rows.items():
            connection.execute(insert(table), [row(n) for n in PATIENTS])


def batch_us(db):
    """A calm patient's batch, with its share of the baseline's checks."""
    monitor, steps = Monitor(db), iter(range(1, 100))
    with db.read() as connection:
        monitor.begin(connection)
        for patient in PATIENTS:
            monitor.revive(connection, patient, 0)
        start_us = now_us()

        def everyone():
            calm = Vitals(start_us + next(steps) * VITALS_STEP_US, 70.0, Quality.GOOD, None, None)
            for patient in PATIENTS:
                monitor.live(connection, patient, Advance([], Findings([], [calm], []), []), 7400)

        return milliseconds(everyone, 10) * 1000 / len(PATIENTS)


def polls(db, nurse, name):
    station.screen(db, nurse, "", "all", "urgency", 1)
    return {
        f"sweep_{name}_ms": milliseconds(lambda: watch.sweep(db)),
        f"open_alarms_{name}_ms": milliseconds(lambda: service.current(db, nurse)),
        f"station_{name}_ms": milliseconds(lambda: station.screen(db, nurse, "", "all", "urgency", 1)),
    }


def main():
    with tempfile.TemporaryDirectory() as folder:
        db = Database.open(Path(folder))
        user = local.create_user(db, "nurse", ["clinician"], teams=["Ward"])
        nurse = Caller(user.id, frozenset([Role.CLINICIAN]), 0)
        admit(db)
        metrics = {"batch_us": batch_us(db), **polls(db, nurse, "calm")}
        with db.write() as connection:
            connection.execute(update(tables.twins).values(last_us=now_us() - HOUR_US // 2))
        metrics["raise_all_silent_ms"] = milliseconds(lambda: watch.sweep(db), 1)
        metrics |= polls(db, nurse, "all_silent")
        db.close()
    report("alarms", metrics)


if __name__ == "__main__":
    main()
