from django.http import HttpResponse
from django.shortcuts import render

from apps.accounts.access import SignedInRequest


def home(request: SignedInRequest) -> HttpResponse:
    return render(request, "base.html")
