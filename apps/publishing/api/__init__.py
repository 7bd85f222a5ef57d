from django.urls import path
from rest_framework.routers import SimpleRouter

from apps.publishing.api.budget import BudgetView, OwnRecordView
from apps.publishing.api.published import PublishedViewSet
from apps.publishing.api.releases import PlanView, ReleaseViewSet

router = SimpleRouter(use_regex_path=False)
router.register("releases", ReleaseViewSet, "release")
router.register("published", PublishedViewSet, "published")
urlpatterns = [
    *router.urls,
    path("release-plans/", PlanView.as_view(), name="release-plan"),
    path("privacy-budget/", BudgetView.as_view(), name="privacy-budget"),
    path("me/privacy/", OwnRecordView.as_view(), name="own-privacy"),
]
