"""The whole backend as one ASGI application."""

from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from zoneinfo import ZoneInfo

from fastapi import FastAPI

from twinseal.alarms.monitor import LOW_BATTERY_MV, Monitor
from twinseal.alarms.rounds import Rounds
from twinseal.alarms.webhook import Courier
from twinseal.auth.doorman import Doorman
from twinseal.auth.provider import Provider
from twinseal.auth.throttle import Throttle
from twinseal.db.database import Database
from twinseal.ingest.backlog import Turnstile
from twinseal.ingest.checker import Checker
from twinseal.ingest.fhe_job import Settings
from twinseal.ingest.pipeline import Ingest
from twinseal.ingest.prefetcher import Prefetcher
from twinseal.log.notary import Notary
from twinseal.server import refusals
from twinseal.server.api import create_api
from twinseal.server.dashboard import Dashboard
from twinseal.server.express import Express
from twinseal.server.guard import Guard
from twinseal.server.health import Readiness
from twinseal.store.timings import Timings
from twinseal.twin.bus import Bus
from twinseal.twin.timekeeper import Timekeeper
from twinseal.twin.wire import Caller, Wire
from twinseal.twin.worker import Worker
from twinseal.view.relay import Relay

_UTC = ZoneInfo("UTC")


@asynccontextmanager
async def _running(app: FastAPI) -> AsyncIterator[None]:
    with ExitStack() as running:
        for part in (app.state.rounds, *app.state.twin_parts, app.state.ingest, app.state.notary):
            part.start()
            running.callback(part.stop)
        yield


def create_app(
    db: Database,
    notary: Notary,
    checker: Checker,
    prefetcher: Prefetcher | None = None,
    dashboard: Path | None = None,
    *,
    zone: ZoneInfo = _UTC,
    report_fonts: Sequence[Path] = (),
    provider: Provider | None = None,
    courier: Courier | None = None,
    low_battery_mv: int = LOW_BATTERY_MV,
    wire: Wire | None = None,
    fhe: Settings | None = None,
) -> FastAPI:
    """With a `wire`, the twins are left to workers in other processes."""
    app = create_api(_running)
    timings = Timings()
    app.state.db, app.state.bus, app.state.throttle = db, Bus(), Throttle(db, "local")
    # Its own, so that a provider that hangs cannot hold up passwords.
    app.state.provider_throttle = Throttle(db, "provider")
    app.state.notary, app.state.zone = notary, zone
    app.state.provider, app.state.ready = provider, Readiness(db)
    app.state.doorman = Doorman(db)
    app.state.report_fonts = report_fonts
    app.state.turnstile = Turnstile(db)
    app.state.ingest = Ingest(db, checker, timings, prefetcher, fhe)
    if wire:
        app.state.twin_parts = [Caller(wire, db), Relay(db, app.state.bus, wire), Timekeeper(db, timings)]
    else:
        app.state.worker = Worker(db, app.state.bus, timings, Monitor(db, low_battery_mv))
        app.state.twin_parts = [app.state.worker]
    app.state.rounds = Rounds(db, courier)
    refusals.install(app)
    app.add_middleware(Express)
    app.add_middleware(Guard)  # the last one added is the outermost
    app.router.default = Dashboard(dashboard)
    return app
