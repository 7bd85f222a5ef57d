import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from eduanalytics.cli import main
from tests.engines.reduction import oracle
from tests.engines.reduction.tables import NAMES, planted_table

TABLES = Path(__file__).parents[1] / "data" / "indicators"


@pytest.fixture(scope="module")
def table():
    return planted_table(np.random.default_rng(0), 120)


@pytest.fixture
def file(table, tmp_path):
    frame = pd.DataFrame(table[0], columns=NAMES, index=[f"课{row}" for row in range(120)])
    frame.assign(结论=table[1]).to_csv(tmp_path / "table.csv", index_label="课程")
    return tmp_path / "table.csv"


def run(capsys, *arguments):
    return main(["reduce", *map(str, arguments)]), capsys.readouterr().out


def test_the_defaults_give_the_oracles_answer(table, file, capsys):
    status, printed = run(capsys, file, "--json")
    found, scaled = json.loads(printed), oracle.min_max(table[0])
    expected = oracle.search(scaled, table[1], 0.2, groups=oracle.attribute_groups(scaled))
    assert (status, found["samples"]) == (0, 120)
    assert found["reduct"] == [NAMES[column] for column in expected.reduct]
    assert sorted(found["key_indicators"]) == [NAMES[1], NAMES[5]]


def test_options_reach_the_search(table, file, capsys):
    options = "--algorithm greedy --sigma 0.1 --tolerance 0.2 --no-evidence --json"
    found = json.loads(run(capsys, file, *options.split())[1])
    expected = oracle.search(oracle.min_max(table[0]), table[1], 0.1, 0.2)
    assert [step["dependency"] for step in found["steps"]] == pytest.approx(expected.gammas)
    assert found["key_indicators"] is None


def test_the_text_leads_with_the_conclusion_and_names_the_weakest_course(table, file, capsys):
    printed = run(capsys, file)[1]
    assert printed.startswith("Key indicators: ")
    assert f"Weakest on {NAMES[1]}: 课{table[0][:, 1].argmin()}, " in printed


def test_a_table_of_ten_courses_is_exploratory(capsys):
    printed = run(capsys, TABLES / "a_paper_shape.xlsx")[1]
    assert printed.startswith("Candidate indicators (exploratory): ")


def test_a_numeric_verdict_is_cut_and_keeps_its_order(tmp_path, capsys):
    rows = [f"c{n},{60 + n},{70 + n * 7 % 10},{0.5 + n / 100:.2f}" for n in range(40)]
    (tmp_path / "t.csv").write_text("\n".join(["course,exam,homework,attainment", *rows]))
    (tmp_path / "m.json").write_text('{"thresholds": [0.6, 0.8]}')
    printed = run(capsys, tmp_path / "t.csv", "--mapping", tmp_path / "m.json")[1]
    assert "from worst to best: < 0.6, 0.6–0.8, ≥ 0.8" in printed


def test_a_bad_setting_exits_with_a_finding(file, capsys):
    status, printed = run(capsys, file, "--sigma", "0", "--json")
    assert (status, json.loads(printed)["findings"][0]["code"]) == (1, "bad_sigma")


def test_text_among_the_numbers_is_refused_at_its_cell(tmp_path, capsys):
    (tmp_path / "t.csv").write_text(
        "course,exam,verdict\na,80,pass\nb,8o,fail\nc,60,fail\nd,90,pass"
    )
    status, printed = run(capsys, tmp_path / "t.csv", "--json")
    errors = [f["cell"] for f in json.loads(printed)["findings"] if f["level"] == "error"]
    assert (status, errors) == (1, ["B3"])
