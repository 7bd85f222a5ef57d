import json

import numpy as np
import pytest

from eduanalytics.engines.sheets import IndicatorMapping, read_indicators
from tests.engines.sheets.files import DATA, FORMATS, as_csv, remarks, rows_of, workbook

FOLDER = DATA / "indicators"
FILES = json.loads((FOLDER / "expected.json").read_text("utf-8"))
HEADER = "课程|命题|作业|结论\n"
BODY = "甲|86|82|合格\n乙|63|81|基本合格\n丙|90|70|合格\n丁|61|75|基本合格"
VALUES = [[86, 82], [63, 81], [90, 70], [61, 75]]
VERDICTS = ("合格", "基本合格") * 2


def read(text, **mapping):
    return read_indicators(as_csv(rows_of(text)), mapping=IndicatorMapping(**mapping))


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_read_as_expected(name):
    table, expected = read_indicators((FOLDER / name).read_bytes()), FILES[name]["expected"]
    assert table.ok
    assert list(table.indicators) == FILES[name]["indicators"]
    assert list(zip(table.labels, table.verdicts, strict=True)) == [(r[0], r[-1]) for r in expected]
    np.testing.assert_allclose(table.values, [row[1:-1] for row in expected])


@pytest.mark.parametrize("write", FORMATS.values(), ids=FORMATS)
def test_random_values_come_back(write):
    rng = np.random.default_rng(0)
    values = (rng.normal(size=(30, 6)) * 10.0 ** np.arange(-2, 4)).round(5)
    verdicts = rng.choice(["优", "良", "差"], 30).tolist()
    rows = [[f"课{n}", *map(str, values[n].tolist()), verdicts[n]] for n in range(30)]
    table = read_indicators(write([["课程", *"uvwxyz", "等级"], *rows]))
    assert (table.values.tolist(), list(table.verdicts)) == (values.tolist(), verdicts)


@pytest.mark.parametrize(
    "text",
    [
        f"考核汇总表\n学院：机电|时间：2024\n{HEADER}{BODY}\n平均分|75|77|\n制表人：石青",
        f"{HEADER}权重|60%|40%|\n{BODY}",
        HEADER + BODY.replace("\n丙", f"\n{HEADER}丙"),
        HEADER + BODY.replace("86", "８６").replace("82", "82分").replace("63", "63%"),
        "序号|课程代码|课程|任课教师|学分|命题|作业|总分|排名|结论|备注\n"
        "1|1101|甲|石青|3|86|82|168|1|合格|\n2|1102|乙|石青|2|63|81|144|3|基本合格|整改\n"
        "3|1103|丙|白露|3|90|70|160|2|合格|\n4|1104|丁|白露|4|61|75|136|4|基本合格|",
        "考核结果|课程|命题|作业\n合格|甲|86|82\n基本合格|乙|63|81\n合格|丙|90|70\n基本合格|丁|61|75",
        f"课程|教学过程||结论\n|命题|作业|\n{BODY}",
    ],
    ids=["titles", "weights", "pages", "spellings", "details", "verdict first", "category"],
)
def test_what_surrounds_the_table_is_left_out(text):
    table = read(text)
    assert (remarks(table), table.labels) == ([], tuple("甲乙丙丁"))
    assert (table.indicators, table.verdicts) == (("命题", "作业"), VERDICTS)
    assert table.values.tolist() == VALUES


@pytest.mark.parametrize("name", ["nO", "index", "学生平均成绩", "课程目标达成度"])
def test_an_indicator_named_like_something_else(name):
    table = read(f"命题|{name}|结论\n86|2|合格\n63|0|基本合格\n90|2|合格\n61|5|基本合格")
    assert table.indicators == ("命题", name)


def test_a_course_named_like_a_summary():
    assert read(HEADER + BODY.replace("乙", "统计")).labels == ("甲", "统计", "丙", "丁")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("|63|", "||", ["blank_value@B3", "lone_verdict@D5"]),
        ("|63|", "|良好|", ["not_a_number@B3", "lone_verdict@D5"]),
        ("|63|", "|#DIV/0!|", ["not_a_number@B3", "lone_verdict@D5"]),
        ("|63|", "|1,063|", ["ambiguous_number@B3", "lone_verdict@D5"]),
        ("86|82|合格\n乙|63", "86%|82|合格\n乙|0.63", ["mixed_percentages@B3", "lone_verdict@D5"]),
        ("81|基本合格", "81|", ["blank_value@D3", "lone_verdict@D5"]),
        ("基本合格", "合格", ["one_verdict@D2"]),
    ],
)
def test_a_fault_stops_at_its_cell(old, new, expected):
    table = read(HEADER + BODY.replace(old, new))
    assert (table.ok, remarks(table)) == (False, expected)


def test_a_bad_row_can_be_left_out_and_a_word_given_a_value():
    text = HEADER + BODY.replace("63", "良好")
    left, valued = read(text, leave_out_bad_rows=True), read(text, words={"良好": 85})
    assert (left.ok, left.labels) == (True, ("甲", "丙", "丁"))
    assert (remarks(valued), valued.values[1, 0]) == ([], 85)


def test_a_constant_column_a_column_of_text_and_a_slip_are_pointed_out():
    rows = [f"课{n}|{850 if n == 3 else 70 + n}|90|好|{VERDICTS[n % 2]}" for n in range(8)]
    table = read("\n".join(["课程|命题|归档|意见|结论", *rows]))
    assert (table.ok, remarks(table)) == (
        True,
        ["text_columns@D1", "outlier@B5", "constant_column@C1"],
    )


def test_the_sheets_decimal_mark_decides_what_a_comma_means():
    assert read(HEADER + BODY.replace("86", "1,086").replace("82", "8,2")).values[0, 0] == 1.086
    assert read(HEADER + BODY.replace("86", "1,086").replace("82", "8.2")).values[0, 0] == 1086


@pytest.mark.parametrize(
    ("header", "weights", "expected"),
    [
        ("课程|命题|||结论\n|问卷|座谈|督导|", {}, 74),
        ("课程|命题-问卷|命题-座谈|命题-督导|结论", {}, 74),
        ("课程|命题|||结论\n|问卷(10%)|座谈(10%)|督导(80%)|", {}, 71),
        ("课程|命题|||结论\n|问卷|座谈|督导|", {"问卷": 1, "座谈": 0, "督导": 1}, 80),
    ],
)
def test_sources_are_combined_by_weight(header, weights, expected):
    rows = "\n".join(f"课{n}|{90 - n}|60|70|{VERDICTS[n]}" for n in range(4))
    table = read(f"{header}\n{rows}", weights=weights)
    assert (table.indicators, remarks(table)) == (("命题",), [])
    assert table.values[0, 0] == pytest.approx(expected)


def test_a_numeric_verdict_needs_thresholds():
    text = "课程|命题|达成度\n" + "\n".join(f"课{n}|{70 + n}|0.{60 + 2 * n}" for n in range(10))
    assert remarks(read(text)) == ["thresholds_needed@C2"]
    classes = ("< 0.64",) * 2 + ("0.64–0.7",) * 3 + ("≥ 0.7",) * 5
    assert read(text, thresholds=[0.7, 0.64]).verdicts == classes


def test_the_user_chooses_the_columns():
    table = read(HEADER + BODY, columns={"作业": "verdict", "结论": "ignore"}, thresholds=[80])
    assert (table.indicators, table.verdicts) == (("命题",), ("≥ 80", "≥ 80", "< 80", "< 80"))


def test_a_transposed_table_stops():
    rows = list(zip(*rows_of(HEADER + BODY), strict=True))
    assert not read_indicators(as_csv(rows)).ok


def test_sheets_with_the_same_indicators_are_pooled():
    rows = rows_of(HEADER + BODY)
    swapped = [[row[0], row[2], row[1], row[3]] for row in rows]
    other = rows_of("课程|实践|结论\n戊|70|合格")
    table = read_indicators(workbook({"秋": rows, "春": swapped, "别的": other}))
    assert (remarks(table), table.values.tolist()) == (["sheet_differs"], VALUES * 2)
