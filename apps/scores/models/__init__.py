from apps.scores.models.datasets import (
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
