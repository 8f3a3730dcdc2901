"""Measures of the teacher's views, shared by their tests and their benchmark."""

import csv
from collections import Counter
from math import comb

import numpy as np


def write_rows(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def by_cell(rows):
    return {(row["student"], row["concept"]): row for row in rows}


def truth_correlations(mastery, truth):
    """Pearson's r with true mastery, from five answers on: the model's, then percent-correct's."""
    cells = by_cell(mastery)
    figures = [
        (row["mastery"], cells[key]["mastery"], int(cells[key]["right"]) / int(row["answers"]))
        for key, row in by_cell(truth).items()
        if int(row["answers"]) >= 5
    ]
    return np.corrcoef(np.array(figures, dtype=float).T)[0, 1:]


def flip_latest(rows, folder):
    """Write right.csv and wrong.csv, which differ in each student's latest answer.

    Returns the student and concept of every cell that those answers are about.
    """
    latest = {row["student"]: row for row in rows}
    for name, mark in ("right", 1), ("wrong", 0):
        changed = [{**r, "correct": mark} if latest[r["student"]] is r else r for r in rows]
        write_rows(folder / f"{name}.csv", changed)
    return [(s, c) for s, row in latest.items() for c in row["concepts"].split(";") if c]


def lowered(cells, if_right, if_wrong):
    """The share of the cells whose mastery is lower after the right answer."""
    right, wrong = by_cell(if_right), by_cell(if_wrong)
    return np.mean([float(right[key]["mastery"]) < float(wrong[key]["mastery"]) for key in cells])


def blank_concepts(source, target):
    """Copy a log without its concepts, and return them by question."""
    with source.open() as file:
        rows = list(csv.DictReader(file))
    write_rows(target, [{**row, "concepts": ""} for row in rows])
    return {row["question"]: row["concepts"] for row in rows}


def adjusted_rand(pairs):
    both, first, second = (
        sum(comb(count, 2) for count in Counter(keys).values())
        for keys in (pairs, *zip(*pairs, strict=True))
    )
    expected = first * second / comb(len(pairs), 2)
    return (both - expected) / ((first + second) / 2 - expected)
