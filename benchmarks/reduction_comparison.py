"""Compare the searches on eight public tables: `python -m benchmarks.reduction_comparison DIR`."""

import json
import subprocess
import sys

from benchmarks.reduction_tables import TABLES, folder_parser, report
from eduanalytics.engines.reduction import Comparison

MUST_SAVE = ("forest_types", "qsar_biodeg")
# Spambase at one σ takes about as long as all the other tables at twenty.
OPTIONS = {"spambase": ["--sigma", "0.1"]}


def compare(file, *options):
    command = [sys.executable, "-m", "eduanalytics", "compare", file, "--json", *options]
    return Comparison.from_json(json.loads(subprocess.check_output(command)))


def print_row(table, method):
    cost = ["", "", ""]
    if method.seconds is not None:
        cost = [
            f"{1000 * method.seconds:.1f}",
            f"{method.speed_up:.2f}",
            f"{method.evaluations:.0f}",
        ]
    shares = method.cart_accuracy, method.knn_accuracy, method.cart_stability, method.knn_stability
    cells = [table, method.method, *cost, f"{method.size:.1f}", *(f"{s:.3f}" for s in shares)]
    print(f"| {' | '.join(cells)} |", flush=True)


def main():
    parser = folder_parser(__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    args = parser.parse_args()
    print(
        "| Table | Method | ms | Speed-up | Evaluations | Size "
        "| CART | 5-NN | CART stability | 5-NN stability |\n" + "|---" * 10 + "|"
    )
    savings = {}
    for name in args.tables:
        methods = compare(args.folder / f"{name}.csv", *OPTIONS.get(name, ())).methods
        for method in methods:
            print_row(name, method)
        evaluations = {method.method: method.evaluations for method in methods}
        savings[name] = 1 - evaluations["grouped"] / evaluations["greedy"]
    met = [
        report(f"{name}, evaluations saved by grouping (at least 25%)", f"{s:.1%}", s >= 0.25)
        for name, s in savings.items()
        if name in MUST_SAVE
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
