"""Rules between courses: bands, Apriori, measures, and evidence against chance.

`mine` does a whole run. `check_rules` and `matching_students` apply its rules to other students.
`frequent_itemsets` is Apriori alone, for any transactions.
"""

from ._applying import RuleChecks, check_rules, matching_students
from ._apriori import Itemsets, frequent_itemsets
from ._bands import Band, Item, Rule
from ._mine import mine
from ._planning import course_order
from ._results import EVIDENCE, MinedItemsets, MiningResult, Rules
from ._scores import Scores
from ._search import MAX_ITEMSETS, MAX_RULES
from ._settings import PRESETS, Settings
from ._tables import Measures

__all__ = [
    "EVIDENCE",
    "MAX_ITEMSETS",
    "MAX_RULES",
    "PRESETS",
    "Band",
    "Item",
    "Itemsets",
    "Measures",
    "MinedItemsets",
    "MiningResult",
    "Rule",
    "RuleChecks",
    "Rules",
    "Scores",
    "Settings",
    "check_rules",
    "course_order",
    "frequent_itemsets",
    "matching_students",
    "mine",
]
