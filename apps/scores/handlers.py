from apps.jobs.models import Queue
from apps.jobs.registry import Handler, register
from apps.scores.importing.running import discard, run
from apps.scores.services.uploads import JOB_KIND

register(JOB_KIND, Handler(run, Queue.SHORT, discard=discard))
