"""What must hold before a database is filled from another."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, inspect

from twinseal.errors import TwinsealError
from twinseal.files import try_lock


@contextmanager
def backend_stopped(data: Path) -> Iterator[None]:
    """Holds the lock that `twinseal serve` takes, so that none starts meanwhile."""
    with (data / "serve.lock").open("w") as lock:
        if not try_lock(lock):
            raise TwinsealError(f"a backend is running on {data}; stop it first")
        yield


def require_empty(connection: Connection) -> None:
    if inspect(connection).get_table_names():
        raise TwinsealError("the target database is not empty; create a new one, and start nothing on it yet")
