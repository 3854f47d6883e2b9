"""`twinseal serve`."""

import resource
import socket
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

import typer
import tzlocal
import uvicorn

from twinseal.alarms.monitor import LOW_BATTERY_MV
from twinseal.alarms.webhook import Courier, read_secret
from twinseal.auth.provider import Provider
from twinseal.db.database import Database
from twinseal.db.options import Data, DatabaseUrl
from twinseal.errors import TwinsealError
from twinseal.fhe.client import Committee
from twinseal.fhe.options import AllowInsecureRing
from twinseal.files import try_lock
from twinseal.ingest import fhe_job
from twinseal.ingest.checker import Checker
from twinseal.ingest.prefetcher import Allowance, Prefetcher
from twinseal.ingest.trust_file import TrustFile
from twinseal.log.journal import journal
from twinseal.log.notary import Notary
from twinseal.network import check_certificate, is_loopback
from twinseal.oracle.client import OracleClient, read_token
from twinseal.oracle.prefetch import Shelf
from twinseal.oracle.replicas import Replica, Replicas
from twinseal.oracle.seats import Seats
from twinseal.proof.key import FILE, LogKey
from twinseal.server import collector, logs, monitoring
from twinseal.server.app import create_app
from twinseal.server.system import VERSION
from twinseal.server.worker_cli import RedisPasswordFile, join
from twinseal.twin import shards
from twinseal.twin.bus import Bus
from twinseal.twin.wire import Wire

app = typer.Typer(add_completion=False)


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, bus: Bus) -> None:
        super().__init__(config)
        self._bus = bus

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._bus.closed = True  # uvicorn waits for open responses, and a live stream never ends unasked
        await super().shutdown(sockets)


def _allow_connections() -> None:
    """Each gateway keeps a connection open, and most systems start a process with room for 1,024 files."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def _zone(name: str | None) -> ZoneInfo:
    name = name or tzlocal.get_localzone_name() or "UTC"
    if name not in available_timezones() - {"Factory", "localtime"}:
        raise TwinsealError(f"{name!r} is not a time zone; give --time-zone a name such as Europe/Berlin")
    return ZoneInfo(name)


def _provider(issuer: str | None, client_id: str | None, secret: Path | None, label: str) -> Provider | None:
    if issuer and client_id and secret:
        return Provider(issuer, client_id, secret, label)
    if issuer or client_id or secret:
        raise TwinsealError("--oidc-issuer, --oidc-client-id and --oidc-secret-file go together")
    return None


def _courier(url: str | None, secret_file: Path | None) -> Courier | None:
    if url and secret_file:
        return Courier(url, read_secret(secret_file))
    if url or secret_file:
        raise TwinsealError("--webhook-url and --webhook-secret-file go together")
    return None


def _wire(db: Database, url: str | None, password_file: Path | None) -> Wire | None:
    if url:
        return join(db, url, password_file)
    with db.read() as connection:
        if shards.workers(connection):
            raise TwinsealError("workers are running on this database; give --redis-url, or stop them")
    if db.engine.name == "postgresql" and not db.claim(alone=True):
        raise TwinsealError("another backend is running on this database; give each --redis-url, or stop it")
    return None


@app.command(context_settings={"auto_envvar_prefix": "TWINSEAL"})
def serve(
    data: Data,
    trust: Annotated[Path, typer.Option(help="The authority's trust file. Changes are taken up.")],
    oracle_url: Annotated[
        list[str], typer.Option(help="https, or http on loopback. Repeat it for replicas, best first.")
    ],
    oracle_token_file: Annotated[Path, typer.Option(help="The token that the oracle expects.")],
    panel_url: Annotated[
        list[str] | None, typer.Option(help="An oracle of the split schemes. Once for each seat, in order.")
    ] = None,
    fhe_url: Annotated[
        list[str] | None, typer.Option(help="An FHE server, for INF-HORS. Once for each seat, in order.")
    ] = None,
    fhe_wait_s: Annotated[
        int, typer.Option(min=0, max=7 * 86_400, help="How long a batch waits for its job to fill.")
    ] = fhe_job.WAIT_S,
    fhe_mib: Annotated[
        int, typer.Option(min=1, help="The most that batches may take while they wait for it.")
    ] = fhe_job.LIMIT_MIB,
    allow_insecure_ring: AllowInsecureRing = False,
    log_key: Annotated[
        Path | None, typer.Option(help="Signs checkpoints. By default, log.key beside the trust file.")
    ] = None,
    oracle_ca: Annotated[Path | None, typer.Option(help="The CA of the oracle's certificate, PEM.")] = None,
    prefetch: Annotated[
        int, typer.Option(min=0, max=100_000, help="Epochs to keep ahead for a HASES device, 64 KB each.")
    ] = 0,
    prefetch_mib: Annotated[int, typer.Option(min=1, help="The most disk that they may take.")] = 4096,
    database_url: DatabaseUrl = None,
    redis_url: Annotated[
        str | None, typer.Option(help="Makes this one of several processes, beside `twinseal worker`.")
    ] = None,
    redis_password_file: RedisPasswordFile = None,
    host: Annotated[str, typer.Option(help="Beyond loopback, TLS or a proxy is required.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    tls_cert: Annotated[Path | None, typer.Option(help="Certificate chain, PEM.")] = None,
    tls_key: Annotated[Path | None, typer.Option(help="Its private key, PEM.")] = None,
    proxy: Annotated[str | None, typer.Option(help="Address or network of a proxy that ends TLS.")] = None,
    dashboard: Annotated[
        Path | None, typer.Option(help="A built dashboard, in place of the packaged one.")
    ] = None,
    time_zone: Annotated[
        str | None,
        typer.Option(help="For screens and reports. By default, this machine's zone."),
    ] = None,
    report_font: Annotated[
        list[Path] | None,
        typer.Option(exists=True, dir_okay=False, help="A font for scripts that reports lack. Repeatable."),
    ] = None,
    oidc_issuer: Annotated[str | None, typer.Option(help="An OpenID provider to sign in through.")] = None,
    oidc_client_id: Annotated[str | None, typer.Option(help="What it calls this installation.")] = None,
    oidc_secret_file: Annotated[Path | None, typer.Option(help="Holds the client secret.")] = None,
    oidc_label: Annotated[str, typer.Option(help="Ends the button's 'Sign in with'.")] = "single sign-on",
    webhook_url: Annotated[str | None, typer.Option(help="Takes alarms. https, or http on loopback.")] = None,
    webhook_secret_file: Annotated[Path | None, typer.Option(help="Holds the key that signs them.")] = None,
    low_battery_mv: Annotated[int, typer.Option(min=0, help="Alarm below this voltage.")] = LOW_BATTERY_MV,
    metrics_port: monitoring.MetricsPort = None,
    metrics_host: monitoring.MetricsHost = "127.0.0.1",
) -> None:
    """Run the backend and its dashboard."""
    if not (tls_cert or proxy or is_loopback(host)):
        raise TwinsealError(f"listening on {host} needs --tls-cert and --tls-key, or --proxy")
    if redis_url and not database_url:
        raise TwinsealError("--redis-url needs --database-url, since SQLite serves one process")
    check_certificate(tls_cert, tls_key)
    zone = _zone(time_zone)
    for font in report_font or ():
        from twinseal.report.sheet import check_font  # slow to import

        check_font(font)
    provider = _provider(oidc_issuer, oidc_client_id, oidc_secret_file, oidc_label)
    courier = _courier(webhook_url, webhook_secret_file)
    logs.configure()
    trusted, token = TrustFile(trust, allow_insecure_ring=allow_insecure_ring), read_token(oracle_token_file)
    key = LogKey.load(log_key or trust.with_name(FILE), trusted.current().trust.log)
    replicas = Replicas([Replica(url, OracleClient(url, token, oracle_ca).fetch) for url in oracle_url])
    seats = Seats([(url, OracleClient(url, token, oracle_ca).fetch) for url in panel_url or ()])
    committee = Committee(fhe_url, token, oracle_ca) if fhe_url else None
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (data / "serve.lock").open("w") as lock:
        if not try_lock(lock, shared=bool(redis_url)):
            raise TwinsealError(f"another backend is already running on {data}")
        db = Database.open(data, database_url)
        wire = _wire(db, redis_url, redis_password_file)
        shelf = Shelf(data / "prefetch") if prefetch else None
        checker = Checker(trusted, replicas, shelf, seats)
        allowance = Allowance(prefetch, prefetch_mib << 20)
        prefetcher = Prefetcher(db, checker, shelf, allowance) if shelf else None
        with journal(db) as log:
            settings = {"host": host, "port": port, "tls": tls_cert is not None, "proxy": proxy}
            settings |= {"time_zone": zone.key, "oidc_issuer": oidc_issuer, "panel_oracles": seats.configured}
            settings |= {"webhook": courier is not None, "low_battery_mv": None if wire else low_battery_mv}
            if committee:
                settings |= {"fhe_servers": len(fhe_url or ()), "fhe_wait_s": fhe_wait_s}
            log.add("settings.server", {"version": VERSION, "prefetch": prefetch, **settings})
        notary = Notary(db, key, data / "last.checkpoint")
        backend = create_app(
            db,
            notary,
            checker,
            prefetcher,
            dashboard,
            zone=zone,
            report_fonts=report_font or (),
            provider=provider,
            courier=courier,
            low_battery_mv=low_battery_mv,
            wire=wire,
            fhe=fhe_job.Settings(committee, fhe_wait_s, fhe_mib << 20),
        )
        monitoring.start(metrics_host, metrics_port, db, backend.state.ingest)
        config = uvicorn.Config(
            backend,
            host=host,
            port=port,
            ssl_certfile=tls_cert,
            ssl_keyfile=tls_key,
            proxy_headers=proxy is not None,
            forwarded_allow_ips=proxy,
            ws="none",
            access_log=False,  # paths name patients
            log_config=None,
            server_header=False,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=5,
        )
        _allow_connections()
        collector.calm()
        _Server(config, backend.state.bus).run()
