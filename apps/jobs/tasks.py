"""The one Celery task, and the heartbeat that keeps its lease."""

import logging
import os
import threading
import time

from django.conf import settings
from django.db import Error, close_old_connections, connection

from apps.jobs.lease import Lease, LeaseLost
from apps.jobs.running import claim, perform
from eduanalytics.celery import app

log = logging.getLogger(__name__)

_BEAT_SECONDS = 0.5


def _beat(lease: Lease, done: threading.Event) -> None:
    while not lease.lost and not done.wait(_BEAT_SECONDS):
        try:
            lease.renew()
        except LeaseLost:
            pass
        except Error:
            connection.close()
            time.sleep(_BEAT_SECONDS)
    connection.close()
    if not done.wait(settings.JOB_LEASE_SECONDS):
        # Only ending the process stops code that never reports progress. It will be replaced.
        log.error("Job %s did not stop when told to; ending its worker", lease.job_id)
        os._exit(1)


@app.task(name="eduanalytics.run_job")  # type: ignore[untyped-decorator]
def run_job(job_id: int) -> None:
    close_old_connections()
    if lease := claim(job_id):
        done = threading.Event()
        threading.Thread(target=_beat, args=(lease, done), daemon=True).start()
        try:
            perform(lease)
        finally:
            done.set()
