"""Invented cohorts and a seeded sampler, for the privacy benchmarks and tests."""

import numpy as np

from eduanalytics.engines.privacy import Enrolment
from eduanalytics.engines.privacy._lab import simulated_noise


class SeededSampler:
    """OpenDP's two laws, drawn repeatably. It protects nobody."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def laplace(self, values, *, sensitivity, epsilon):
        noise = simulated_noise(self.rng, float(sensitivity / epsilon), values.size)
        return values + noise.reshape(values.shape)

    def top_k(self, scores, *, k, sensitivity, epsilon):
        scale, left, chosen = float(2 * k * sensitivity / epsilon), scores.astype(float), []
        for _ in range(k):
            chosen.append(np.argmax(left + self.rng.exponential(scale, len(left))))
            left[chosen[-1]] = -np.inf
        return np.array(chosen)


def everyone_takes(students, courses):
    return Enrolment(
        student=np.repeat(np.arange(students), courses),
        course=np.tile(np.arange(courses), students),
    )


def cohort(students, courses, rng, *, absent=0.01):
    """Whole scores from one ability a student. Courses 1, 3 and 5 each follow the one before."""
    ability = 0.6 * rng.normal(size=(students, 1)) + 0.8 * rng.normal(size=(students, courses))
    for follower in range(1, min(courses, 6), 2):
        ability[:, follower] = 0.93 * ability[:, follower - 1] + 0.37 * rng.normal(size=students)
    scores = rng.uniform(68, 82, courses) + rng.uniform(9, 14, courses) * ability
    scores = np.clip(np.rint(scores), 0, 100)
    scores[rng.random(scores.shape) < absent] = np.nan
    return everyone_takes(students, courses), scores.ravel()


def campus(rng, *, students=30_000, courses=600, core=8, electives=36):
    """Everyone takes the core; electives are drawn at random. Returns the three columns."""
    chosen = [core + rng.choice(courses - core, electives, replace=False) for _ in range(students)]
    course = np.column_stack([np.tile(np.arange(core), (students, 1)), chosen])
    scores = 75 + 10 * rng.normal(size=(students, 1)) + 5 * rng.normal(size=course.shape)
    student = np.repeat(np.arange(students), core + electives)
    return student, course.ravel(), np.clip(scores, 0, 100).ravel()
