"""The real settings, with the probe's kinds of job."""

from eduanalytics.settings import *  # noqa: F403
from eduanalytics.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.deployment.probe"]
