from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from apps.accounts.access import SignedInRequest
from apps.jobs import services


def progress(request: SignedInRequest, pk: int) -> HttpResponse:
    """The polled part of a waiting page. When the job ends, the page reloads."""
    job = get_object_or_404(services.jobs_visible_to(request.user), pk=pk)
    if not job.is_unfinished:
        return HttpResponseClientRefresh()
    return render(request, "jobs/progress.html", {"job": job})


@require_POST
def cancel(request: SignedInRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(services.jobs_visible_to(request.user), pk=pk)
    services.cancel([job.pk])
    back = request.POST.get("next", "")
    is_local = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    return redirect(back if is_local else "/")
