import json

import pytest

from eduanalytics.cli import main
from tests.apps.mining.cohorts import STUDY, assert_study_figures

COHORT = STUDY / "cohort.csv"
COMMON = ("--min-support", 0.2, "--min-confidence", 0.7)


def run(capsys, *arguments):
    return main(["mine", *map(str, arguments)]), capsys.readouterr().out


def found(capsys, *arguments):
    status, printed = run(capsys, *arguments, "--json")
    assert status == 0
    return json.loads(printed)


def test_the_study_cohort_gives_the_published_figures(capsys):
    result = found(capsys, COHORT, *COMMON)
    assert result["students"] == 69
    assert_study_figures(result["itemsets"], result["rules"])
    assert all(0 < rule["p_adjusted"] <= 1 and rule["evidence"] for rule in result["rules"])


def test_without_evidence_nothing_is_tested(capsys):
    rules = found(capsys, COHORT, *COMMON, "--max-length", 2, "--no-evidence")["rules"]
    assert len(rules) == 126
    assert {(rule["p_adjusted"], rule["evidence"]) for rule in rules} == {(None, None)}


def test_the_tables_say_what_could_be_chance(capsys):
    status, printed = run(capsys, COHORT, *COMMON, "--max-length", 2)
    line = next(line for line in printed.splitlines() if "应用统计学 B → 离散数学 A" in line)
    assert (status, " ".join(line.split()[5:])) == (0, "27/31 87% 80% 1.09 Could be chance")
    assert "Students: 69. Minimum count: 14. Rules: 126." in printed


def test_options_reach_the_engine_and_a_retake_keeps_its_first_term(capsys, tmp_path):
    lines = ["学号,课程名称,学期,成绩"]
    for student in range(8):
        lines += [f"S{student},数学,2021-2022-1,40", f"S{student},力学,2021-2022-2,55"]
        lines += [f"S{student},数学,2022-2023-1,65"]
    file = tmp_path / "grades.csv"
    file.write_text("\n".join(lines), encoding="utf-8")
    options = ["--retakes", "last", "--earlier-left", "--cumulative", "--only-bands", "D", "<=D"]
    rules = found(capsys, file, *options, "--right-courses", "力学")["rules"]
    assert {(r["if"][0]["course"], r["if"][0]["band"], r["then"]["band"]) for r in rules} == {
        ("数学", "D", "<=D"),
        ("数学", "<=D", "<=D"),
    }


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ([COHORT, "--min-support", 2], "invalid_setting"),
        ([COHORT, "--min-support", 0.2, "--min-count", 3], "invalid_setting"),
        ([COHORT, "--min-count", 0], "invalid_setting"),
        ([COHORT, "--left-courses", "Alchemy"], "no_such_course"),
        ([COHORT, "--earlier-left"], "no_terms"),
        ([COHORT, "--min-support", 0.0001, "--max-length", 99], "too_many_itemsets"),
        ([STUDY / "missing.csv"], "cannot_open"),
    ],
)
def test_bad_input_exits_with_its_cause(capsys, arguments, code):
    status, printed = run(capsys, *arguments, "--json")
    assert (status, [f["code"] for f in json.loads(printed)["findings"]]) == (1, [code])
