"""Students read releases and their own scores while a mining job runs, on PostgreSQL and Redis.

`python -m benchmarks.load [--students N] [--readers N] [--seconds N]`

Every reader also asks for the plainest signed-in page, so that it meets the same load.
"""

import argparse
import json
import random
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from http.client import HTTPConnection, HTTPException

from benchmarks.synthetic_grades import campus
from tests.support.servers import Postgres, Redis
from tests.support.site import Site

PLAINEST = "account page"

_SIGN_IN_READERS = """
import json
from apps.accounts.models import Role
from apps.publishing.models import PublishedCourse
from apps.publishing.selectors import own_course_ids
from tests.support.factories import make_user, signed_in
readers = []
for n in range({readers}):
    user = make_user(f"G{{n:07}}", Role.STUDENT, student_number=f"G{{n:07}}")
    courses = PublishedCourse.objects.filter(course__in=own_course_ids(user))
    cookie = signed_in(user).cookies.output(attrs=[], header="").strip()
    readers.append([cookie, [course.get_absolute_url() for course in courses]])
print(json.dumps(readers))
"""


def sheet(students):
    lines = [
        f"G{student:07},Course {course:04},{score}"
        for student, row in enumerate(zip(*campus(students), strict=True))
        for course, score in zip(*row, strict=True)
    ]
    print(f"{students:,} students, {len(lines):,} attempts", flush=True)
    return "campus.csv", "\n".join(["student_id,course,score", *lines]).encode()


def read(port, reader, release, pause, until, times, errors):
    cookie, courses = reader
    chance = random.Random(cookie)
    time.sleep(chance.uniform(0, pause))
    while time.monotonic() < until:
        pages = {
            PLAINEST: "/account/",
            "home": "/",
            "own scores": "/my-scores/",
            "published figures": "/published/",
            "a release": f"/published/{release}/",
            "a course": chance.choice(courses),
        }
        name, path = chance.choice(list(pages.items()))
        started, web = time.perf_counter(), HTTPConnection("127.0.0.1", port, timeout=60)
        try:
            web.request("GET", path, headers={"Cookie": cookie})
            response = web.getresponse()
            response.read()
            if response.status != 200:
                errors.append(f"{path}: {response.status}")
        except (OSError, HTTPException) as error:
            errors.append(f"{path}: {error!r}")
        web.close()
        times[name].append(time.perf_counter() - started)
        time.sleep(chance.uniform(0, 2 * pause))


def keep_mining(staff, dataset, until):
    """Start a run whenever the last has ended. Return the share of polls that saw one running."""
    route, seen = None, []
    while time.monotonic() < until:
        status = staff.get(route)["status"] if route else "ready"
        assert status in {"queued", "running", "ready"}, staff.get(route)
        if status == "ready":
            route = staff.start("mining-runs/", dataset=dataset)
        seen.append(status == "running")
        time.sleep(1)
    staff.ended(route, 1200)
    return statistics.mean(seen)


def measure(site, readers, dataset, release, pause, seconds):
    times, errors, until = defaultdict(list), [], time.monotonic() + seconds
    shared = (release, pause, until, times, errors)
    threads = [threading.Thread(target=read, args=(site.port, r, *shared)) for r in readers]
    for thread in threads:
        thread.start()
    mining = keep_mining(site.api("staff"), dataset, until)
    for thread in threads:
        thread.join()
    count = sum(map(len, times.values()))
    print(f"\nMean pause {pause} s: {count:,} requests, {len(errors)} errors {errors[:3]}")
    print(f"A mining job was running at {mining:.0%} of the polls.")
    slowest = {name: statistics.quantiles(taken, n=20)[-1] for name, taken in times.items()}
    print(f"{'page':<20}{'median ms':>10}{'p95 ms':>10}{'p95 ratio':>11}")
    for name, p95 in sorted(slowest.items(), key=lambda item: item[1]):
        median = statistics.median(times[name])
        print(f"{name:<20}{median * 1e3:>10.0f}{p95 * 1e3:>10.0f}{p95 / slowest[PLAINEST]:>11.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"students": 30_000, "readers": 200, "seconds": 60}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    args = parser.parse_args()
    with Postgres() as postgres, Redis() as redis, tempfile.TemporaryDirectory() as folder:
        urls = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.new_database()}
        with Site(folder, **urls) as site:
            staff = site.api("staff")
            upload = staff.ended(staff.start("uploads/", sheet(args.students), name="Campus"), 1200)
            dataset = upload["dataset"]
            staff.request("PATCH", f"datasets/{dataset}/", json={"visible_to_students": True})
            plan = {"kind": "statistics", "epsilon": 4, "accept_noise": True}
            release = staff.run("releases/", dataset=dataset, **plan)["id"]
            readers = json.loads(site.python(_SIGN_IN_READERS.format(readers=args.readers)))
            for pause in (0, 10):
                measure(site, readers, dataset, release, pause, args.seconds)


if __name__ == "__main__":
    main()
