"""A result as a Word report and as a workbook."""

from collections.abc import Iterator

from django.http import HttpResponse
from django.utils import timezone
from django.utils.translation import gettext, pgettext

from apps.accounts.models import User
from apps.reduction import charts, listings, services, wording
from apps.reduction.models import Run
from apps.ui.charts import MUTED, PRIMARY
from apps.ui.documents import Document
from apps.ui.downloads import download
from apps.ui.spreadsheets import Sheet, to_xlsx
from eduanalytics.engines.reduction import Reduction

_MOST_VERDICT_COLUMNS = 8


def _comments(run: Run) -> Iterator[str]:
    for comment in run.comments.select_related("author"):
        yield f"{comment.author or ''} {timezone.localdate(comment.created_at)}\n{comment.text}"


def _table(document: Document, listing: listings.Listing) -> None:
    document.heading(listing.title)
    if listing.note:
        document.note(listing.note)
    document.table(
        [column.title for column in listing.columns],
        ([text for _column, text in row] for row in listing.written()),
        weights=[column.weight for column in listing.columns],
    )
    if listing.remainder:
        document.note(listing.remainder)


def _conclusion(document: Document, run: Run) -> None:
    result = run.reduction
    document.heading(wording.headline(result))
    document.paragraph(wording.conclusion(result), bold=True)
    for caution in run.cautions:
        document.paragraph(caution.render(gettext))
    for one in wording.leading(result):
        if sentences := wording.about(one):
            document.paragraph(f"{one.name} · {' '.join(sentences)}")
    if result.leading and len(result.classes) <= _MOST_VERDICT_COLUMNS:
        _table(document, listings.means(result))


def _resamples(document: Document, result: Reduction) -> None:
    if result.evidence is None:
        return
    luck = result.evidence.top_chosen_shuffled
    bars = [(one.name, one.chosen or 0, PRIMARY) for one in charts.most_chosen(result)]
    bars.append((gettext("Reached by luck"), luck, MUTED))
    document.heading(gettext("How often each indicator is chosen"))
    document.bars([(name, share, f"{share:.0%}", colour) for name, share, colour in bars])
    document.note(wording.resampling(result.evidence))


def _word_report(run: Run) -> bytes:
    result = run.reduction
    document = Document(
        gettext("Key assessment indicators"), marking=f"{run.table_name} · {wording.review(run)}"
    )
    _conclusion(document, run)
    document.heading(gettext("What was analysed"))
    first, *others = wording.facts(run)
    document.table(first, others, weights=[1, 3])
    _resamples(document, result)
    document.heading(gettext("How the result was reached"))
    for number, stage in enumerate(wording.stages(result), 1):
        document.paragraph(f"{number}. {stage.title} · {stage.outcome}", bold=True)
        document.paragraph(stage.method)
        if number == 1 and (alternatives := wording.alternatives(result)):
            document.paragraph(alternatives)
    weak = listings.weak_courses(result, run.ratings, most=listings.MOST_COURSES)
    for listing in (listings.indicators(result), *listings.search(result), *weak):
        _table(document, listing)
    document.heading(gettext("The method, for a reviewer"))
    document.paragraph(wording.method(result))
    document.heading(gettext("Comments and review"))
    for comment in _comments(run):
        document.paragraph(comment)
    document.box(gettext("Supervisor's opinion, signature and date:"))
    return document.to_bytes()


def _workbook(run: Run) -> bytes:
    result = run.reduction
    summary = [
        (gettext("What the data shows"), wording.conclusion(result)),
        *((pgettext("indicator", "Caution"), caution.render(gettext)) for caution in run.cautions),
        *wording.facts(run),
        *((stage.title, stage.outcome) for stage in wording.stages(result)),
        *((gettext("Comments and review"), comment) for comment in _comments(run)),
    ]
    tables = [
        listings.indicators(result),
        listings.means(result),
        *listings.search(result),
        *listings.weak_courses(result, run.ratings),
        listings.data(run.ratings),
    ]
    summary += [(listing.title, listing.note) for listing in tables if listing.note]
    first = Sheet(
        pgettext("indicator", "Summary"),
        [gettext("Key indicators"), wording.headline(result)],
        summary,
    )
    return to_xlsx(first, *(listing.as_sheet() for listing in tables))


def export(user: User, run: Run, kind: str) -> HttpResponse:
    """`kind` is "docx" or "xlsx"."""
    services.record_export(user, run)
    content = _word_report(run) if kind == "docx" else _workbook(run)
    return download(content, f"{gettext('Key indicators')}-{run.pk}-{run.table_name}.{kind}")
