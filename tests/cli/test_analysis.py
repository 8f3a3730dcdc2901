"""compare, slices, roc, calibration, curves and embeddings, against numpy."""

from collections import Counter, defaultdict

import numpy as np
import pytest
from pytest import approx

from cli.research import METRICS, auc, load, log_loss, scored, train


@pytest.fixture
def rows(ktlab):
    rows = load(ktlab, students=150)
    train(ktlab, "a", epochs=8)
    return rows


def test_a_comparison_matches_a_bootstrap_by_student(ktlab, rows):
    train(ktlab, "b", "--seed", 2, epochs=1)
    students, correct, first = scored(ktlab, "a")
    second = scored(ktlab, "b")[2]
    groups = [np.flatnonzero(students == student) for student in sorted(set(students))]
    random = np.random.default_rng(5)
    samples = [
        np.concatenate([groups[i] for i in random.integers(len(groups), size=len(groups))])
        for _ in range(1000)
    ]
    table = ktlab.json("compare", "a", "b")
    assert [row["metric"] for row in table] == list(METRICS)
    for row in table:
        metric = METRICS[row["metric"]]
        assert row["first"] == approx(metric(correct, first), abs=2e-4)
        assert row["second"] == approx(metric(correct, second), abs=2e-4)
        gaps = [metric(correct[i], first[i]) - metric(correct[i], second[i]) for i in samples]
        low, high = np.percentile(gaps, [2.5, 97.5])
        assert [row["low"], row["high"]] == approx([low, high], abs=0.1 * (high - low))
        assert (row["students"], row["protocol"]) == (30, "strict")
    assert table[2]["high"] < 0 and table[2]["better"] == "a" and table[2]["p_value"] < 0.05
    assert ktlab.json("compare", "a", "b") == table


def test_a_run_does_not_differ_from_itself(ktlab, rows):
    for row in ktlab.json("compare", "a", "a", "--split", "valid"):
        assert [row[key] for key in ("low", "high", "p_value", "better")] == [0, 0, 1, None]


def test_runs_scored_on_other_responses_are_not_compared(ktlab, rows):
    train(ktlab, "fold", "--fold", 1, epochs=1)
    train(ktlab, "leaky", "--protocol", "paper", epochs=1)
    assert "the folds differ" in ktlab.fails("compare", "a", "fold")
    assert "the protocols differ" in ktlab.fails("compare", "a", "leaky")
    assert "no run 'nobody'" in ktlab.fails("compare", "a", "nobody")


def test_slices_hold_the_responses_that_they_name(ktlab, rows):
    training = Counter(row[1] for row in rows if row[4] > 1)
    concepts_of = {row[1]: set(row[2].split(";")) - {""} for row in rows}
    met, slices = defaultdict(set), defaultdict(list)
    for row in ktlab.csv("predict", "a"):
        concepts, seen = concepts_of[row["question"]], training[row["question"]]
        is_new = concepts - met[row["student"]]
        met[row["student"]] |= concepts
        order = "first_answers" if is_new else "later_answers" if concepts else "no_concept"
        frequency = "common" if seen >= 10 else "rare" if seen else "unseen"
        for name in ("all", order, f"{frequency}_questions", *concepts):
            if row["position"] != "1":
                slices[name].append((row["correct"] == "1", float(row["p"])))
    table = {row["concept"] or row["slice"]: row for row in ktlab.json("slices", "a")}
    assert table.keys() == slices.keys() >= {"加法", "first_answers", "rare_questions"}
    for name, pairs in slices.items():
        correct, p = map(np.array, zip(*pairs, strict=True))
        found = [table[name][key] for key in ("responses", "correct", "auc", "log_loss")]
        assert found == approx(
            [len(p), correct.mean(), auc(correct, p), log_loss(correct, p)], abs=1e-3
        )
    assert 0.6 < table["all"]["baseline_auc"] < 0.85


def test_roc_and_calibration(ktlab, rows):
    _, correct, p = scored(ktlab, "a", "--split", "valid")
    roc = ktlab.json("roc", "a", "--split", "valid")
    assert len(roc) == 101
    for point in roc:
        reached = p >= point["threshold"]
        assert point["true_positive_rate"] == approx(reached[correct].mean(), abs=1e-4)
        assert point["false_positive_rate"] == approx(reached[~correct].mean(), abs=1e-4)
    bins = ktlab.json("calibration", "a", "--split", "valid")
    assert sum(row["responses"] for row in bins) == len(p)
    for row in bins:
        inside = (p >= row["from"]) & (p < row["to"])
        expected = [p[inside].mean(), correct[inside].mean()]
        assert [row["predicted"], row["observed"]] == approx(expected, abs=1e-4)


def test_every_figure_of_a_paper_run_is_marked_leaky(ktlab):
    load(ktlab)
    train(ktlab, "a", "--protocol", "paper")
    for words in (["slices"], ["roc"], ["calibration"], ["curves"], ["compare", "a"]):
        assert {row["protocol"] for row in ktlab.json(*words, "a")} == {"paper (leaky)"}


def test_a_run_from_older_data_is_not_analysed(ktlab, rows):
    ktlab("dataset", "delete", "log", "--yes")
    load(ktlab, seed=1)
    assert "train it again" in ktlab.fails("slices", "a")


def test_curves_and_embeddings_are_csv(ktlab):
    rows = load(ktlab)
    train(ktlab, "g", model="gakt-irt")
    points = ktlab.csv("curves", "g")
    assert [float(point["epoch"]) for point in points if point["valid_auc"]] == [1, 2, 3]
    assert len(points) > 3
    concepts = ktlab.csv("embeddings", "g", "--concepts")
    assert {row["concept"] for row in concepts} == {"加法", "Mean", "Range"}
    assert list(concepts[0])[1:] == [f"d{i}" for i in range(1, 9)]
    questions = ktlab.csv("embeddings", "g")
    assert {row["question"] for row in questions} == {row[1] for row in rows}
    assert len({row["d1"] for row in questions}) > 10
