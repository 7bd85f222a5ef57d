"""The pages that need no sign-in."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from apps.accounts import activation, setup
from apps.accounts.access import start_session
from apps.accounts.forms import ActivationForm, SetupForm, SignInForm
from apps.ui.forms import posted


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        providers = {"accounts:cas": settings.CAS_URL, "accounts:oidc": settings.OIDC_RP_CLIENT_ID}
        return super().get_context_data(**kwargs) | {
            "setup_pending": setup.is_pending(),
            "providers": [view for view, configured in providers.items() if configured],
        }


@login_not_required
def activate(request: HttpRequest) -> HttpResponse:
    form = ActivationForm(request, posted(request))
    if form.is_valid():
        if activation.activate(form.user, form.cleaned_data["password1"]):
            start_session(request, form.user)
            messages.success(request, _("Your password is set."))
            return redirect("office:home")
        form.add_error(None, form.refusal)
    return render(request, "accounts/activate.html", {"form": form})


@login_not_required
def first_start(request: HttpRequest) -> HttpResponse:
    invited = constant_time_compare(request.GET.get("code", ""), setup.setup_code())
    if not (invited and setup.is_pending()):
        raise Http404
    form = SetupForm(posted(request))
    if form.is_valid():
        user = form.save(commit=False)
        setup.create_first_administrator(user, form.cleaned_data["department"])
        start_session(request, user)
        return redirect("office:home")
    return render(request, "accounts/setup.html", {"form": form})
