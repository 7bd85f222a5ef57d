"""The ledger on PostgreSQL, with real workers."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psycopg2
import pytest

from tests.support.servers import wait_for
from tests.support.site import Site

WORKERS = 6


@pytest.fixture(scope="module")
def busy_site(tmp_path_factory, postgres, redis):
    urls = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.new_database()}
    site = Site(tmp_path_factory.mktemp("ledger"), EDUANALYTICS_LEASE_SECONDS="5", **urls)
    site.seed()
    site.start("web")
    site.workers = site.spawn("worker", "--processes", WORKERS)
    dispatcher = site.spawn("dispatcher")
    site.api("admin").request("PATCH", "privacy-budget/", json={"record_cap": 4, "grade_cap": 4})
    yield site
    site.stop()
    for process in (site.workers, dispatcher):
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def uploaded(api, prefix):
    lines = ["student_id,course,score", *(f"{prefix}{n},Algebra,{n % 100}" for n in range(100))]
    dataset = api.run("uploads/", ("grades.csv", "\n".join(lines).encode()), name=prefix)["dataset"]
    return {"dataset": dataset, "kind": "statistics", "epsilon": 1}


def query(site, sql):
    with closing(psycopg2.connect(site.environment["DATABASE_URL"])) as connection:
        cursor = connection.cursor()
        cursor.execute(sql)
        return cursor.fetchall()


def record_totals(site, releases):
    """What the students of these releases have paid, in ε."""
    ids = ",".join(str(release["id"]) for release in releases)
    paid = f"SELECT sum(amount) FROM publishing_charge WHERE publication_id IN ({ids})"
    return [int(total) / 10**6 for (total,) in query(site, f"{paid} GROUP BY account_id")]


@contextmanager
def charges_held_up(site, *, waiting):
    """Stop each release just short of its last write, and leave once that many are blocked."""
    blocked = (
        "SELECT count(*) FROM pg_stat_activity "
        "WHERE datname = current_database() AND wait_event_type = 'Lock'"
    )
    with closing(psycopg2.connect(site.environment["DATABASE_URL"])) as connection:
        connection.cursor().execute("LOCK publishing_charge IN EXCLUSIVE MODE")
        yield lambda: wait_for(lambda: query(site, blocked)[0][0] >= waiting)


@contextmanager
def workers_paused(site):
    os.killpg(site.workers.pid, signal.SIGSTOP)
    yield
    os.killpg(site.workers.pid, signal.SIGCONT)


def test_sixteen_concurrent_releases_never_pass_a_cap(busy_site):
    api = busy_site.api("staff")
    body = uploaded(api, "A")
    with charges_held_up(busy_site, waiting=WORKERS) as until_blocked:
        with workers_paused(busy_site), ThreadPoolExecutor(16) as pool:
            routes = list(pool.map(lambda _: api.start("releases/", **body), range(16)))
        until_blocked()
    ended = list(map(api.ended, routes))
    outcomes = sorted(each["error"]["code"] if each["error"] else each["status"] for each in ended)
    assert outcomes == ["budget_exceeded"] * 12 + ["ready"] * 4
    assert record_totals(busy_site, ended) == [4] * 100


def test_concurrent_posts_with_one_key_make_one_release(busy_site):
    api = busy_site.api("staff")
    body = uploaded(api, "B")
    api.headers["Idempotency-Key"] = "one click too many"
    with ThreadPoolExecutor(8) as pool:
        (route,) = set(pool.map(lambda _: api.start("releases/", **body), range(8)))
    assert record_totals(busy_site, [api.ended(route)]) == [1] * 100


def test_a_worker_killed_with_its_noise_written_charges_once_and_shows_one_draw(busy_site):
    api = busy_site.api("staff")
    body = uploaded(api, "C")
    with charges_held_up(busy_site, waiting=1) as until_blocked:
        route = api.start("releases/", **body)
        published = route.replace("releases", "published")
        until_blocked()
        os.killpg(busy_site.workers.pid, signal.SIGKILL)
        busy_site.workers.wait()
    assert api.request("GET", published).status_code == 404
    busy_site.workers = busy_site.spawn("worker", "--processes", 1)
    release = api.ended(route)
    assert query(busy_site, "SELECT attempt FROM jobs_job ORDER BY id DESC LIMIT 1") == [(2,)]
    assert record_totals(busy_site, [release]) == [1] * 100
    assert len(api.get(published)["courses"]) == 1
