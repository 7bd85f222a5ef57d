import os
import signal
import time
from datetime import timedelta

from django.conf import settings

from apps.jobs.models import Queue, StoredFile
from apps.jobs.registry import Handler, register
from apps.jobs.services import store_file


def gated(lease):
    """Write a part, say which process this is, and finish once the test opens the gate."""
    with lease.batch():
        store_file(f"{lease.job_id} part", b"")
    (settings.DATA_DIR / f"{lease.job_id}.{lease.attempt}.pid").write_text(str(os.getpid()))
    while not (settings.DATA_DIR / f"{lease.job_id}.gate").exists():
        time.sleep(0.05)
    with lease.finish():
        store_file(f"{lease.job_id} result", b"")


def crash(lease):
    with lease.batch():
        store_file(f"{lease.job_id} part", b"")
    os.kill(os.getpid(), signal.SIGKILL)


def discard(job_id):
    StoredFile.objects.filter(name=f"{job_id} part").delete()


register("probe.gated", Handler(gated, Queue.SHORT, discard=discard))
register("probe.long", Handler(gated, Queue.LONG, discard=discard))
register("probe.crash", Handler(crash, Queue.SHORT, discard=discard))
register(
    "probe.slow", Handler(gated, Queue.SHORT, time_limit=timedelta(seconds=1), discard=discard)
)
