from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from apps.accounts.access import SignedInRequest, role_required
from apps.accounts.models import Role
from apps.audit.models import Entry
from apps.office.forms import AuditFilter
from apps.ui.downloads import download
from apps.ui.spreadsheets import Sheet, to_csv

_LOOKUPS = {
    "action": "action",
    "actor": "actor__username__icontains",
    "since": "time__date__gte",
    "until": "time__date__lte",
}


@role_required(Role.ADMIN)
def audit(request: SignedInRequest) -> HttpResponse:
    # The search is a POST, because a username may be a student number.
    form = AuditFilter(request.POST)
    entries = Entry.objects.select_related("actor")
    if form.is_valid():
        entries = entries.filter(**{_LOOKUPS[k]: v for k, v in form.cleaned_data.items() if v})
        if "download" in request.POST:
            return download(to_csv(_sheet(entries)), f"{_('Audit log')}.csv")
    page = Paginator(entries, 50).get_page(request.POST.get("page"))
    return render(request, "office/audit.html", {"form": form, "page": page})


def _sheet(entries: QuerySet[Entry]) -> Sheet:
    rows = (
        [
            f"{timezone.localtime(entry.time):%F %T}",
            entry.actor and entry.actor.username,
            entry.get_action_display(),
            entry,
        ]
        for entry in entries.iterator(2000)
    )
    return Sheet("", [_("Time"), _("Username"), _("Kind of act"), _("What was done")], rows)
