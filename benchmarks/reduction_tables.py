"""The public tables that the reduction benchmarks read. docs/reduction.md has their credits."""

import argparse
from pathlib import Path

import pandas as pd

TABLES = (
    "forest_types",
    "qsar_biodeg",
    "wine",
    "parkinsons",
    "ionosphere",
    "wdbc",
    "student_performance_por",
    "spambase",
)


def folder_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help=f"holds NAME.csv for {', '.join(TABLES)}")
    return parser


def load(folder, name):
    """The values and the classes of a table with a header row and the class last."""
    frame = pd.read_csv(folder / f"{name}.csv")
    return frame.iloc[:, :-1].to_numpy(float), frame.iloc[:, -1].to_numpy(str)


def report(label, figure, met):
    """Print a figure beside its target, and return whether it is met."""
    print(f"{'ok    ' if met else 'MISSED'} {label}: {figure}", flush=True)
    return met
