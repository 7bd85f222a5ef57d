"""The only source of published randomness: OpenDP, held to ε by its own privacy maps."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from ._enrolment import Integers


class Sampler(Protocol):
    """The two mechanisms. Only a simulation has reason to supply its own."""

    def laplace(self, values: Integers, *, sensitivity: int, epsilon: Fraction) -> Integers:
        """Add discrete Laplace noise, for values that move by `sensitivity` in the L1 norm."""

    def top_k(self, scores: Integers, *, k: int, sensitivity: int, epsilon: Fraction) -> Integers:
        """The places of k high scores, each of which moves by `sensitivity` either way."""


class OpenDPSampler:
    """Exact sampling from a cryptographic generator, which cannot be seeded."""

    def laplace(self, values: Integers, *, sensitivity: int, epsilon: Fraction) -> Integers:
        noisy = _laplace(sensitivity, epsilon)(values.flatten())
        return np.array(noisy, dtype=np.int64).reshape(values.shape)

    def top_k(self, scores: Integers, *, k: int, sensitivity: int, epsilon: Fraction) -> Integers:
        return np.array(_top_k(k, sensitivity, epsilon)(scores.flatten()), dtype=np.int64)


OPENDP = OpenDPSampler()


def laplace_scale(sensitivity: int, epsilon: Fraction) -> float:
    return float(sensitivity / epsilon)


@lru_cache(maxsize=64)
def _laplace(sensitivity: int, epsilon: Fraction) -> Any:
    from opendp.measurements import make_laplace
    from opendp.metrics import l1_distance

    def make(scale: float) -> Any:
        return make_laplace(_integer_vectors(), l1_distance(T="i64"), scale=scale)

    return _calibrated(make, laplace_scale(sensitivity, epsilon), sensitivity, epsilon)


@lru_cache(maxsize=64)
def _top_k(k: int, sensitivity: int, epsilon: Fraction) -> Any:
    from opendp.measurements import make_noisy_top_k
    from opendp.measures import max_divergence
    from opendp.metrics import linf_distance

    def make(scale: float) -> Any:
        # One student can raise one score and lower another, so the scores are not monotonic.
        metric = linf_distance(T="i64", monotonic=False)
        return make_noisy_top_k(_integer_vectors(), metric, max_divergence(), k=k, scale=scale)

    return _calibrated(make, laplace_scale(2 * k * sensitivity, epsilon), sensitivity, epsilon)


def _integer_vectors() -> Any:
    from opendp.domains import atom_domain, vector_domain

    return vector_domain(atom_domain(T="i64"))


def _calibrated(
    make: Callable[[float], Any], scale: float, sensitivity: int, epsilon: Fraction
) -> Any:
    """The measurement at `scale`, raised until its privacy map is within ε, compared exactly.

    The maps round against us, so plain division often overshoots ε in the last place.
    """
    from opendp.mod import enable_features

    enable_features("contrib")
    step = math.ulp(scale)
    while Fraction((measurement := make(scale)).map(sensitivity)) > epsilon:
        scale += step
        step *= 2
    return measurement
