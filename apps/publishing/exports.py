"""A publication as a table to download. Shares are in percent, and ranges are 95% intervals."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from apps.publishing.figures import Figures
from apps.publishing.models import Publication
from apps.publishing.settings import Kind
from apps.ui.spreadsheets import Sheet

Row = list[object]


def sheet(publication: Publication) -> Sheet:
    ends = [_("Estimate"), _("Range from"), _("Range to")]
    if publication.kind == Kind.SCORE_LIST:
        header = [_("Course"), _("Noised score"), _("Margin (±)")]
        return Sheet(publication.title, header, _scores(publication))
    if publication.kind == Kind.STATISTICS:
        header = [_("Course"), _("Terms"), _("Students enrolled"), _("Figure"), *ends]
        return Sheet(publication.title, header, _statistics(publication))
    header = [_("First course"), _("Second course"), _("Students enrolled"), _("Figure"), *ends]
    return Sheet(publication.title, header, _rules(publication))


def _whole(stored: Figures | None, times: int = 1) -> Row:
    return [round(times * stored[end]) if stored else None for end in ("value", "low", "high")]


def _scores(publication: Publication) -> Iterator[Row]:
    course = publication.courses.get()
    return ([course.name, score, course.figures["margin"]] for score in course.figures["scores"])


def _statistics(publication: Publication) -> Iterator[Row]:
    in_band = _("Students in band %(band)s (%(range)s)")
    names = {b.letter: in_band % {"band": b.letter, "range": b.range} for b in publication.bands}
    for course in publication.courses.defer("draws"):
        figures, start = course.figures, [course.name, course.terms, course.enrolled]
        counts = {name: figures["bands"][letter] for letter, name in names.items()}
        for name, cell in (counts | {_("Students with no score"): figures["no_score"]}).items():
            yield [*start, name, cell["count"], cell["low"], cell["high"]]
        yield [*start, f"{_('Pass rate')} (%)", *_whole(figures["pass_rate"], 100)]
        yield [*start, _("Median"), *_whole(figures["median"])]
        yield [*start, _("Mean"), *_whole(figures["mean"])]


def _rules(publication: Publication) -> Iterator[Row]:
    for rule in publication.rules.select_related("first", "second"):
        figures, first, second = rule.figures, rule.first.name, rule.second.name
        if publication.kind == Kind.RULES:
            bands = f"{figures['if_band']} → {figures['then_band']}"
            for name, label in {"confidence": _("Confidence"), "support": _("Support")}.items():
                shares = _whole(figures[name], 100)
                yield [first, second, rule.enrolled, f"{bands} {label} (%)", *shares]
            continue
        cut = f"{figures['cut']:g}"
        sides = {"confidence": f"≥{cut}", "confidence_below": f"<{cut}", "base_rate": _("All")}
        for courses, side in (((first, second), figures), ((second, first), figures["reversed"])):
            for name, given in sides.items():
                yield [*courses, rule.enrolled, f"{given} → ≥{cut} (%)", *_whole(side[name], 100)]
