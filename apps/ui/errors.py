"""Error pages, and their JSON form under `/api/`."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _


def _answer(request: HttpRequest, status: int, code: str, title: str, advice: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"error": {"code": code, "message": advice}}, status=status)
    # No request context: the page must render when the database is what failed.
    page = render_to_string("ui/error.html", {"status": status, "title": title, "advice": advice})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("The request is too large, or came to an address that this site does not answer.")
    return _answer(request, 400, "bad_request", _("That request cannot be used"), advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("Your role does not include this. An administrator can change your roles.")
    return _answer(request, 403, "permission_denied", _("Not open to you"), advice)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = _("Nothing was changed. Go back, reload the page and try again.")
    return _answer(request, 403, "permission_denied", _("The form has expired"), advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("It does not exist, or your role does not let you see it.")
    return _answer(request, 404, "not_found", _("Nothing here"), advice)


def server_error(request: HttpRequest) -> HttpResponse:
    advice = _("Try again in a moment. If it happens again, tell your administrator the time.")
    return _answer(request, 500, "internal_error", _("Something went wrong"), advice)
