from typing import Any

import django_tables2 as tables
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.scores.figures import CourseFigures
from apps.ui.bands import Band
from apps.ui.tags import band_bar, number, percent


def _figure(title: Any) -> Any:
    aligned = {"class": "number"}
    return tables.Column(title, attrs={"th": aligned, "td": aligned}, empty_values=())


class CourseTable(tables.Table):  # type: ignore[misc]
    course = tables.Column(_("Course"))
    credits = _figure(_("Credits"))
    enrolled = _figure(_("Enrolled"))
    sat = _figure(_("Sat"))
    mean = _figure(_("Mean"))
    deviation = _figure(_("Standard deviation"))
    pass_rate = _figure(_("Pass rate"))
    bands = tables.Column(_("Bands"), orderable=False, empty_values=())

    def __init__(
        self, rows: list[CourseFigures], dataset_id: int, bands: list[Band], scope_query: str
    ) -> None:
        super().__init__(rows)
        self._dataset_id, self._bands, self._scope_query = dataset_id, bands, scope_query

    def render_course(self, record: CourseFigures) -> str:
        url = reverse("scores:course", args=[self._dataset_id, record.course_id])
        return format_html('<a href="{}{}">{}</a>', url, self._scope_query, record.course)

    def render_credits(self, value: float | None) -> str:
        return "–" if value is None else f"{value:g}"

    def render_enrolled(self, value: int) -> str:
        return number(value)

    def render_mean(self, value: float) -> str:
        return number(value, 1)

    render_sat, render_deviation = render_enrolled, render_mean

    def render_pass_rate(self, value: float) -> str:
        return percent(value, 1)

    def render_bands(self, record: CourseFigures) -> str:
        if record.pass_fail:
            return format_html('<span class="badge">{}</span>', gettext("Pass/fail"))
        if not any(record.bands):
            return "–"
        return render_to_string("ui/band_bar.html", band_bar(self._bands, record.bands))
