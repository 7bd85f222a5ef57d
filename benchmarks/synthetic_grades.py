"""Seeded, invented grades for benchmarks.

`python -m benchmarks.synthetic_grades SHAPE OUT.csv` writes them as a long table.
A score is a course mean plus general ability, a subject-area factor and noise.
"""

import sys
from pathlib import Path

import numpy as np

MIN_COUNT = {"class": 4, "college": 100, "dense": 2500, "campus": 400}  # benchmark thresholds


def _scores(rng, courses, course_count):
    students, load = courses.shape
    mean = rng.normal(78, 5, course_count)
    spread = rng.uniform(7, 12, course_count)
    loading = rng.uniform(0.45, 0.75, course_count)[courses]
    area = rng.integers(0, 5, course_count)[courses]
    ability = rng.normal(size=(students, 1))
    talent = np.take_along_axis(rng.normal(size=(students, 5)), area, 1)
    noise = np.sqrt(1 - loading**2 - 0.35**2) * rng.normal(size=(students, load))
    level = loading * ability + 0.35 * talent + noise
    return np.clip(np.rint(mean[courses] + spread[courses] * level), 0, 100).astype(int)


def everyone_takes_all(students, course_count, seed):
    """Return (courses, scores), each with a row per student."""
    courses = np.tile(np.arange(course_count), (students, 1))
    return courses, _scores(np.random.default_rng(seed), courses, course_count)


def campus(students=200_000, seed=4):
    """2,000 courses, 50 majors; a student takes 8 common, 25 major and 12 elective courses."""
    rng = np.random.default_rng(seed)
    weight = rng.lognormal(0, 0.5, 50)
    major = rng.choice(50, students, p=weight / weight.sum())[:, None]

    def pick(count, among):
        return np.argsort(rng.random((students, among)), 1)[:, :count]

    courses = np.hstack(
        [pick(8, 20), 20 + major * 30 + pick(25, 30), 1520 + (major * 48 + pick(12, 60)) % 480]
    )
    return courses, _scores(rng, courses, 2000)


SHAPES = {
    "class": lambda: everyone_takes_all(69, 15, 1),
    "college": lambda: everyone_takes_all(5_000, 40, 2),
    "dense": lambda: everyone_takes_all(50_000, 60, 3),
    "campus": campus,
}


def items(courses, scores):
    """Item ids, course * 5 + band, with band 0 for A and 4 for E."""
    return courses * 5 + 4 - np.digitize(scores, [60, 70, 80, 90])


def long_table(courses, scores, students):
    """The lines of a CSV file with these students' scores."""
    yield "student_id,course,score\n"
    for student in students:
        row = zip(courses[student].tolist(), scores[student].tolist(), strict=True)
        yield "".join(f"G{student:07},Course {course:04},{score}\n" for course, score in row)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in SHAPES:
        sys.exit(f"usage: python -m benchmarks.synthetic_grades {'|'.join(SHAPES)} OUT.csv")
    courses, scores = SHAPES[sys.argv[1]]()
    with Path(sys.argv[2]).open("w", encoding="utf-8") as out:
        out.writelines(long_table(courses, scores, range(len(courses))))
