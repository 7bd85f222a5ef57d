from rest_framework.routers import SimpleRouter

from apps.reduction.api.runs import RunViewSet
from apps.reduction.api.tables import TableViewSet

_router = SimpleRouter(use_regex_path=False)
_router.register("indicator-tables", TableViewSet, basename="indicator-table")
_router.register("reductions", RunViewSet, basename="reduction")
urlpatterns = _router.urls
