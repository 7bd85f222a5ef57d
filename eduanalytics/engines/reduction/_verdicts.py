"""The order of verdicts, where their wording gives it."""

import math
import re
import unicodedata
from collections.abc import Sequence

# Each scale runs from worst to best; words joined by "|" are one grade.
_SCALES = (
    "很差|极差 差 不合格|不及格|不通过|未通过|不达标|未达标|未达成|不满意|不称职 较差 "
    "暂缓通过|待改进|待合格 基本合格|基本达标|基本达成|基本满意|基本称职|有条件通过 "
    "合格|及格|通过|达标|达成|称职 一般|中|中等 较好|较满意|比较满意 良|良好|好|满意 "
    "优良 优|优秀|優|優秀|很好|非常满意 特优|卓越",
    "fail|failed|unqualified|unsatisfactory|notpassed|notmet poor "
    "marginal|borderline|basicallyqualified|conditionalpass|partlymet "
    "pass|passed|qualified|satisfactory|met fair|average good|merit verygood "
    "excellent|distinction outstanding",
    "f e d- d d+ c- c c+ b- b b+ a- a a+",
    "f|np p",
    "丁 丙 乙 甲",
    "五等 四等 三等 二等 一等 特等",
)
_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
_RANGE = re.compile(rf"(?:(?P<below>[<≤]=?)|[>≥]=?)?(?P<start>{_NUMBER})(?:[-–~]{_NUMBER})?")
_RANKS: list[dict[str, float]] = [
    {word: rank for rank, grade in enumerate(scale.split()) for word in grade.split("|")}
    for scale in _SCALES
]


def _numbers(words: Sequence[str]) -> dict[str, float]:
    """Numbers, and ranges such as <0.6, 0.6–0.8 and ≥0.8 by their lower ends."""
    return {
        word: -math.inf if found["below"] else float(found["start"])
        for word in words
        if (found := _RANGE.fullmatch(word))
    }


def known_order(verdicts: Sequence[str]) -> list[str] | None:
    """The verdicts from worst to best, or None unless one scale tells them all apart.

    A larger number counts as a better verdict.

    >>> known_order(["优秀", "基本合格", "合格"])
    ['基本合格', '合格', '优秀']
    >>> known_order(["oak", "pine"]) is None
    True
    """
    words = ["".join(unicodedata.normalize("NFKC", v).casefold().split()) for v in verdicts]
    for scale in (*_RANKS, _numbers(words)):
        ranks = [scale[word] for word in words if word in scale]
        if len(set(ranks)) == len(verdicts):
            return [verdict for _, verdict in sorted(zip(ranks, verdicts, strict=True))]
    return None
