"""`/healthz`: the database, the broker, and whether workers are taking jobs."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from kombu.exceptions import OperationalError as BrokerError

from apps.jobs.lease import lease_length
from apps.jobs.models import Job, Status
from eduanalytics.celery import app


def _broker_answers() -> bool:
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except BrokerError:
        return False
    return True


def _queue_health() -> tuple[bool, int]:
    """Whether jobs move, and the oldest queued job's wait. Waiting behind a running job is fine."""
    queued = Job.objects.filter(status=Status.QUEUED).order_by("pk")
    now = timezone.now()
    busy = Job.objects.filter(status=Status.RUNNING, lease_until__gt=now).values("queue")
    stuck = queued.filter(created_at__lt=now - 5 * lease_length()).exclude(queue__in=busy)
    oldest = queued.first()
    return not stuck.exists(), int((now - oldest.created_at).total_seconds()) if oldest else 0


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        database, (moving, waited) = True, _queue_health()
    except Error:
        database, moving, waited = False, False, 0
    checks = {"database": database, "broker": _broker_answers(), "jobs": moving}
    status = 200 if all(checks.values()) else 503
    return JsonResponse(checks | {"oldest_queued_seconds": waited}, status=status)
