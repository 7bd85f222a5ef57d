"""The lists of tables and of runs, and the ways to add a table."""

from collections.abc import Iterable

from django.core.paginator import Paginator
from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from apps.accounts.access import SignedInRequest, role_required
from apps.reduction import services, wording
from apps.reduction.blanks import blank_table
from apps.reduction.forms import PoolForm, UploadForm
from apps.reduction.models import ROLES, IndicatorTable, Run
from apps.scores.services.uploads import check_size
from apps.ui.downloads import download
from apps.ui.forms import posted, refusals_to

PAGE_SIZE = 25


def _names(run: Run | None) -> str:
    return wording.listed(run.leading) if run and run.leading else ""


def run_rows(runs: Iterable[Run]) -> list[tuple[Run, str, str]]:
    return [(run, _names(run), wording.settings_in_words(run.settings)) for run in runs]


@role_required(*ROLES)
def tables(request: SignedInRequest) -> HttpResponse:
    visible = IndicatorTable.objects.visible_to(request.user).select_related("department")
    page = Paginator(visible.in_brief(), PAGE_SIZE).get_page(request.GET.get("page"))
    runs = Run.objects.visible_to(request.user)
    newest = runs.filter(table__in=list(page)).values("table").annotate(last=Max("pk"))
    latest = {run.table_id: run for run in runs.in_brief().filter(pk__in=newest.values("last"))}
    rows = [(table, latest.get(table.pk), _names(latest.get(table.pk))) for table in page]
    return render(request, "reduction/tables.html", {"page": page, "tables": rows})


@role_required(*ROLES)
def runs(request: SignedInRequest) -> HttpResponse:
    visible = Run.objects.visible_to(request.user).in_brief()
    page = Paginator(visible, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "reduction/runs.html", {"page": page, "runs": run_rows(page)})


@role_required(*ROLES)
def upload(request: SignedInRequest) -> HttpResponse:
    form = UploadForm(request.user, posted(request), request.FILES or None)
    if form.is_valid():
        file, name = form.cleaned_data["file"], form.cleaned_data["name"]
        with refusals_to(form):
            check_size(file.name, file.size)
            table = services.upload_table(
                request.user, file.name, file.read(), name=name, department_id=form.department_id
            )
            return redirect(table)
    return render(request, "reduction/upload.html", {"form": form})


@role_required(*ROLES)
def pool(request: SignedInRequest) -> HttpResponse:
    form = PoolForm(request.user, posted(request), initial={"tables": request.GET.getlist("table")})
    if form.is_valid():
        chosen, name = form.cleaned_data["tables"], form.cleaned_data["name"]
        with refusals_to(form):
            table = services.pool_tables(
                request.user, chosen, name=name, department_id=form.department_id
            )
            return redirect(table)
    return render(request, "reduction/pool.html", {"form": form})


@role_required(*ROLES)
def template(request: SignedInRequest, with_sources: bool) -> HttpResponse:
    name = gettext("Template with three sources") if with_sources else gettext("Plain template")
    return download(
        blank_table(with_sources=with_sources), f"{gettext('Indicator table')}-{name}.xlsx"
    )
