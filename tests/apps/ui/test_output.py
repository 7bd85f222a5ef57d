import csv
from io import BytesIO

import openpyxl
import pytest

from apps.ui.charts import label
from apps.ui.downloads import download, safe_name
from apps.ui.spreadsheets import Sheet, to_csv, to_xlsx

TEXTS = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1", "<r>x</r>", "0041", "https://example.org"]


def test_text_stays_text_in_a_workbook():
    sheet = Sheet("a/b:[c]", ["=name", "score"], [[text, 61.5] for text in TEXTS])
    page = openpyxl.load_workbook(BytesIO(to_xlsx(sheet))).active
    assert list(page.values) == [("=name", "score"), *((text, 61.5) for text in TEXTS)]
    assert {(cell.data_type, cell.hyperlink) for cell in page["A"]} == {("s", None)}


def test_a_formula_is_defused_in_csv_and_a_negative_number_is_not():
    written = to_csv(Sheet("", TEXTS, [[-1, None, float("nan")]])).decode("utf-8-sig")
    assert list(csv.reader(written.splitlines())) == [
        ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "' =1", "'＝1", *TEXTS[6:]],
        ["-1", "", ""],
    ]


@pytest.mark.parametrize(
    ("name", "safe"),
    [("../x.docx", "_x.docx"), ("<b>.csv", "_b_.csv"), ("a\r\nb.zip", "a__b.zip"), ("..", "_")],
)
def test_a_file_name_is_one_plain_name(name, safe):
    assert safe_name(name) == safe


def test_a_chinese_file_name_survives_the_header():
    header = download(b"", "成绩.xlsx")["Content-Disposition"]
    assert header == "attachment; filename*=utf-8''%E6%88%90%E7%BB%A9.xlsx"


def test_a_chart_label_is_neither_markup_nor_a_template():
    assert label("<a href=x>%{y}") == "&lt;a href=x&gt;%&#123;y}"
