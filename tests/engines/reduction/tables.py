"""Invented indicator tables, for the tests and the benchmarks."""

import numpy as np

NAMES = [f"indicator {number}" for number in range(10)]
PLANTED = {1, 5}


def ratings(random, rows, correlation=0.0):
    """Ten whole-number ratings around 80, each pair correlated alike."""
    shared, own = random.normal(size=(rows, 1)), random.normal(size=(rows, len(NAMES)))
    return np.round(80 + 7 * (np.sqrt(correlation) * shared + np.sqrt(1 - correlation) * own))


def planted_table(random, rows, correlation=0.0):
    """The better half by the sum of two ratings, blurred by half a rating's spread, is 合格."""
    values = ratings(random, rows, correlation)
    merit = values[:, sorted(PLANTED)].sum(axis=1) + random.normal(0, 3.5, rows)
    return values, np.where(merit > np.median(merit), "合格", "基本合格")
