from itertools import combinations

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from eduanalytics.engines import InputError
from eduanalytics.engines.reduction import ALGORITHMS, Comparison, compare_searches
from eduanalytics.engines.reduction._comparison import assign_folds
from tests.engines.reduction import oracle


def test_figures_match_an_independent_cross_validation():
    random = np.random.default_rng(0)
    values = random.normal(size=(60, 6))
    classes = (values[:, 0] + values[:, 1] > 0).astype(int)
    found = compare_searches(values, classes, sigmas=[0.05], folds=3)

    fold_of = assign_folds(classes, 3, np.random.default_rng(0))
    searches, predicted = [], []
    for training in (fold_of != number for number in range(3)):
        scaled = oracle.min_max(values[training])
        groups = oracle.attribute_groups(scaled)
        searches.append(oracle.search(scaled, classes[training], 0.05, groups=groups))
        kept = values[:, searches[-1].reduct]
        model = make_pipeline(MinMaxScaler(), KNeighborsClassifier(5))
        predicted.append(model.fit(kept[training], classes[training]).predict(kept))
    methods = {method.method: method for method in found.methods}
    grouped = methods["grouped"]
    assert list(methods) == [*ALGORITHMS, "all", "random"]
    assert grouped.evaluations == pytest.approx(np.mean([s.evaluations for s in searches]))
    assert grouped.size == methods["random"].size == np.mean([len(s.reduct) for s in searches])
    assert grouped.knn_accuracy == pytest.approx(np.mean(np.choose(fold_of, predicted) == classes))
    agreement = np.mean([one == other for one, other in combinations(predicted, 2)])
    assert grouped.knn_stability == pytest.approx(agreement)
    assert (methods["all"].size, methods["all"].seconds) == (6, None)
    assert Comparison.from_json(found.to_json()) == found


def test_folds_are_stratified():
    classes = np.repeat([0, 1, 2], [50, 20, 1])
    fold_of = assign_folds(classes, 10, np.random.default_rng(0))
    assert np.bincount(fold_of[classes == 0]).tolist() == [5] * 10
    assert np.bincount(fold_of[classes == 1]).tolist() == [2] * 10


def test_a_tiny_table_with_a_class_of_one_row_uses_fewer_folds():
    found = compare_searches([[1, 5], [2, 3], [9, 4]], ["A", "A", "B"], sigmas=[0.2])
    assert found.folds == 3
    assert found.methods[0].cart_accuracy <= 2 / 3


@pytest.mark.parametrize(
    ("rows", "options", "code"),
    [
        (4, {"folds": 1}, "bad_folds"),
        (4, {"sigmas": []}, "bad_sigmas"),
        (4, {"sigmas": [-1]}, "bad_sigma"),
        (10_001, {}, "too_large_to_compare"),
    ],
)
def test_refusals(rows, options, code):
    with pytest.raises(InputError) as refusal:
        compare_searches(np.arange(rows)[:, None], np.arange(rows) % 2, **options)
    assert refusal.value.code == code
