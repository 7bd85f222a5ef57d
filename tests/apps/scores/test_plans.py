import pytest
from django.db import connection

from apps.scores.models import Attempt


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL plans from statistics")
def test_an_attempts_correction_is_looked_up_and_not_searched_for(db):
    for attempts in (Attempt.objects.of_uploads([1, 2]), Attempt.objects.current()):
        assert "supersession_of_attempt (attempt_id=?" in attempts.explain()
