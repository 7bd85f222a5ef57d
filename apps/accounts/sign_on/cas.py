"""Signing in by CAS 2 or 3."""

import secrets
from xml.etree.ElementTree import ParseError

from cas import CASClient
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import constant_time_compare
from django.utils.http import url_has_allowed_host_and_scheme

from apps.accounts.access import start_session
from apps.accounts.sign_on.identities import account_for, failure


def _client(request: HttpRequest, state: str) -> CASClient:
    """`state` ties the ticket to this browser, so that nobody can plant their own ticket in it."""
    return CASClient(
        version=settings.CAS_VERSION,
        server_url=settings.CAS_URL.rstrip("/") + "/",
        service_url=request.build_absolute_uri(f"{request.path}?state={state}"),
    )


def sign_in(request: HttpRequest) -> HttpResponse:
    if "ticket" not in request.GET:
        state, wanted = secrets.token_hex(16), request.GET.get("next", "")
        is_local = url_has_allowed_host_and_scheme(wanted, allowed_hosts=None)
        request.session["cas"] = [state, wanted if is_local else "/"]
        return HttpResponseRedirect(_client(request, state).get_login_url())
    state, wanted = request.session.pop("cas", ["", ""])
    if not (state and constant_time_compare(state, request.GET.get("state", ""))):
        raise failure()
    try:
        username, attributes, _ = _client(request, state).verify_ticket(request.GET["ticket"])
    except (OSError, ParseError) as error:
        raise failure() from error
    start_session(request, account_for(username or "", attributes or {}))
    return HttpResponseRedirect(wanted)
