"""Every change that a person makes to grades and their settings."""

from apps.scores.services.erasure import forget_student
from apps.scores.services.settings import (
    add_teacher,
    assign_teachers,
    mark_pass_fail,
    order_terms,
    rename_dataset,
    save_grading,
    set_visibility,
)
from apps.scores.services.uploads import commit_upload, discard_upload, revise_upload, start_upload

__all__ = [
    "add_teacher",
    "assign_teachers",
    "commit_upload",
    "discard_upload",
    "forget_student",
    "mark_pass_fail",
    "order_terms",
    "rename_dataset",
    "revise_upload",
    "save_grading",
    "set_visibility",
    "start_upload",
]
