"""What comes out of the noise: everything in it may be shown to anyone."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from ._course_figures import NoisyCourse
from ._list_figures import NoisyScoreList
from ._plan import Plan
from ._rule_figures import NoisyPair, NoisyRule
from ._stored import FORMAT, require_format

Kind = Literal["statistics", "rules", "pairs", "score_list"]
Noisy = NoisyCourse | NoisyRule | NoisyPair | NoisyScoreList
Figure = TypeVar("Figure", bound=Noisy, covariant=True)

FIGURE_TYPES: dict[Kind, type[Noisy]] = {
    "statistics": NoisyCourse,
    "rules": NoisyRule,
    "pairs": NoisyPair,
    "score_list": NoisyScoreList,
}


@dataclass(frozen=True, kw_only=True)
class Release(Generic[Figure]):
    """Noisy figures and their cost. Each figure's JSON stands alone, so each can have a row."""

    kind: Kind
    epsilon: float
    epsilon_per_grade: float
    figures: tuple[Figure, ...]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "kind": self.kind,
            "epsilon": self.epsilon,
            "epsilon_per_grade": self.epsilon_per_grade,
            "figures": [figure.to_json() for figure in self.figures],
        }

    @staticmethod
    def from_json(stored: Mapping[str, Any]) -> "Release[Noisy]":
        require_format(stored)
        figure_type = FIGURE_TYPES[stored["kind"]]
        return Release(
            kind=stored["kind"],
            epsilon=stored["epsilon"],
            epsilon_per_grade=stored["epsilon_per_grade"],
            figures=tuple(figure_type.from_json(figure) for figure in stored["figures"]),
        )


def released(kind: Kind, plan: Plan, figures: list[Figure]) -> Release[Figure]:
    return Release(
        kind=kind,
        epsilon=plan.epsilon,
        epsilon_per_grade=plan.epsilon_per_grade,
        figures=tuple(figures),
    )
