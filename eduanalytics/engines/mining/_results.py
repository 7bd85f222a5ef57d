"""What a run returns."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from eduanalytics.engines._messages import Message

from ._apriori import Itemsets
from ._arrays import PADDING, Flags, Floats, Ints
from ._bands import Band, Item, Rule
from ._tables import Measures

EVIDENCE = ("unconfirmed", "confirmed", "specific")


@dataclass(frozen=True, eq=False)
class MinedItemsets(Itemsets):
    """Shortest first. The flags compare with the supersets found, so up to the maximum length.

    `closed`: no superset has the same count. `maximal`: no superset is frequent.
    """

    support: Floats
    closed: Flags
    maximal: Flags


@dataclass(frozen=True, eq=False)
class Rules(Measures):
    """Strongest evidence first; without evidence, highest confidence first.

    `left` has a row of items per rule, padded with -1. `evidence` indexes `EVIDENCE`.
    It and the p-values are None when evidence was not asked for.
    """

    left: Ints
    right: Ints
    redundant: Flags
    p: Floats | None
    p_adjusted: Floats | None
    evidence: Ints | None

    def columns(self) -> dict[str, list[Any]]:
        """The measures, then `redundant`, the p-values and the evidence by its name."""
        labels = None if self.evidence is None else np.array(EVIDENCE)[self.evidence]
        tests = {"p": self.p, "p_adjusted": self.p_adjusted, "evidence": labels}
        return super().columns() | {
            name: [None] * len(self) if values is None else values.tolist()
            for name, values in ({"redundant": self.redundant} | tests).items()
        }


@dataclass(frozen=True, eq=False)
class MiningResult:
    """Itemsets and rules, whose items are numbered `course * len(bands) + band`.

    `min_count`, `min_confidence` and `max_length` are the thresholds that were used.
    `band_counts[course]` counts real scores by band, from A. `band_edges[course]` ascends.
    `correction` is None when nothing was tested.
    """

    itemsets: MinedItemsets
    rules: Rules
    bands: tuple[Band, ...]
    band_counts: Ints
    band_edges: Floats
    student_count: int
    min_count: int
    min_confidence: float
    max_length: int | None
    correction: Literal["westfall_young", "bonferroni"] | None
    notes: tuple[Message, ...]

    def item(self, number: int) -> Item:
        course, band = divmod(int(number), len(self.bands))
        return Item(course, self.bands[band].code)

    def itemset(self, index: int) -> tuple[Item, ...]:
        return self._items(self.itemsets.items[index])

    def rule(self, index: int) -> Rule:
        return Rule(self._items(self.rules.left[index]), self.item(self.rules.right[index]))

    def _items(self, row: Ints) -> tuple[Item, ...]:
        return tuple(self.item(number) for number in row.tolist() if number != PADDING)
