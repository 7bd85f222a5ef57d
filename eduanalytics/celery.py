"""The Celery application. Its one task is in `apps.jobs.tasks`."""

import os

from celery import Celery

from eduanalytics._paths import bind_apps

bind_apps()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "eduanalytics.settings")

app = Celery("eduanalytics", include=["apps.jobs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
