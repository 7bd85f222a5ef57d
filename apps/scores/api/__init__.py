from django.urls import path
from rest_framework.routers import SimpleRouter

from apps.scores.api.datasets import DatasetViewSet
from apps.scores.api.own import OwnScores
from apps.scores.api.sections import SectionViewSet
from apps.scores.api.uploads import UploadViewSet

_router = SimpleRouter(use_regex_path=False)
_router.register("uploads", UploadViewSet, "upload")
_router.register("datasets", DatasetViewSet, "dataset")
_router.register("sections", SectionViewSet, "section")

urlpatterns = [*_router.urls, path("me/scores/", OwnScores.as_view(), name="own-scores")]
