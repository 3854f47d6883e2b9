"""How the backend uses SQLite's files and its single writer."""

import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import func, select, update

from tests.processes import eventually
from twinseal.db import bulk
from twinseal.db.database import FILE, Database
from twinseal.db.tables import pending

pytestmark = pytest.mark.parametrize("db", ["sqlite"], indirect=True)
SAMPLES = b"a patient's samples " * 100


def fill(db):
    with db.write() as connection:
        bulk.insert(connection, pending, [(n, 0, 0, SAMPLES) for n in range(500)])


def test_no_page_is_copied_to_a_temporary_file(db):
    fill(db)
    with db.write() as connection:
        connection.execute(update(pending).values(id=pending.c.id + 1000))
        opened = [link.readlink().name for link in list(Path("/proc/self/fd").iterdir()) if link.exists()]
    assert FILE in opened and not [name for name in opened if name.startswith("etilqs_")]


def test_a_new_database_wastes_little_room_on_a_batch_and_may_grow_to_terabytes(db):
    with db.write() as connection:
        empty = connection.exec_driver_sql("PRAGMA page_count").scalar()
        bulk.insert(connection, pending, [(n, 0, 0, bytes(2100)) for n in range(500)])
        size, pages, most = (
            connection.exec_driver_sql(f"PRAGMA {name}").scalar()
            for name in ("page_size", "page_count", "max_page_count")
        )
    assert (pages - empty) * size < 500 * 2500 and most * size > 7 << 40


def test_a_job_of_many_transactions_lets_a_waiting_writer_in(db):
    order = []

    def write(name):
        with db.write():
            order.append(name)

    other = threading.Thread(target=write, args=["other"])
    with db.write():
        other.start()
        eventually(db._next_writer.locked)
    write("job")
    other.join()
    assert order == ["other", "job"]


def test_a_database_with_larger_pages_opens_as_it_is(db, tmp_path):
    fill(db)
    db.close()
    with closing(sqlite3.connect(tmp_path / "data" / FILE)) as file:
        file.executescript("PRAGMA journal_mode=DELETE; PRAGMA page_size=4096; VACUUM")
    with closing(Database.open(tmp_path / "data")) as again, again.read() as connection:
        assert connection.exec_driver_sql("PRAGMA page_size").scalar() == 4096
        assert connection.scalar(select(func.count()).where(pending.c.body == SAMPLES)) == 500
