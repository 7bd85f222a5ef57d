from rest_framework.routers import SimpleRouter

from apps.reports.api.courses import ArchiveViewSet, ReportViewSet
from apps.reports.api.warning import WarningListViewSet

_router = SimpleRouter(use_regex_path=False)
_router.register("course-reports", ReportViewSet, "course-report")
_router.register("report-archives", ArchiveViewSet, "report-archive")
_router.register("warning-lists", WarningListViewSet, "warning-list")
urlpatterns = _router.urls
