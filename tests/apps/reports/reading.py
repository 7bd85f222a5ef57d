"""Getting at what the app makes."""

from io import BytesIO

import docx
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.jobs.running import run_queued
from apps.scores.models import Section

AWKWARD_NAMES = ["=1+1", "../x", "<b>"]


def section_id(course, term=None, name=""):
    return Section.objects.get(listed_course__name=course, term__name=term, name=name).pk


def report(client, *section, whole=False):
    url = f"/api/v1/course-reports/{section_id(*section)}/"
    response = client.get(url, {"whole_course": whole})
    assert response.status_code == 200, response.content
    return response.json()


def word_text(content):
    """Every paragraph and cell, the page header first."""
    word = docx.Document(BytesIO(content))
    cells = [cell for table in word.tables for row in table.rows for cell in row.cells]
    return [part.text for part in [*word.sections[0].header.paragraphs, *word.paragraphs, *cells]]


def finished(client, route, **fields):
    """Start work through the API, run it, and return the object."""
    response = client.post(f"/api/v1/{route}/", fields, content_type="application/json")
    assert response.status_code == 202, response.content
    run_queued()
    return client.get(f"/api/v1/{route}/{response.json()['id']}/").json()


def warnings(client, made, **filters):
    url = f"/api/v1/warning-lists/{made['id']}/warnings/"
    rows, page = [], client.get(url, {"page_size": 1000, **filters}).json()
    while page["next"]:
        rows += page["results"]
        page = client.get(page["next"]).json()
    return rows + page["results"]


def query_count(client, url):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return len(queries)
