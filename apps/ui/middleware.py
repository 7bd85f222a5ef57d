from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

_Handler = Callable[[HttpRequest], HttpResponse]


def never_stored(get_response: _Handler) -> _Handler:
    """Pages hold grades, and campus computers are shared: no cache may keep one."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        add_never_cache_headers(response)
        return response

    return middleware
