"""Sections: staff assign their teachers, and a teacher reads the scores of their own."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from apps.accounts.access import SignedInRequest, role_required
from apps.accounts.models import Role
from apps.scores import services
from apps.scores.auditing import note_section_view
from apps.scores.figures import figures_by
from apps.scores.forms.browsing import AssignForm, SectionFilter, TeachersForm
from apps.scores.frames import count_once
from apps.scores.models import Attempt, GradingScale
from apps.scores.selectors import section_attempts, sections_with_scores
from apps.scores.showing import histogram, result_of
from apps.ui.forms import posted, refusals_to


def _assign(request: SignedInRequest, form: AssignForm) -> None:
    if not request.user.acts_as(Role.STAFF):
        raise PermissionDenied
    if not form.is_valid():
        messages.error(request, _("Tick the sections, then choose their teacher."))
        return
    ticked = form.cleaned_data["sections"]
    with refusals_to(request):
        reached = services.add_teacher(request.user, ticked, form.cleaned_data["teacher"])
        messages.success(request, _("Sections given a teacher: %(count)s.") % {"count": reached})
        if missed := len(ticked) - reached:
            text = _("Sections whose file names no one teacher with an account: %(count)s.")
            messages.warning(request, text % {"count": missed})


@role_required(Role.STAFF, Role.TEACHER)
def sections(request: SignedInRequest) -> HttpResponse:
    assign = AssignForm(posted(request), request.user)
    if request.method == "POST":
        _assign(request, assign)
        return redirect(request.get_full_path())
    form, everything = SectionFilter(request.GET, request.user), sections_with_scores(request.user)
    found = form.apply(everything).prefetch_related("teachers")
    page = Paginator(found, 50).get_page(request.GET.get("page"))
    attempts = Attempt.objects.current().filter(section__in=[section.pk for section in page])
    sizes = dict(attempts.values_list("section").annotate(Count("student", distinct=True)))
    context = {
        "form": form,
        "assign": assign if request.user.acts_as(Role.STAFF) else None,
        "has_any": bool(page) or everything.exists(),
        "page": page,
        "rows": [(section, sizes.get(section.pk, 0)) for section in page],
    }
    return render(request, "scores/sections.html", context)


def section(request: SignedInRequest, pk: int) -> HttpResponse:
    section = get_object_or_404(sections_with_scores(request.user), pk=pk)
    form = TeachersForm(posted(request), section)
    if form.is_valid():
        usernames = [teacher.username for teacher in form.cleaned_data["teachers"]]
        services.assign_teachers(request.user, section, usernames)
        messages.success(request, _("Saved."))
        return redirect("scores:section", pk)
    scale, attempts = GradingScale.of(section.department), section_attempts(section)
    counted = count_once(attempts, scale.retake_policy)
    page = Paginator(attempts["student"].unique(), 200).get_page(request.GET.get("page"))
    students: dict[int, tuple[dict[str, str], list[object]]] = {}
    for row in attempts[attempts["student"].isin(page.object_list)].to_dict("records"):
        students.setdefault(row["student"], (row, []))[1].append(result_of(row))
    note_section_view(request.user, section)
    context = {
        "section": section,
        "form": form if section.department in request.user.departments_as(Role.STAFF) else None,
        "scale": scale,
        "figures": figures_by(counted, "course", scale).get(section.course_id),
        "distribution": None if section.course.pass_fail else histogram(counted["score"]),
        "page": page,
        "students": students.values(),
    }
    return render(request, "scores/section.html", context)
