"""A result: reading it, exporting it, commenting on it and comparing it with another."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.accounts.access import SignedInRequest
from apps.reduction import charts, comparing, exports, listings, services, wording
from apps.reduction.forms import CommentForm, CompareForm
from apps.reduction.models import Comment, Run
from apps.ui.forms import posted, refusals_to

_MOST_STRIPS = 6


def _run(request: SignedInRequest, pk: int) -> Run:
    return get_object_or_404(Run.objects.visible_to(request.user).in_full(), pk=pk)


def _result(run: Run) -> dict[str, Any]:
    result, evidence = run.reduction, run.reduction.evidence
    leading = wording.leading(result)
    return {
        "result": result,
        "headline": wording.headline(result),
        "conclusion": wording.conclusion(result),
        "leading": [(one, wording.about(one), wording.averages(result, one)) for one in leading],
        "strips": [
            (one.name, charts.by_verdict(result, run.ratings, one))
            for one in leading[:_MOST_STRIPS]
        ],
        "resamples": evidence and charts.resamples(result, evidence),
        "resampling": evidence and wording.resampling(evidence),
        "curve": charts.dependency_curve(result),
        "stages": wording.stages(result),
        "alternatives": wording.alternatives(result),
        "indicators": listings.indicators(result),
        "search": listings.search(result),
        "weak": listings.weak_courses(result, run.ratings, most=listings.MOST_COURSES),
        "facts": wording.facts(run),
        "review": wording.review(run),
        "comments": run.comments.select_related("author"),
    }


def show(request: SignedInRequest, pk: int) -> HttpResponse:
    """The page of a run. A POST adds a comment."""
    run = _run(request, pk)
    if not run.job.is_ready:
        return render(request, "reduction/run_waiting.html", {"run": run})
    form = CommentForm(posted(request))
    if form.is_valid():
        services.add_comment(request.user, run, form.cleaned_data["text"])
        return redirect(f"{run.get_absolute_url()}#review")
    context = {
        "run": run,
        "form": form,
        "compare_form": CompareForm(request.user, run),
        "may_review": run.reviewable_by(request.user),
    }
    return render(request, "reduction/run.html", context | _result(run))


def export(request: SignedInRequest, pk: int, kind: str) -> HttpResponse:
    run = _run(request, pk)
    with refusals_to(request):
        return exports.export(request.user, run, kind)
    return redirect(run)


def compare(request: SignedInRequest, pk: int) -> HttpResponse:
    run = _run(request, pk)
    if not run.job.is_ready:
        return redirect(run)
    form = CompareForm(request.user, run, request.GET or None)
    context: dict[str, Any] = {"run": run, "compare_form": form}
    if form.is_valid():
        other = _run(request, form.cleaned_data["other"])
        context |= {
            "agreement": comparing.agreement(run, other),
            "sides": [
                (one, wording.conclusion(one.reduction), wording.facts(one)) for one in (run, other)
            ],
            "rows": comparing.by_indicator(run.reduction, other.reduction),
        }
    return render(request, "reduction/compare.html", context)


@require_POST
def review(request: SignedInRequest, pk: int) -> HttpResponse:
    run = _run(request, pk)
    with refusals_to(request):
        services.set_reviewed(request.user, run, reviewed="withdraw" not in request.POST)
    return redirect(f"{run.get_absolute_url()}#review")


@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    run = _run(request, pk)
    with refusals_to(request):
        services.delete_run(request.user, run)
        return redirect(run.table or "reduction:tables")
    return redirect(run)


@require_POST
def delete_comment(request: SignedInRequest, pk: int) -> HttpResponse:
    visible = Comment.objects.filter(run__in=Run.objects.visible_to(request.user))
    comment = get_object_or_404(visible, pk=pk)
    services.delete_comment(request.user, comment)
    return redirect(f"{comment.run.get_absolute_url()}#review")
