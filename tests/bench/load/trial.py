"""One fleet against one fresh installation, in real time."""

import asyncio
import gc
import os
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import uvloop

from tests.bench.load.generator import SPAN_S, Gateway, Screen
from tests.bench.load.site import Site
from twinseal.analysis.model import SEGMENT_US
from twinseal.batch import upload
from twinseal_simulators.batching import SPAN_US

P99_MS = 500
_WATCHED = 100
_GRACE_S = 5  # for the last answers and updates


class Scenario(NamedTuple):
    patients: int
    per_gateway: int
    sqlite: bool = False
    workers: int = 0


def wards_of(scenario):
    """The patients of each gateway."""
    patients, size = range(1, scenario.patients + 1), scenario.per_gateway
    return [patients[first : first + size] for first in range(0, len(patients), size)]


def signed_uploads(site, signals, patients, start_us, turns):
    signed = [site.signer(p).sign_many(list(signals.items(p, start_us, turns))) for p in patients]
    return [upload.pack(batches) for batches in zip(*signed, strict=True)]


def _start_us(site, signals, patients, turns):
    """A batch's date is signed, so the start is fixed first, from the time that a sample takes to sign."""
    began, sample = time.monotonic(), range(patients + 1, patients + 51)
    signed_uploads(site, signals, sample, 0, turns)
    signing_s = (time.monotonic() - began) * patients / len(sample)
    return round(time.time() + 2 * signing_s + 2) * 1_000_000


async def _drive(site, gateways, screen, token):
    await screen.connect(site.port, token)
    for gateway in gateways:
        await gateway.uplink.connect(site.port)
    if time.time() > gateways[0].due(0):
        raise SystemExit("Signing took longer than foreseen; run it again on a quieter machine.")
    await asyncio.sleep(gateways[0].due(0) - time.time())
    before = site.cpu_s() | {"generator": time.process_time()}
    tasks = [asyncio.create_task(part.run()) for part in (screen, *gateways)]
    await asyncio.sleep(gateways[-1].due(len(gateways[-1].uploads) - 1) - time.time())
    await asyncio.wait(tasks[1:], timeout=_GRACE_S)
    after = site.cpu_s() | {"generator": time.process_time()}
    deadline = time.time() + _GRACE_S
    while max(screen.delays_s()) == np.inf and time.time() < deadline:
        await asyncio.sleep(0.2)
    for task in tasks:
        task.cancel()
    screen.writer.close()
    return {role: after[role] - before[role] for role in before}


def _machine():
    """The processor seconds that a hypervisor has withheld, and the bytes written to disks."""
    stolen = int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")
    counters = dict(line.split() for line in Path("/proc/vmstat").read_text().splitlines())
    return np.array([stolen, int(counters["pgpgout"]) * 1024])


def _ms(delays_s, percentile):
    return float(np.percentile(delays_s, percentile, method="higher")) * 1e3


def _by_turn(gateways, turns):
    return np.array([g.delays_s + [np.inf] * (turns - len(g.delays_s)) for g in gateways])


def run(signals, scenario, seconds):
    count, turns = scenario.patients, round(seconds / SPAN_S)
    patients = range(1, count + 1)
    wards = wards_of(scenario)
    with Site(scenario.sqlite, scenario.workers) as site:
        site.start()
        token, tokens = site.admit(count, len(wards))
        site.wait()
        start_us = _start_us(site, signals, count, turns)
        site.put_on(count, start_us)
        gateways = []
        for number, ward in enumerate(wards):
            own_us = start_us + number * SPAN_US // len(wards)
            uploads = signed_uploads(site, signals, ward, own_us, turns)
            gateways.append(Gateway(tokens[number], len(ward), own_us, uploads))
        watched = patients[:: max(count // _WATCHED, 1)][:_WATCHED]
        screen = Screen({p: gateways[(p - 1) // scenario.per_gateway] for p in watched})
        memory, disk = site.memory_bytes(), site.disk_bytes()
        gc.freeze()
        print(f"{scenario}, for {seconds} s; processes {site.pids}", file=sys.stderr)
        machine = _machine()
        cpu_s = uvloop.run(_drive(site, gateways, screen, token))
        stolen_s, written = _machine() - machine
        memory, disk = site.memory_bytes() - memory, site.disk_bytes() - disk
        gc.unfreeze()
    accepted = sum(gateway.accepted for gateway in gateways)
    shown_s, answered_s = np.reshape(screen.delays_s(), (-1, turns)), _by_turn(gateways, turns)
    tenths = [part for part in np.array_split(shown_s, 10, axis=1) if part.size]
    print("p99 in each tenth of the run, ms:", *(f"{_ms(part, 99):.0f}" for part in tenths), file=sys.stderr)
    p99_ms, last_ms = _ms(shown_s, 99), _ms(tenths[-1], 50)
    return {
        "held": int(accepted == count * turns and max(p99_ms, last_ms) <= P99_MS),
        "offered_patients": count,
        "seconds": seconds,
        "segment_ends": (start_us + turns * SPAN_US) // SEGMENT_US - start_us // SEGMENT_US,
        "accepted_share": accepted / (count * turns),
        "refusals": sum(gateway.refusals for gateway in gateways),
        "p50_ms": _ms(shown_s, 50),
        "p99_ms": p99_ms,
        "last_tenth_p50_ms": last_ms,
        "answer_p99_ms": _ms(answered_s, 99),
        "memory_kb_per_patient": memory / 1e3 / count,
        "disk_mb_per_patient_day": disk / 1e6 / max(accepted, 1) * 86_400 / SPAN_S,
        "written_kb_per_batch": written / 1e3 / max(accepted, 1),
        "stolen_s": stolen_s,
        "cpu_us_per_batch": sum(cpu_s.values()) * 1e6 / max(accepted, 1),
    } | {f"cpu_us_{role}": spent * 1e6 / max(accepted, 1) for role, spent in cpu_s.items()}
