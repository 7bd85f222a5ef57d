from django.http import HttpResponse
from django.shortcuts import render

from apps.accounts.access import SignedInRequest
from apps.office.home import panels_for


def home(request: SignedInRequest) -> HttpResponse:
    return render(request, "office/home.html", {"panels": panels_for(request.user)})
