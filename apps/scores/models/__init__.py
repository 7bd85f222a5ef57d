from apps.scores.models.datasets import (
    VOIDED,
    Attempt,
    Change,
    Dataset,
    RememberedMapping,
    Supersession,
    Upload,
)
from apps.scores.models.grading import GradingScale
from apps.scores.models.register import Course, Section, Student, Term

__all__ = [
    "VOIDED",
    "Attempt",
    "Change",
    "Course",
    "Dataset",
    "GradingScale",
    "RememberedMapping",
    "Section",
    "Student",
    "Supersession",
    "Term",
    "Upload",
]
