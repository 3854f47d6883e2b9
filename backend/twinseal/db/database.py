"""Opening the database, and its transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DatabaseError

from twinseal.errors import TwinsealError
from twinseal.network import is_loopback

FILE = "twinseal.db"
MOVED = "moved-to-postgresql"  # a file that `twinseal db move` leaves in the data folder
# So that a request is refused, and does not hang, when the server's machine has gone.
_IMPATIENT = {"connect_timeout": "3", "tcp_user_timeout": "10000", "keepalives_idle": "5"}
STALL_MS = 5000
_PRAGMAS = (
    # Of a new database. Each batch changes a page in every index, and of 4,096 bytes its row wastes half.
    "page_size=2048",
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "max_page_count=4294967294",  # 8 TiB
    # Short, since writers wait. Before SQLite 3.51.3, a checkpoint beside a writer can lose its commit.
    "wal_autocheckpoint=3000",
    "temp_store=MEMORY",  # or copies of changed pages go to /var/tmp, outside the encrypted volume
)


class Database:
    def __init__(self, url: URL) -> None:
        self._sqlite = url.get_backend_name() == "sqlite"
        # Parameters are patient data, and must stay out of exceptions and so out of process logs.
        self.engine = create_engine(
            url,
            hide_parameters=True,
            pool_size=8,
            max_overflow=48,
            pool_timeout=5,
            pool_pre_ping=not self._sqlite,
        )
        self._writer, self._next_writer = threading.Lock(), threading.Lock()
        self._shared = False
        self._claim: Connection | None = None
        self.logged = threading.Event()  # set whenever this process has committed log entries
        if self._sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)

    @classmethod
    def open(cls, data: Path, url: str | None = None) -> "Database":
        """The database at `url`, or else SQLite in the folder `data`, migrated to this release's schema."""
        return cls(postgresql_url(url) if url else _sqlite_url(data))._migrated()

    @classmethod
    def open_existing(cls, data: Path, url: str | None = None) -> "Database":
        return cls.as_it_is(data, url)._migrated()

    @classmethod
    def as_it_is(cls, data: Path, url: str | None = None) -> "Database":
        """One that exists, with the schema of whichever release used it last."""
        if not url and not (data / FILE).exists() and not (data / MOVED).exists():
            raise TwinsealError(f"there is no database in {data}")
        database = cls(postgresql_url(url) if url else _sqlite_url(data))
        with _opening(), database.read() as connection:
            if not inspect(connection).has_table("log_head"):
                raise TwinsealError("that database holds no Twinseal installation")
        return database

    def _migrated(self) -> "Database":
        with _opening(), self.write() as connection:
            migrate(connection)
        return self

    def claim(self, *, alone: bool) -> bool:
        """On PostgreSQL, whether this process may run beside those that have a claim already."""
        self._claim = self.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        _expect_answers(self._claim.connection.driver_connection, None)
        lock = "pg_try_advisory_lock" if alone else "pg_try_advisory_lock_shared"
        return bool(self._claim.exec_driver_sql(f"SELECT {lock}(hashtext('twinseal backend'))").scalar())

    def share(self) -> None:
        """Has PostgreSQL take this process's locks away if it is paused, or its machine is gone."""
        event.listen(self.engine, "connect", _expect_answers)
        self.engine.dispose()
        self._shared = True

    def close(self) -> None:
        if self._claim:
            self._claim.invalidate()
        self.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A transaction that sees one snapshot."""
        with self.engine.connect() as connection:
            if self._sqlite:
                connection.exec_driver_sql("BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def glance(self) -> Iterator[Connection]:
        """For a single query, which is its own snapshot. It saves PostgreSQL two round trips of four."""
        with self.engine.connect() as connection:
            yield connection if self._sqlite else connection.execution_options(isolation_level="AUTOCOMMIT")

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that is durable once the block ends."""
        if self._sqlite:
            # Threads queue on the lock, since SQLite's own wait polls. Other processes meet IMMEDIATE.
            with self._turn(), self.engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection
        else:
            with self.engine.begin() as connection:
                if self._shared:
                    connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = {STALL_MS}")
                yield connection

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """With one lock, a job of many transactions would take it again before a waiting thread woke."""
        with self._next_writer:
            self._writer.acquire()
        try:
            yield
        finally:
            self._writer.release()


@contextmanager
def _opening() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise TwinsealError(f"cannot open the database: {error.orig}") from None


def migrate(connection: Connection) -> None:
    from alembic import command, config, util

    settings = config.Config()
    settings.set_main_option("script_location", "twinseal.db:migrations")
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('twinseal migration'))")
    settings.attributes["connection"] = connection
    try:
        command.upgrade(settings, "head")
    except util.CommandError as error:
        raise TwinsealError(f"the database is from a newer release: {error}") from None


def _sqlite_url(data: Path) -> URL:
    if (data / MOVED).exists():
        raise TwinsealError(f"the database of {data} has moved to PostgreSQL; give --database-url")
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = data / FILE
    if not path.exists():  # closing any handle on an open database would drop this process's locks on it
        path.touch(mode=0o600)  # SQLite gives its -wal and -shm files the same mode
    return URL.create("sqlite", database=str(path), query={"timeout": "30"})


def postgresql_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise TwinsealError("the database URL must look like postgresql://USER@HOST/NAME; omit it for SQLite")
    return url.set(drivername="postgresql+psycopg", query={**_IMPATIENT, **_encryption(url), **url.query})


def _encryption(url: URL) -> dict[str, str]:
    """Left to itself, libpq checks no certificate, and falls back to no TLS at all."""
    named = url.normalized_query.get("host") or [url.host or os.environ.get("PGHOST", "")]
    hosts = [host for some in (*named, *url.normalized_query.get("hostaddr", ())) for host in some.split(",")]
    local = all(not host or host.startswith(("/", "@")) or is_loopback(host) for host in hosts)
    return {} if local or "PGSSLMODE" in os.environ else {"sslmode": "verify-full"}


def _expect_answers(connection: Any, _record: object) -> None:
    connection.execute("SET tcp_keepalives_idle = 2; SET tcp_keepalives_interval = 1")
    connection.execute(f"SET tcp_user_timeout = {STALL_MS}")
    connection.commit()


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `read` and `write` say BEGIN themselves
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
