from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from apps.accounts.access import SignedInRequest, role_required
from apps.accounts.models import Role
from apps.office import merging
from apps.office.forms import CourseFilter, MergeForm
from apps.scores.models import Course
from apps.ui.forms import posted, refusals_to


@role_required(Role.ADMIN)
def courses(request: SignedInRequest) -> HttpResponse:
    form, current = CourseFilter(request.GET), Course.objects.filter(merged_into=None)
    namesakes = current.filter(name=OuterRef("name")).exclude(pk=OuterRef("pk"))
    found = current.annotate(has_namesake=Exists(namesakes)).prefetch_related("aliases")
    if form.is_valid() and (text := form.cleaned_data["query"]):
        found = found.filter(Q(name__icontains=text) | Q(code__icontains=text))
    page = Paginator(found, 50).get_page(request.GET.get("page"))
    return render(request, "office/courses.html", {"form": form, "page": page})


@role_required(Role.ADMIN)
def merge(request: SignedInRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(Course, pk=pk, merged_into=None)
    form = MergeForm(posted(request))
    form.offer_all_but(source)
    context = {"form": form, "source": merging.full_name(source), "course": source}
    if form.is_valid():
        target = form.cleaned_data["target"]
        if "confirmed" in request.POST:
            with refusals_to(form):
                merging.merge_courses(request.user, source, target)
                messages.success(request, _("The courses are merged."))
                return redirect("office:courses")
        else:
            shared = merging.students_of_both(source, target)
            context |= {"target": merging.full_name(target), "shared": shared}
    return render(request, "office/merge.html", context)
