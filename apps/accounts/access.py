"""Guards for pages and routes that belong to a role.

A page that lists or creates is guarded by role and answers 403. A page about one object needs no
guard: it looks the object up through `visible_to(user)`, so that outsiders get 404.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.contrib.auth import login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from apps.accounts.models import Role, User

P = ParamSpec("P")


class SignedInRequest(HttpRequest):
    """What a view receives behind the sign-in middleware."""

    user: User


View = Callable[Concatenate[SignedInRequest, P], HttpResponseBase]


def role_required(*roles: Role) -> Callable[[View[P]], View[P]]:
    def guard(view: View[P]) -> View[P]:
        @wraps(view)
        def guarded(request: SignedInRequest, /, *args: P.args, **kw: P.kwargs) -> HttpResponseBase:
            if not request.user.acts_as(*roles):
                raise PermissionDenied
            return view(request, *args, **kw)

        return guarded

    return guard


def start_session(request: HttpRequest, user: User) -> None:
    """Sign in someone whose identity was proved without a password."""
    login(request, user, "django.contrib.auth.backends.ModelBackend")


def caller(request: Request) -> User:
    """The signed-in user of an API request."""
    assert isinstance(request.user, User)
    return request.user


def role_permission(*roles: Role) -> type[BasePermission]:
    """For a viewset: listing and creating need a role; objects are left to `visible_to`."""

    class HasRole(BasePermission):
        def has_permission(self, request: Request, view: Any) -> bool:
            if not isinstance(request.user, User):
                return False
            return bool(getattr(view, "detail", False)) or request.user.acts_as(*roles)

    return HasRole
