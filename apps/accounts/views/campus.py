"""The addresses of campus sign-on. Each is a 404 until its provider is configured."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.module_loading import import_string

from apps.ui.forms import refusals_to


def _through(request: HttpRequest, configured: str, step: str) -> HttpResponse:
    if not configured:
        raise Http404
    with refusals_to(request):
        response: HttpResponse = import_string(f"apps.accounts.sign_on.{step}")(request)
        return response
    return redirect("accounts:sign-in")


@login_not_required
def cas(request: HttpRequest) -> HttpResponse:
    return _through(request, settings.CAS_URL, "cas.sign_in")


@login_not_required
def oidc(request: HttpRequest) -> HttpResponse:
    return _through(request, settings.OIDC_RP_CLIENT_ID, "oidc.begin")


@login_not_required
def oidc_callback(request: HttpRequest) -> HttpResponse:
    return _through(request, settings.OIDC_RP_CLIENT_ID, "oidc.complete")
