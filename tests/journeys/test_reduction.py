"""A supervisor's way from a file to a Word report."""

from io import BytesIO

import docx
from playwright.sync_api import expect

from tests.apps.reduction.tables import FILES, KEYS, planted_file
from tests.support.browsing import visit


def text_of(report):
    return "\n".join(paragraph.text for paragraph in docx.Document(report).paragraphs)


def analyse(page, file):
    page.goto("/indicators/")
    page.click(".page-head .primary")
    page.set_input_files("[name=file]", file)
    page.click("main .primary")
    page.click("form[action$='/analyse/'] .primary")
    expect(page.locator(".conclusion")).to_be_visible()
    expect(page.locator(".chart:not(.js-plotly-plot)")).to_have_count(0)


def word_report(page):
    with page.expect_download() as started:
        page.click(".page-head .primary")
    return text_of(str(started.value.path()))


def test_ten_courses_give_an_exploratory_report_in_chinese(site, browser):
    with visit(browser, site.url, "supervisor", language="zh-CN") as page:
        analyse(page, FILES / "a_paper_shape.xlsx")
        expect(page.locator(".conclusion h2")).to_have_text("现有数据尚不能确认关键指标")
        assert "候选指标（探索性）" in word_report(page)


def test_120_courses_give_a_confirmed_and_reviewed_report(site, browser):
    file = {"name": "spring.csv", "mimeType": "text/csv", "buffer": planted_file()}
    with visit(browser, site.url, "supervisor") as page:
        analyse(page, file)
        assert set(page.locator(".leading h3").all_inner_texts()) == KEYS
        page.get_by_label("Your comment").fill("Agrees with our visits.")
        page.get_by_role("button", name="Add the comment").click()
        page.get_by_role("button", name="Mark as reviewed").click()
        expect(page.locator("h1")).to_contain_text("Reviewed")
        report = word_report(page)
    assert "The data confirms 2 key indicators" in report
    assert "Agrees with our visits." in report


def test_the_same_through_the_api_on_postgresql(server_site):
    api = server_site.api("supervisor")
    halves = [
        api.run("indicator-tables/", ("t.csv", planted_file(60, seed, label=name)), name=name)["id"]
        for seed, name in enumerate(["Spring", "Autumn"])
    ]
    pooled = api.request("POST", "indicator-tables/pool/", json={"tables": halves, "name": "Year"})
    table = api.ended(f"indicator-tables/{pooled.json()['id']}/")
    run = api.run("reductions/", table=table["id"])
    assert (run["result"]["samples"], set(run["result"]["key_indicators"])) == (120, KEYS)
    report = api.request("GET", f"reductions/{run['id']}/report/")
    assert run["conclusion"]["message"] in text_of(BytesIO(report.content))
