"""What every route that starts work shares."""

from typing import Any, TypeVar

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from apps.jobs import services
from apps.jobs.models import JobBacked, Status
from apps.ui.api import ProblemSerializer

M = TypeVar("M", bound=JobBacked)


class AcceptedSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    status = serializers.ChoiceField(Status.values, source="job.status")


class JobBackedSerializer(AcceptedSerializer):
    progress = serializers.FloatField(source="job.progress", help_text="From 0 to 1.")
    error = ProblemSerializer(source="job.failure", allow_null=True)
    department = serializers.IntegerField(source="department_id")
    created_at = serializers.DateTimeField()


def accepted(started: JobBacked) -> Response:
    return Response(AcceptedSerializer(started).data, status=202)


class JobBackedViewSet(viewsets.ReadOnlyModelViewSet[M]):
    """List, retrieve and cancel. A subclass gives `get_queryset`, and `create`."""

    lookup_value_converter = "int"

    @extend_schema(request=None, responses=AcceptedSerializer)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: int) -> Response:
        """Stop the work, if it has not ended."""
        services.cancel([self.get_object().job_id])
        return Response(AcceptedSerializer(self.get_object()).data)
