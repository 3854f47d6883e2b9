"""The demo's folder: who may use it, and the files that tell other commands where the demo is."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from twinseal.crypto.trust import MAX_ORACLES
from twinseal.errors import TwinsealError
from twinseal.files import try_lock, write_durably

_LOCK = "demo.lock"
_ORACLES = ("oracle", *(f"oracle-{seat + 1}" for seat in range(MAX_ORACLES)))
_KEYS = ("authority", *_ORACLES, "fhe")
_OURS = ("env", "trust.json", *_KEYS, "backend", "accounts.json", "wearable.eeprom", "spool")


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Holds the folder for this process. `env` exists only between `announce` and the end of the claim."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (folder / _LOCK).exists() and (taken := [name for name in _OURS if (folder / name).exists()]):
        raise TwinsealError(f"{folder} holds a {taken[0]!r} that no demo made; choose another with --data")
    if not any(folder.iterdir()):
        folder.chmod(0o700)
    with (folder / _LOCK).open("ab") as lock:
        if not try_lock(lock):
            raise TwinsealError(f"another demo is using {folder}; stop it, or choose another with --data")
        (folder / "env").unlink(missing_ok=True)
        try:
            yield
        finally:
            (folder / "env").unlink(missing_ok=True)


def announce(folder: Path, trust: bytes, settings: Mapping[str, str]) -> None:
    write_durably(folder / "trust.json", trust, mode=0o644)
    lines = (f"{name}={shlex.quote(value)}\n" for name, value in settings.items())
    write_durably(folder / "env", "".join(lines).encode())
