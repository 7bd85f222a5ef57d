"""Reading a finished run."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from apps.accounts.access import SignedInRequest
from apps.mining import exporting, maps, services
from apps.mining.filtering import filter_itemsets, filter_rules
from apps.mining.forms import ItemsetFilter, RuleFilter
from apps.mining.models import Check, Rule, Run
from apps.mining.pairs import curriculum
from apps.ui.downloads import download
from apps.ui.spreadsheets import to_csv, to_xlsx

_SHEETS = {
    "rules.csv": exporting.rules,
    "itemsets.csv": exporting.itemsets,
    "courses.csv": exporting.courses,
}


def finished_run(request: SignedInRequest, pk: int) -> Run:
    runs = Run.objects.visible_to(request.user).ready().select_related("job", "dataset")
    return get_object_or_404(runs, pk=pk)


def page_of(request: SignedInRequest, rows: QuerySet[Any]) -> Page[Any]:
    return Paginator(rows, 50).get_page(request.GET.get("page"))


def _tab(request: SignedInRequest, run: Run, tab: str, **context: Any) -> HttpResponse:
    services.note_viewing(request.user, run)
    return render(request, f"mining/{tab}.html", {"run": run, "tab": tab, **context})


def rules(request: SignedInRequest, pk: int) -> HttpResponse:
    run = finished_run(request, pk)
    form = RuleFilter(run, request.GET)
    page = page_of(request, filter_rules(run, form.criteria()))
    return _tab(request, run, "rules", form=form, page=page)


def itemsets(request: SignedInRequest, pk: int) -> HttpResponse:
    run = finished_run(request, pk)
    form = ItemsetFilter(run, request.GET)
    page = page_of(request, filter_itemsets(run, form.criteria()))
    return _tab(request, run, "itemsets", form=form, page=page)


def courses(request: SignedInRequest, pk: int) -> HttpResponse:
    run = finished_run(request, pk)
    sought = request.GET.get("name", "").replace("\0", "").strip()[:255]
    page = page_of(request, run.courses.filter(name__icontains=sought))
    return _tab(request, run, "courses", page=page, sought=sought)


def course(request: SignedInRequest, pk: int, course_id: int) -> HttpResponse:
    run = finished_run(request, pk)
    if course_id not in run.course_names:
        raise Http404
    chosen = run.courses.get(course_id=course_id)
    services.note_viewing(request.user, run)
    context = {"run": run, "tab": "courses", "course": chosen, "links": curriculum(run, course_id)}
    return render(request, "mining/course.html", context)


def course_map(request: SignedInRequest, pk: int) -> HttpResponse:
    run = finished_run(request, pk)
    return _tab(request, run, "map", matrix=maps.matrix(run), network=maps.network(run))


def rule(request: SignedInRequest, pk: int) -> HttpResponse:
    rules = Rule.objects.visible_to(request.user).select_related("run__dataset")
    rule = get_object_or_404(rules, pk=pk)
    checks = rule.checks.filter(parent__in=Check.objects.visible_to(request.user).ready())
    (both, left_only), (right_only, neither) = rule.measures.table[0].tolist()
    context = {
        "rule": rule,
        "run": rule.run,
        "cells": [both, left_only, right_only, neither, right_only + neither, left_only + neither],
        "measures": {name: values[0] for name, values in rule.measures.columns().items()},
        "checks": checks.select_related("parent__dataset"),
    }
    services.note_viewing(request.user, rule.run)
    return render(request, "mining/rule.html", context)


def export(request: SignedInRequest, pk: int, name: str) -> HttpResponse:
    run = finished_run(request, pk)
    if name in _SHEETS:
        content = to_csv(_SHEETS[name](run))
    elif name == "results.xlsx":
        content = to_xlsx(*(sheet(run) for sheet in (*_SHEETS.values(), exporting.summary)))
    else:
        raise Http404
    services.note_export(request.user, run)
    return download(content, f"mining-{run.pk}-{name}")
