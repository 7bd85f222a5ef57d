"""`privacy-budget/` and `me/privacy/`."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from apps.accounts.access import caller, role_permission
from apps.accounts.models import Role
from apps.publishing import selectors, services
from apps.ui.api import validated


def _cap(text: str) -> serializers.FloatField:
    return serializers.FloatField(
        min_value=services.MIN_CAP, max_value=services.MAX_CAP, help_text=text
    )


class PrivacyCapsSerializer(serializers.Serializer[Any]):
    record_cap = _cap("ε on one student's record in any 365 days.")
    grade_cap = _cap("ε on one grade, for life.")


class GradeSpendingSerializer(serializers.Serializer[Any]):
    course = serializers.CharField()
    course_id = serializers.IntegerField()
    epsilon = serializers.FloatField()


class PrivacyBudgetSerializer(PrivacyCapsSerializer):
    students = serializers.IntegerField(help_text="Those whom your departments published about.")
    by_quarter = serializers.ListField(
        child=serializers.IntegerField(), help_text="Students by the quarter of `record_cap` used."
    )
    most_recent = serializers.FloatField(help_text="The most on one record in the last 365 days.")
    most_lifetime = serializers.FloatField()
    next_renewal = serializers.DateTimeField(allow_null=True)
    grades = GradeSpendingSerializer(many=True, help_text="Each course's most exposed grade.")


class ChargeSerializer(serializers.Serializer[Any]):
    release = serializers.IntegerField(source="publication_id")
    title = serializers.CharField(source="publication.title")
    published_at = serializers.DateTimeField(source="publication.published_at")
    withdrawn_at = serializers.DateTimeField(source="publication.withdrawn_at", allow_null=True)
    epsilon = serializers.FloatField()


class OwnPrivacySerializer(PrivacyCapsSerializer):
    recent = serializers.FloatField(help_text="Spent in the last 365 days.")
    lifetime = serializers.FloatField()
    charges = ChargeSerializer(many=True)
    grades = GradeSpendingSerializer(many=True)


class BudgetView(APIView):
    permission_classes = [role_permission(Role.STAFF)]

    @extend_schema(responses=PrivacyBudgetSerializer)
    def get(self, request: Request) -> Response:
        """The caps, and what has been spent on your departments' students."""
        return Response(PrivacyBudgetSerializer(selectors.overview(caller(request))).data)

    @extend_schema(request=PrivacyCapsSerializer, responses=PrivacyBudgetSerializer)
    def patch(self, request: Request) -> Response:
        """Change a cap. For administrators."""
        if not caller(request).acts_as(Role.ADMIN):
            raise exceptions.PermissionDenied
        caps = validated(PrivacyCapsSerializer, request.data, partial=True)
        services.set_caps(caller(request), **caps)
        return self.get(request)


class OwnRecordView(APIView):
    permission_classes = [role_permission(Role.STUDENT)]

    @extend_schema(responses=OwnPrivacySerializer)
    def get(self, request: Request) -> Response:
        """What has been spent on your own record."""
        own = selectors.statement(caller(request).student_number)
        return Response(OwnPrivacySerializer(own).data)
