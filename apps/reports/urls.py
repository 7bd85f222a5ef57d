from django.urls import path

from apps.reports.views import courses, warning

_WHOLE = {"whole_course": True}

app_name = "reports"
urlpatterns = [
    path("courses/", courses.index, name="courses"),
    path("courses/section/<int:pk>/", courses.report, name="section"),
    path("courses/section/<int:pk>/word/", courses.document, name="section-document"),
    path("courses/section/<int:pk>/all/", courses.report, _WHOLE, name="course"),
    path("courses/section/<int:pk>/all/word/", courses.document, _WHOLE, name="course-document"),
    path("courses/archives/", courses.new_archive, name="new-archive"),
    path("courses/archives/<int:pk>/", courses.archive, name="archive"),
    path("courses/archives/<int:pk>/zip/", courses.archive_file, name="archive-file"),
    path("warnings/", warning.index, name="warnings"),
    path("warnings/dataset/<int:pk>/policy/", warning.new_by_policy, name="new-by-policy"),
    path("warnings/dataset/<int:pk>/rules/", warning.new_by_rules, name="new-by-rules"),
    path("warnings/<int:pk>/", warning.detail, name="warning"),
    path("warnings/<int:pk>/xlsx/", warning.export, name="export-warning"),
    path("warnings/<int:pk>/delete/", warning.delete, name="delete-warning"),
]
