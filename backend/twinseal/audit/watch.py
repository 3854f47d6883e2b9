"""`twinseal audit watch` and `twinseal audit keys`."""

import os
import sys
import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from twinseal.crypto import Trust
from twinseal.errors import TwinsealError
from twinseal.files import try_lock
from twinseal.proof.checkpoint import verifier_keys

if TYPE_CHECKING:
    from twinseal.audit.watcher import Watcher

MISBEHAVED, UNREACHABLE = 3, 4  # exit statuses

_Trust = Annotated[Path, typer.Option(envvar="TWINSEAL_TRUST", help="The authority's trust file.")]


def keys(trust: _Trust) -> None:
    """Print the log's public keys as other software for signed notes takes them."""
    print(*verifier_keys(Trust.load(trust).log), sep="\n")


def watch(
    folder: Annotated[Path, typer.Option("--dir", help="Keeps the checkpoints, and any evidence.")],
    url: Annotated[str, typer.Option(envvar="TWINSEAL_URL", help="The backend.")],
    trust: _Trust,
    token_file: Annotated[
        Path | None, typer.Option(help="Holds a watcher's token. Default: TWINSEAL_TOKEN.")
    ] = None,
    ca: Annotated[Path | None, typer.Option(help="Trust only these certificates (PEM).")] = None,
    every: Annotated[int, typer.Option(min=1, max=86_400, help="Seconds between looks.")] = 60,
    once: Annotated[bool, typer.Option("--once", help="Look once and end.")] = False,
) -> None:
    """Check that the log only ever grows. Status 3: it has misbehaved. 4: it is unreachable."""
    from twinseal.audit.watcher import Misbehaved, Watcher
    from twinseal.client import Client

    log = Trust.load(trust).log
    token = os.environ.get("TWINSEAL_TOKEN", "")
    if token_file:
        token = token_file.read_text(encoding="utf-8-sig", errors="replace")
    elif not token:
        raise TwinsealError("give a watcher's token with --token-file or TWINSEAL_TOKEN")
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock, closing(Client(url, token.strip(), 0, ca=ca)) as client:
        if not try_lock(lock):
            raise TwinsealError(f"another watcher is already running on {folder}")
        try:
            _keep_looking(Watcher(folder, log, client), every, once)
        except Misbehaved as error:
            print(_stamped(f"ALARM: {error}"), file=sys.stderr)
            raise typer.Exit(MISBEHAVED) from None


def _keep_looking(watcher: "Watcher", every: int, once: bool) -> NoReturn:
    said = None
    while True:
        status, news = _look(watcher)
        if status or news != said:
            print(_stamped(news), file=sys.stderr if status else sys.stdout, flush=True)
        if once:
            raise typer.Exit(status)
        said = news
        time.sleep(every)


def _look(watcher: "Watcher") -> tuple[int, str]:
    from twinseal.client import BackendAway, BackendRefused

    try:
        return 0, f"Holding the log's checkpoint of {watcher.look().size} entries; none contradicts it."
    except (BackendAway, BackendRefused) as error:
        if isinstance(error, BackendRefused) and error.status in (401, 403):
            raise
        return UNREACHABLE, f"UNREACHABLE: {error}"


def _stamped(text: str) -> str:
    """The text may quote the server, which must not steer the terminal."""
    shown = "".join(c if c.isprintable() else "?" for c in text)
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} {shown}"
