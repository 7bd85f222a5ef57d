"""Signing in by OpenID Connect: the authorization code flow, with PKCE."""

from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from jwt import PyJWTError
from mozilla_django_oidc import auth, views

from apps.accounts.models import User
from apps.accounts.sign_on.identities import account_for, failure


class Backend(auth.OIDCAuthenticationBackend):  # type: ignore[misc]
    # The library's own lookup would keep a blocked person's session alive.
    get_user = ModelBackend.get_user

    def get_or_create_user(self, access_token: str, id_token: str, payload: dict[str, Any]) -> User:
        claims = payload | self.get_userinfo(access_token, id_token, payload)
        audience = payload.get("aud")
        audiences = audience if isinstance(audience, list) else [audience]
        if settings.OIDC_RP_CLIENT_ID not in audiences or claims.get("sub") != payload.get("sub"):
            raise failure()
        return account_for(str(claims.get(settings.OIDC_USERNAME_CLAIM) or ""), claims)


class _Callback(views.OIDCAuthenticationCallbackView):  # type: ignore[misc]
    def login_failure(self) -> HttpResponse:
        raise failure()


def begin(request: HttpRequest) -> HttpResponse:
    response: HttpResponse = views.OIDCAuthenticationRequestView.as_view()(request)
    return response


def complete(request: HttpRequest) -> HttpResponse:
    try:
        response: HttpResponse = _Callback.as_view()(request)
    except (OSError, PyJWTError, SuspiciousOperation) as error:
        raise failure() from error
    return response
