"""Runs and what they found.

A run may have a million rules. Deleting it is one query a table only while nothing cascades from
`Rule` or `Itemset` and no delete signal listens to them.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Role, User
from apps.jobs.models import JobBacked, Status
from apps.mining.items import Item, course_marker, split_keys
from apps.scores.models import Course, Dataset
from apps.ui.bands import Band, bands_for
from eduanalytics.engines import mining


class Evidence(models.TextChoices):
    SPECIFIC = "specific", _("Specific link")
    CONFIRMED = "confirmed", _("Confirmed")
    UNCONFIRMED = "unconfirmed", _("Could be chance")
    UNTESTED = "", _("Not tested")


FINDINGS = (Evidence.SPECIFIC, Evidence.CONFIRMED)


class RunQuerySet(models.QuerySet["Run"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(department__in=user.departments_as(Role.STAFF))

    def ready(self) -> Self:
        return self.filter(job__status=Status.READY)


class Run(JobBacked):
    """One mining of a dataset, with all that is needed to read it or to repeat it.

    `options` is the engine's `Settings` as JSON, but with course ids for course indices.
    The fields from `student_count` on are filled when the job ends.
    """

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="mining_runs")
    upload_ids = models.JSONField()
    scope = models.JSONField()
    options = models.JSONField()
    retake_policy = models.CharField(max_length=10)

    student_count = models.PositiveIntegerField(null=True)
    min_count = models.PositiveBigIntegerField(null=True)
    has_terms = models.BooleanField(default=False)  # some course is known to precede another
    correction = models.CharField(max_length=20, blank=True)
    notes = models.JSONField(default=list)
    itemset_count = models.PositiveIntegerField(null=True)
    rule_count = models.PositiveIntegerField(null=True)
    confirmed_count = models.PositiveIntegerField(null=True)  # includes the specific ones
    specific_count = models.PositiveIntegerField(null=True)

    objects: ClassVar = RunQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return gettext("Run %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("mining:run", args=[self.pk])

    @cached_property
    def settings(self) -> mining.Settings:
        return mining.Settings.from_json(self.options)

    @cached_property
    def bands(self) -> list[Band]:
        """With quantile bands only the letters and colours hold: each course has its own edges."""
        count = self.settings.quantile_bands
        return bands_for(range(1, count) if count else self.settings.band_edges)

    @cached_property
    def course_names(self) -> dict[int, str]:
        return dict(self.courses.values_list("course_id", "name"))

    @cached_property
    def _spans(self) -> dict[str, mining.Band]:
        return {span.code: span for span in self.settings.bands}

    def item(self, course_id: int, band: str) -> Item:
        colour = self.bands[ord(band[-1]) - ord("A")]
        return Item(course_id, self.course_names[course_id], self._spans[band], colour)

    def items(self, stored: str) -> list[Item]:
        return [self.item(*key) for key in split_keys(stored)]


class RunCourse(models.Model):
    """A course as the run saw it. Those that students take first come first."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="courses")
    course = models.ForeignKey(Course, models.PROTECT, related_name="+")
    name = models.TextField()
    band_counts = models.JSONField()  # from A
    band_edges = models.JSONField()  # ascending

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def bands(self) -> list[Band]:
        return bands_for(self.band_edges)

    @property
    def student_count(self) -> int:
        return int(sum(self.band_counts))

    @property
    def commonest(self) -> list[Band]:
        """More than one when bands tie."""
        counted = zip(self.bands, self.band_counts, strict=True)
        return [band for band, count in counted if count == max(self.band_counts)]

    @property
    def commonest_share(self) -> float:
        return float(max(self.band_counts) / self.student_count)


class Itemset(models.Model):
    """`number` orders a run's itemsets: shortest first, then commonest first."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="itemsets", db_index=False)
    number = models.PositiveIntegerField()
    keys = models.TextField()
    length = models.PositiveSmallIntegerField()
    count = models.PositiveIntegerField()
    support = models.FloatField()
    closed = models.BooleanField()
    maximal = models.BooleanField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="itemset_number")]

    def __str__(self) -> str:
        return " + ".join(map(str, self.items))

    @property
    def items(self) -> list[Item]:
        return self.run.items(self.keys)


class RuleQuerySet(models.QuerySet["Rule"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(run__in=Run.objects.visible_to(user).ready())

    def confirmed(self) -> Self:
        """The only rules that may be shown as findings. Specific ones are among them."""
        return self.filter(evidence__in=FINDINGS)

    def starting_from(self, course_id: int) -> Self:
        return self.filter(left_keys__contains=course_marker(course_id))

    def leading_to(self, course_id: int) -> Self:
        return self.filter(right_course_id=course_id)

    def involving(self, *course_ids: int) -> Self:
        wanted = Q(right_course_id__in=course_ids)
        for course_id in course_ids:
            wanted |= Q(left_keys__contains=course_marker(course_id))
        return self.filter(wanted)


class Rule(models.Model):
    """`number` orders a run's rules, strongest evidence first. The counts are `Measures`'.

    Read rules through `run.rules`, so that they share the run's course names.
    """

    run = models.ForeignKey(Run, models.CASCADE, related_name="rules", db_index=False)
    number = models.PositiveIntegerField()
    left_keys = models.TextField()
    right_course_id = models.BigIntegerField()
    right_band = models.CharField(max_length=3)
    length = models.PositiveSmallIntegerField()
    count = models.PositiveIntegerField()
    if_count = models.PositiveIntegerField()
    then_count = models.PositiveIntegerField()
    total = models.PositiveIntegerField()
    confidence = models.FloatField()
    lift = models.FloatField()
    redundant = models.BooleanField()
    p = models.FloatField(null=True)
    p_adjusted = models.FloatField(null=True)
    evidence = models.CharField(max_length=12, choices=Evidence, blank=True)

    objects: ClassVar = RuleQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="rule_number")]

    def __str__(self) -> str:
        return f"{' + '.join(map(str, self.left))} → {self.right}"

    def get_absolute_url(self) -> str:
        return reverse("mining:rule", args=[self.pk])

    @property
    def left(self) -> list[Item]:
        return self.run.items(self.left_keys)

    @property
    def right(self) -> Item:
        return self.run.item(self.right_course_id, self.right_band)

    @property
    def is_confirmed(self) -> bool:
        return self.evidence in FINDINGS

    @property
    def support(self) -> float:
        return self.count / (self.run.student_count or 1)

    @property
    def base_rate(self) -> float:
        return self.then_count / self.total

    @cached_property
    def measures(self) -> mining.Measures:
        """Every other measure, in arrays of one entry."""
        counts = np.array([[self.count], [self.if_count], [self.then_count], [self.total]])
        return mining.Measures(
            counts[0], counts[1], counts[2], counts[3], self.run.student_count or 1
        )

    @property
    def interval(self) -> list[float]:
        """The ends of the confidence's 95% interval."""
        return list(map(float, self.measures.confidence_interval[0]))

    @property
    def statement(self) -> str:
        """The counts in words. On its own it reads as a finding: show `sentence`."""
        return gettext(
            "Of %(if_count)s students with %(left)s, %(count)s (%(confidence)s) got %(right)s, "
            "against %(base_rate)s overall."
        ) % {
            "if_count": f"{self.if_count:,}",
            "left": pgettext("between grades", " and ").join(item.phrase for item in self.left),
            "count": f"{self.count:,}",
            "confidence": f"{self.confidence:.0%}",
            "right": self.right.phrase,
            "base_rate": f"{self.base_rate:.0%}",
        }

    @property
    def verdict(self) -> str:
        if self.evidence == Evidence.SPECIFIC:
            return gettext("This also holds among students of a similar overall level.")
        if self.evidence == Evidence.CONFIRMED:
            return gettext("This is unlikely to be chance, but may only reflect overall level.")
        if self.evidence == Evidence.UNTESTED:
            return gettext("This was not tested, and could be chance.")
        if self.redundant:
            return gettext("A shorter rule says as much, and the rest could be chance.")
        return gettext("This could be chance.")

    @property
    def sentence(self) -> str:
        """The rule and how far it can be trusted, as plain text in the reader's language."""
        return gettext("%(statement)s %(verdict)s") % {
            "statement": self.statement,
            "verdict": self.verdict,
        }


class Link(models.Model):
    """The rules that lead from one course to another, summed up by the best of them."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="links")
    left_course_id = models.BigIntegerField()
    right_course_id = models.BigIntegerField()
    forward = models.BooleanField()  # students take the left course in an earlier term
    backward = models.BooleanField()  # or in a later one
    rule_count = models.PositiveIntegerField()
    best_number = models.PositiveIntegerField()
    evidence = models.CharField(max_length=12, choices=Evidence, blank=True)

    class Meta:
        ordering = ["best_number", "id"]

    def __str__(self) -> str:
        return f"course {self.left_course_id} to course {self.right_course_id}"


class CheckQuerySet(models.QuerySet["Check"]):
    def visible_to(self, user: User) -> Self:
        departments = user.departments_as(Role.STAFF)
        return self.filter(department__in=departments, run__department__in=departments)

    def ready(self) -> Self:
        return self.filter(job__status=Status.READY)


class Check(JobBacked):
    """A run's rules, counted and tested on students that they were not mined from."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="checks")
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="mining_checks")
    upload_ids = models.JSONField()
    scope = models.JSONField()
    confirmed_only = models.BooleanField()

    student_count = models.PositiveIntegerField(null=True)
    shared_count = models.PositiveIntegerField(null=True)  # left out, because the run had them
    rule_count = models.PositiveIntegerField(null=True)
    tested_count = models.PositiveIntegerField(null=True)
    held_count = models.PositiveIntegerField(null=True)

    objects: ClassVar = CheckQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"check {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("mining:check", args=[self.pk])

    def with_rules(self, results: Iterable["CheckedRule"]) -> list["CheckedRule"]:
        """Let the rules of these results share one run, and so one query for its course names."""
        listed = list(results)
        for result in listed:
            result.rule.run = self.run
        return listed


class CheckedRule(models.Model):
    parent = models.ForeignKey(Check, models.CASCADE, related_name="results")
    # It goes with its check. A cascade from the rule would make Django load every rule.
    rule = models.ForeignKey(Rule, models.DO_NOTHING, related_name="checks")
    count = models.PositiveIntegerField()
    if_count = models.PositiveIntegerField()
    then_count = models.PositiveIntegerField()
    total = models.PositiveIntegerField()
    p_adjusted = models.FloatField()
    holds = models.BooleanField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"rule {self.rule_id} in check {self.parent_id}"

    @property
    def confidence(self) -> float | None:
        return self.count / self.if_count if self.if_count else None

    @property
    def base_rate(self) -> float | None:
        return self.then_count / self.total if self.total else None
