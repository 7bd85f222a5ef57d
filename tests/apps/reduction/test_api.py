import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.jobs.running import run_queued
from eduanalytics.cli import main
from tests.apps.reduction.tables import SEARCH_ONLY, as_csv, make_run, make_table, planted_file

TABLES, RUNS = "/api/v1/indicator-tables/", "/api/v1/reductions/"


def send(client, route, method="post", **body):
    return getattr(client, method)(route, body, content_type="application/json")


def ended(client, route, response):
    assert (response.status_code, response.json()["status"]) == (202, "queued")
    run_queued()
    return client.get(f"{route}{response.json()['id']}/").json()


def upload(client, content, **fields):
    file = SimpleUploadedFile("t.csv", content)
    return ended(client, TABLES, client.post(TABLES, {"file": file, **fields}))


@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({}, ""),
        (
            {"algorithm": "greedy", "sigma": 0.1, "tolerance": 0, "evidence": False},
            "--algorithm greedy --sigma 0.1 --tolerance 0 --no-evidence",
        ),
        (
            {"group_count": 2, "seed": 5, "no_evidence": True},
            "--group-count 2 --seed 5 --no-evidence",
        ),
    ],
)
def test_the_result_is_the_commands(client, tmp_path, capsys, options, arguments):
    (tmp_path / "t.csv").write_bytes(planted_file(30))
    table = upload(client, planted_file(30), name="Spring")
    run = ended(client, RUNS, send(client, RUNS, table=table["id"], **options))
    main(["reduce", str(tmp_path / "t.csv"), "--json", *arguments.split()])
    assert run["result"] == json.loads(capsys.readouterr().out)


def test_a_form_post_keeps_the_evidence(client, supervisor):
    table = make_table(supervisor, planted_file(10))
    started = client.post(RUNS, {"table": table.pk}).json()
    assert client.get(f"{RUNS}{started['id']}/").json()["settings"]["evidence"] is True


def test_a_table_with_errors_is_revised_with_a_mapping(client):
    rows = [[f"c{n}", 60 + n, n / 20] for n in range(20)]
    content = as_csv(["course", "exam", "attainment"], rows)
    table = upload(client, content)
    route = f"{TABLES}{table['id']}/"
    assert (table["status"], table["findings"][0]["cell"]) == ("needs_review", "C2")
    assert send(client, RUNS, table=table["id"]).status_code == 409
    (sheet,) = client.get(f"{route}preview/").json()["sheets"]
    assert [column["role"] for column in sheet["columns"]] == ["label", "indicator", "verdict"]
    table = ended(client, TABLES, send(client, f"{route}revise/", mapping={"thresholds": [0.5]}))
    assert (table["status"], table["verdict_order"]) == ("ready", ["< 0.5", "≥ 0.5"])
    changed = send(client, route, "patch", name="New", verdict_order=["≥ 0.5", "< 0.5"]).json()
    assert (changed["name"], changed["verdict_order"][0]) == ("New", "≥ 0.5")
    direct = upload(client, content, mapping=json.dumps({"thresholds": [0.25]}))
    assert direct["verdict_order"] == ["< 0.25", "≥ 0.25"]


def test_bad_requests_name_their_cause(client, people):
    own, hidden = (make_table(u, planted_file(10)).pk for u in (people.staff, people.outsider))
    refusals = [
        send(client, RUNS, table=own, sigma=0),
        send(client, RUNS, table=own, sigma="nan"),
        send(client, RUNS, table=own, seed=10**30),
        send(client, RUNS, table=hidden),
        send(client, RUNS, table=10**30),
        send(client, f"{TABLES}pool/", tables=[own, hidden], name="x"),
        send(client, f"{TABLES}pool/", tables=[own], name="x"),
        send(client, f"{TABLES}{own}/revise/", mapping={"weights": {"a": -1}}),
        send(client, f"{TABLES}{own}/", "patch", verdict_order=["合格"]),
        send(client, f"{TABLES}{own}/revise/", mapping={"words": {"\ud800": 1}}),
    ]
    assert [response.status_code for response in refusals] == [400] * 3 + [404] * 3 + [400] * 4
    assert [refusals[n].json()["error"]["code"] for n in (0, 2, 6, 7, 8)] == [
        "bad_sigma",
        "bad_seed",
        "too_few_tables",
        "bad_setting",
        "bad_verdict_order",
    ]


def test_comments_and_the_review(client, supervisor):
    run = make_run(supervisor, make_table(supervisor, planted_file(10)), SEARCH_ONLY)
    route = f"{RUNS}{run.pk}/"
    assert send(client, f"{route}comments/", text="Seen.").status_code == 201
    (comment,) = client.get(f"{route}comments/").json()["results"]
    assert (comment["author"], comment["text"]) == ("supervisor", "Seen.")
    assert client.post(f"{route}review/").json()["reviewed_by"] == "supervisor"
    assert client.delete(route).status_code == 409
    assert client.delete(f"{route}review/").json()["reviewed_at"] is None
    assert client.delete(route).status_code == 204
