from apps.scores.models.datasets import Attempt, Dataset, Supersession, Upload
from apps.scores.models.grading import GradingScale
from apps.scores.models.register import Course, Section, Student, Term

__all__ = [
    "Attempt",
    "Course",
    "Dataset",
    "GradingScale",
    "Section",
    "Student",
    "Supersession",
    "Term",
    "Upload",
]
