"""Patients in real time, behind the gateway's own spool and uploader. Each has an asystole once a minute."""

import math
import os
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from tests.backend.rig import S, Wearable
from tests.faults.bed import Bed
from tests.faults.wing import Wing
from tests.processes import eventually
from twinseal.db.clock import now_us

PATIENTS = int(os.environ.get("FAULTS_PATIENTS", "64"))
_PER_WING = 10  # gateways; with many more, their threads queue for the interpreter


@contextmanager
def timed(phase):
    began = time.monotonic()
    try:
        yield
    finally:
        print(f"{phase}: {time.monotonic() - began:.0f} s", flush=True)


class Ward:
    """Running from the start of its block. At the end, every pause is over and every spool is empty."""

    def __init__(self, cluster, folder, *, patients=PATIENTS, gateways=8, backlog_s=0):
        # The analysis decides at even seconds. Batches that end at odd ones make its alarms one batch later.
        name, start_us = uuid.uuid4().hex, ((now_us() // S - backlog_s - 1) | 1) * S
        self.token = cluster.user(f"nurse-{name}", ["admin", "clinician"], [name])
        api, token = cluster.client("api-0", self.token), cluster.user(f"gateway-{name}", ["gateway"])
        with timed("\nadmission"), ThreadPoolExecutor(8) as clerks:
            wearables = [Wearable(cluster.authority, start_us) for _ in range(patients)]
            self.beds = list(clerks.map(partial(Bed, api), wearables))
        self.answers = []  # at the end: the status, Retry-After and seconds of each upload
        self._gateways = [
            (folder / f"spool-{n}", cluster.url(cluster.apis[n % len(cluster.apis)]), self.beds[n::gateways])
            for n in range(gateways)
        ]
        poll_s = max(0.2, gateways / 500)  # or idle polling takes much of a core from the backend
        self._wing = partial(Wing, token=token, start_us=start_us, poll_s=poll_s)

    @property
    def waiting(self):
        """Batches in the spools, as of the last 2 s."""
        return sum(wing.board.waiting for wing in self._wings)

    @property
    def unavailable(self):
        """Whether an upload has just got 503."""
        return any(wing.board.status == 503 for wing in self._wings)

    def __enter__(self):
        count = math.ceil(len(self._gateways) / _PER_WING)
        with ExitStack() as stack, timed("signing"):
            self._wings = [
                stack.enter_context(closing(self._wing(self._gateways[n::count]))) for n in range(count)
            ]
            for _ in range(2):  # the second time makes up for the wait for the slowest
                self._proceed()
                for wing in self._wings:
                    wing.wait()
            self._proceed()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, failure, *_):
        with self._stack:
            if not failure:
                self._proceed()
                for wing in self._wings:
                    wing.wait()
                self._proceed()  # only now, since handing the records over would delay the last alarms
                for wing in self._wings:
                    self.answers += wing.collect()

    def wait_for_pauses(self):
        """Until some are under way."""
        eventually(lambda: any(wing.board.paused for wing in self._wings), 120)
        time.sleep(4)

    def _proceed(self):
        for wing in self._wings:
            wing.proceed()
