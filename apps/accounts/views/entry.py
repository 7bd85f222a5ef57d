"""The pages that need no sign-in."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from apps.accounts import activation, setup
from apps.accounts.forms import ActivationForm, SetupForm, SignInForm
from apps.ui.forms import posted

_PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs) | {"setup_pending": setup.is_pending()}


@login_not_required
def activate(request: HttpRequest) -> HttpResponse:
    form = ActivationForm(request, posted(request))
    if form.is_valid():
        if activation.activate(form.user, form.cleaned_data["password1"]):
            login(request, form.user, _PASSWORD_BACKEND)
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
        login(request, user, _PASSWORD_BACKEND)
        return redirect("office:home")
    return render(request, "accounts/setup.html", {"form": form})
