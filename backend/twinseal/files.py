"""Files that must survive a crash, may hold secrets, or belong to one process at a time."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any


def write_durably(path: Path, content: bytes, *, mode: int = 0o600, replace: bool = True) -> None:
    """Afterwards `path` holds all of `content`; after a crash, that or what it held before.

    With `replace=False` an existing file is kept, and FileExistsError is raised.
    """
    with drafted(path, mode=mode, replace=replace) as draft:
        draft.write_bytes(content)


@contextmanager
def drafted(path: Path, *, mode: int = 0o600, replace: bool = True) -> Iterator[Path]:
    """A file to fill, in a private folder. It takes the name `path` only if the block ends well."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".writing-") as folder:
        draft = Path(folder, path.name)
        yield draft
        with draft.open("rb") as file:
            os.fchmod(file.fileno(), mode)
            os.fsync(file.fileno())
        if replace:
            draft.replace(path)
        else:
            path.hardlink_to(draft)
    # The new name is durable only once its directory is.
    directory = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(directory)
    finally:
        os.close(directory)


def try_lock(file: IO[Any] | int, *, shared: bool = False) -> bool:
    """False if another holds it. The lock lasts until the file is closed."""
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
