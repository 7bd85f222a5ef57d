"""The definitions, written literally: sets of students, and fractions."""

import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
from scipy.stats import fisher_exact

from eduanalytics.engines.mining import Item, Rule


class BruteForce:
    """For a table with a row per student, NaN for a missing score, and fixed band edges."""

    def __init__(self, table, settings):
        self.settings, self.student_count = settings, len(table)
        self.holders, self.scored = {}, {}
        for course, column in enumerate(np.array(table, float).T):
            scores = {s: Fraction(score) for s, score in enumerate(column) if not math.isnan(score)}
            if settings.missing == "mean" and scores:
                mean = sum(scores.values()) / len(scores)
                scores = {student: scores.get(student, mean) for student in range(len(table))}
            self.scored[course] = set(scores)
            ranks = {s: sum(x < edge for edge in settings.band_edges) for s, x in scores.items()}
            for band in settings.bands:
                inside = {s for s, rank in ranks.items() if band.best <= rank <= band.worst}
                self.holders[Item(course, band.code)] = inside
        self.itemsets = dict(self._itemsets())
        self.rules = dict(self._rules())

    def having(self, items, courses=()):
        sets = [self.holders[item] for item in items] + [self.scored[c] for c in courses]
        return set.intersection(*sets)

    def _itemsets(self):
        settings = self.settings
        least = settings.min_count or Fraction(str(settings.min_support)) * self.student_count
        for length in range(1, (settings.length_limit or len(self.scored)) + 1):
            for courses in combinations(self.scored, length):
                for bands in product(settings.bands, repeat=length):
                    items = tuple(Item(c, b.code) for c, b in zip(courses, bands, strict=True))
                    if (count := len(self.having(items))) >= least:
                        yield items, count

    def _rules(self):
        for items, count in self.itemsets.items():
            for right in items if len(items) > 1 else ():
                rule = Rule(tuple(item for item in items if item != right), right)
                if self.confidence(rule) >= Fraction(str(self.settings.min_confidence)):
                    yield rule, count

    def confidence(self, rule):
        left = self.having(rule.left, [rule.right.course])
        return Fraction(len(left & self.holders[rule.right]), len(left))

    def measures(self, rule):
        everyone = self.having([], [item.course for item in (*rule.left, rule.right)])
        left, right = everyone & self.having(rule.left), everyone & self.holders[rule.right]
        both, n = len(left & right), len(everyone)
        confidence, base = both / len(left), len(right) / n
        against = len(left - right) * len(right - left)
        return {
            "count": both,
            "if_count": len(left),
            "then_count": len(right),
            "total": n,
            "support": both / self.student_count,
            "confidence": confidence,
            "base_rate": base,
            "lift": confidence / base,
            "leverage": both / n - len(left) / n * base,
            "conviction": (1 - base) / (1 - confidence) if confidence < 1 else None,
            "odds_ratio": both * len(everyone - left - right) / against if against else None,
        }

    def is_redundant(self, rule):
        sizes = range(1, len(rule.left))
        shorter = (Rule(some, rule.right) for n in sizes for some in combinations(rule.left, n))
        return any(self.confidence(other) >= self.confidence(rule) for other in shorter)

    def p(self, rule):
        """The largest of Fisher's tests of each left item among those who have the others."""
        found = []
        for item in rule.left:
            among = self.having(set(rule.left) - {item}, [item.course, rule.right.course])
            rows = (among & self.holders[item], among - self.holders[item])
            right = self.holders[rule.right]
            table = [[len(row & right), len(row - right)] for row in rows]
            found.append(fisher_exact(table, alternative="greater").pvalue)
        return max(found)
