"""Whether pages answer and people can sign in while a large file is imported.

    python -m benchmarks.import_pages FOLDER --database sqlite|postgres

It starts a real installation on loopback, and times the same requests before and during an import.
"""

import argparse
import os
import statistics
import tempfile
import time
from contextlib import ExitStack

import requests

from benchmarks.import_files import sheet
from tests.support.servers import Postgres, Redis
from tests.support.site import Site


def visit(site, password):
    """Seconds to sign in, which writes to the database, and to open the list of datasets."""
    with requests.Session() as session:
        session.trust_env = False
        session.get(f"{site.url}/sign-in/")
        form = {"username": "staff", "password": password}
        form["csrfmiddlewaretoken"] = session.cookies["csrftoken"]
        signed_in = session.post(f"{site.url}/sign-in/", form, allow_redirects=False)
        page = session.get(f"{site.url}/datasets/", allow_redirects=False)
    assert (signed_in.status_code, page.status_code) == (302, 200)
    return signed_in.elapsed.total_seconds(), page.elapsed.total_seconds()


def report(when, visits):
    for name, times in zip(("sign-in", "page"), zip(*visits, strict=True), strict=True):
        middle, worst = statistics.median(times), max(times)
        print(f"{when}, {name}: median {middle:.2f} s, worst {worst:.2f} s, of {len(times)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder")
    parser.add_argument("--database", choices=["sqlite", "postgres"], default="sqlite")
    parser.add_argument("--attempts", type=int, default=1_000_000)
    args = parser.parse_args()
    path = sheet(args.folder, args.attempts, "csv")
    with ExitStack() as stack:
        urls = {}
        if args.database == "postgres":
            urls["DATABASE_URL"] = stack.enter_context(Postgres()).new_database()
            urls["REDIS_URL"] = stack.enter_context(Redis()).new_database()
        site = stack.enter_context(Site(stack.enter_context(tempfile.TemporaryDirectory()), **urls))
        password = site.python("from tests.support.factories import PASSWORD; print(PASSWORD)")
        report("idle", [visit(site, password) for _ in range(12)][4:])
        api, visits = site.api("staff"), []
        route = api.start("uploads/", path)
        while (upload := api.get(route))["status"] in ("queued", "running"):
            visits.append(visit(site, password))
            time.sleep(0.5)
        assert upload["status"] == "ready", upload
        report("importing", visits)
        started = time.perf_counter()
        api.get(f"datasets/{upload['dataset']}/courses/")
        print(f"the course table afterwards: {time.perf_counter() - started:.1f} s")
    print(f"load average {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
