"""One path for preview and commit: they differ only in whether the checked attempts are stored."""

from typing import Any

import pandas as pd
from django.db import transaction
from django.utils.translation import gettext_noop

from apps.audit.models import Action
from apps.audit.services import record
from apps.jobs.lease import Lease
from apps.jobs.models import Job, Status, StoredFile
from apps.scores.importing import register
from apps.scores.importing.bulk import delete_rows, insert_rows
from apps.scores.importing.checking import Plan, check
from apps.scores.importing.courses import inherit_credits
from apps.scores.importing.students import update_details
from apps.scores.models import (
    VOIDED,
    Attempt,
    Change,
    Course,
    Dataset,
    GradingScale,
    RememberedMapping,
    Supersession,
    Upload,
)
from apps.scores.services.uploads import requeue
from eduanalytics.engines import Progress
from eduanalytics.engines.sheets import GradeReading, SheetMapping, read_grades

_LONGEST_TEXT = 100


def run(lease: Lease) -> None:
    upload = Upload.objects.get(job=lease.job_id)
    reading = _read(upload, lease.stage(0, 0.9 if upload.review else 0.4))
    while True:
        try:
            return _settle(lease, upload, check(upload, reading, _committed_beside(upload)))
        except register.Overtaken:
            with lease.batch():
                _delete_written(upload.pk)


@transaction.atomic
def discard(job_id: int) -> None:
    """Delete what an attempt wrote. Of a failed or cancelled upload, only the notice stays."""
    upload = Upload.objects.filter(job=job_id).select_related("job").first()
    if upload is None:
        return
    _delete_written(upload.pk)
    if upload.job.status in (Status.FAILED, Status.CANCELLED):
        register.withdraw_entries(upload)
        StoredFile.objects.filter(pk=upload.file_id or 0).only("pk").delete()
        emptied: dict[str, Any] = {"findings": [], "previews": [], "introduced": {}}
        Upload.objects.filter(pk=upload.pk).update(summary=None, mapping=None, **emptied)


def _delete_written(upload_id: int) -> None:
    for model in (Change, Supersession, Attempt):
        delete_rows(model, upload_id)


def _read(upload: Upload, progress: Progress) -> GradeReading:
    """Also settles `upload.mapping`, so that a commit reads the file as its preview did."""

    def recall(layout_key: str) -> SheetMapping:
        known = RememberedMapping.objects.filter(
            department=upload.department, layout_key=layout_key
        )
        upload.mapping = known.values_list("mapping", flat=True).first() or {}
        upload.mapping_origin = (
            Upload.Origin.REMEMBERED if upload.mapping else Upload.Origin.GUESSED
        )
        return SheetMapping.from_json(upload.mapping)

    return read_grades(
        StoredFile.objects.get(pk=upload.file_id or 0).read(),
        course=upload.course,
        term=upload.term,
        mapping=None if upload.mapping is None else SheetMapping.from_json(upload.mapping),
        rules=GradingScale.of(upload.department).rules,
        recall=recall,
        progress=progress,
    )


def _committed_beside(upload: Upload) -> list[int]:
    upload.refresh_from_db(fields=["dataset"])
    return upload.dataset.upload_ids() if upload.dataset else []


def _settle(lease: Lease, upload: Upload, plan: Plan) -> None:
    stops = upload.review or not plan.ok
    if stops or upload.mode == Upload.Mode.CORRECT:
        insert_rows(lease, Change, _changes(upload, plan.differing), lease.stage(0.4, 0.45))
    if stops:
        with lease.finish(Status.NEEDS_REVIEW):
            _keep_findings(upload, plan)
        return
    courses = _store(lease, upload, plan)
    with lease.finish():
        register.lock_register()
        if _committed_beside(upload) != plan.base:
            raise register.Overtaken
        upload.introduced = {}
        _keep_findings(upload, plan)
        update_details(plan.students)
        _update_credits(plan, courses)
        _remember(upload)
        record(
            Job.objects.get(pk=lease.job_id).owner,
            Action.UPLOAD,
            gettext_noop("Committed upload #%(id)s to the dataset “%(dataset)s”"),
            id=upload.pk,
            dataset=(upload.dataset or _create_dataset(upload)).name,
        )


def _keep_findings(upload: Upload, plan: Plan) -> None:
    Upload.objects.filter(pk=upload.pk).update(
        mapping=upload.mapping,
        mapping_origin=upload.mapping_origin,
        introduced=upload.introduced,
        layout_key=plan.reading.layout_key,
        findings=[finding.to_json() for finding in plan.findings],
        previews=[preview.to_json() for preview in plan.reading.previews],
        summary=plan.summary,
    )


def _clipped(texts: pd.Series) -> pd.Series:
    return texts.astype("category").map(lambda text: text[:_LONGEST_TEXT])


def _changes(upload: Upload, pairs: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "upload_id": upload.pk,
        "student_id": pairs["student"],
        "section_id": pairs["section_old"],
        "kind": pairs["kind"],
    }
    for side, suffix in (("old", "_old"), ("new", "")):
        outcomes = pairs[f"status{suffix}"].astype(str).mask(pairs[f"voided{suffix}"], VOIDED)
        columns |= {f"{side}_text": _clipped(pairs[f"text{suffix}"]), f"{side}_outcome": outcomes}
    return pd.DataFrame(columns)


def _store(lease: Lease, upload: Upload, plan: Plan) -> dict[str, Course]:
    students = register.enter_students(lease, upload, plan)
    courses = register.enter_courses(lease, upload, plan)
    register.enter_terms(lease, upload, plan)
    rows = plan.attempts[["kind", "sequence", "score", "status", "voided"]].assign(
        text=_clipped(plan.attempts["text"]),
        upload_id=upload.pk,
        student_id=students,
        section_id=register.enter_sections(lease, upload, plan, courses),
    )
    insert_rows(lease, Attempt, rows, lease.stage(0.5, 0.97))
    if upload.mode == Upload.Mode.CORRECT:
        replaced = pd.DataFrame({"upload_id": upload.pk, "attempt_id": plan.differing["id"]})
        insert_rows(lease, Supersession, replaced, lease.stage(0.97, 0.99))
    return courses


def _update_credits(plan: Plan, courses: dict[str, Course]) -> None:
    changed: dict[float, list[int]] = {}
    for label, credits in plan.courses["credits"].dropna().items():
        if credits != courses[label].credits:
            changed.setdefault(credits, []).append(courses[label].pk)
    for credits, ids in changed.items():
        Course.objects.filter(pk__in=ids).update(credits=credits)
    inherit_credits()


def _create_dataset(upload: Upload) -> Dataset:
    dataset = Dataset.objects.create(department=upload.department, name=upload.dataset_name)
    Upload.objects.filter(batch=upload.batch).update(dataset=dataset)
    return dataset


def _remember(upload: Upload) -> None:
    """Keep the user's corrections, and apply them to like files that came with this one."""
    if upload.mapping_origin != Upload.Origin.GIVEN:
        return
    upload.refresh_from_db(fields=["layout_key"])
    mapping = SheetMapping.from_json(upload.mapping).for_next_file()
    layout: dict[str, Any] = {"department": upload.department, "layout_key": upload.layout_key}
    if mapping == SheetMapping():
        RememberedMapping.objects.filter(**layout).delete()
        return
    RememberedMapping.objects.update_or_create(**layout, defaults={"mapping": mapping.to_json()})
    alike = Upload.objects.filter(**layout, batch=upload.batch, job__status=Status.NEEDS_REVIEW)
    for other in alike.exclude(mapping_origin=Upload.Origin.GIVEN).select_for_update(of=["self"]):
        requeue(upload.created_by, other, mapping=None, review=True)
