"""A paper's table, other tools' predictions, and scores by history and steps ahead."""

import itertools
import math
import re
import shutil
import subprocess

import numpy as np
import pytest
from pytest import approx

from cli.research import auc, load, scored, train


def write(ktlab, rows, columns=None):
    columns = columns or list(rows[0])
    lines = [",".join(columns), *(",".join(str(row[key]) for key in columns) for row in rows)]
    return ktlab.write("other.csv", "\n".join(lines) + "\n")


def import_noisy(ktlab, rows, model, noise, seed):
    """Out-of-fold predictions that know the marks, through noise. Returns each fold's AUC."""
    correct, fold = np.array([row[3] == 1 for row in rows]), np.array([row[4] for row in rows])
    logits = correct + np.random.default_rng(seed).normal(0, noise, len(rows))
    p = np.round(1 / (1 + np.exp(-logits)), 5)
    file = write(ktlab, [{"student": row[0], "p": x} for row, x in zip(rows, p, strict=True)])
    ktlab("predictions", "import", "log", file, "--model", model, "--fold", "all")
    later = np.array([i > 0 and rows[i - 1][0] == row[0] for i, row in enumerate(rows)])
    return np.array([auc(correct[later & (fold == k)], p[later & (fold == k)]) for k in range(5)])


def p_value(gaps):
    """Student's density for four degrees of freedom, integrated numerically."""
    t = abs(gaps.mean()) / gaps.std(ddof=1) * math.sqrt(len(gaps))
    x = (np.arange(100000) + 0.5) * t / 100000
    return 1 - 2 * t * (3 / 8 * (1 + x**2 / 4) ** -2.5).mean()


def holm(values):
    ranked = sorted(values, key=values.get)
    scaled = [min(1, (len(ranked) - i) * values[key]) for i, key in enumerate(ranked)]
    return dict(zip(ranked, itertools.accumulate(scaled, max), strict=True))


def test_the_table_has_means_the_best_and_corrected_paired_tests(ktlab):
    rows = load(ktlab)
    noises = {"close": 0.7, "best_1 & 50%": 0.55, "far": 3}
    aucs = {
        m: import_noisy(ktlab, rows, m, noise, i) for i, (m, noise) in enumerate(noises.items())
    }
    train(ktlab, "one-fold")
    train(ktlab, "leaky", "--protocol", "paper", model="gakt-irt")
    close, best, far = aucs
    pairs = {
        pair: p_value(aucs[pair[0]] - aucs[pair[1]]) for pair in itertools.combinations(aucs, 2)
    }
    table = {row["model"]: row for row in ktlab.json("table")}
    assert list(table) == [*aucs, "dkt"] and [m for m in table if table[m]["best"]] == [best]
    for model, folds in aucs.items():
        assert [table[model]["mean"], table[model]["sd"]] == approx(
            [folds.mean(), folds.std(ddof=1)], abs=1e-4
        )
    for model, pair in (close, (close, best)), (far, (best, far)):
        expected = [pairs[pair], holm(pairs)[pair]]
        assert [table[model]["p_value"], table[model]["p_holm"]] == approx(expected, abs=2e-6)
    assert (table["dkt"]["folds"], table["dkt"]["p_value"]) == (1, None)
    own = holm({pair[0]: value for pair, value in pairs.items() if pair[1] == far})
    against = ktlab.json("table", close, best, far, "--against", far)
    assert [row["p_holm"] for row in against[:2]] == approx([own[close], own[best]], abs=2e-6)
    losses = ktlab.json("table", *aucs, "--metric", "log_loss")
    assert min(losses, key=lambda row: row["mean"])["best"]

    latex = ktlab("table", "--as", "latex")
    assert re.findall(r"mathbf\{(.*?)\}", latex) == [f"{aucs[best].mean():.4f}"]
    assert r"best\_1 \& 50\%" in latex and re.search(r"^far .*\^\{\*\*\}", latex, re.M)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs texlive-latex-base")
def test_the_latex_compiles(ktlab):
    rows = load(ktlab, students=25)
    for seed, model in enumerate(["[a]_#$%&{}", r"\^~<>|é"]):
        import_noisy(ktlab, rows, model, 0.5 + 3 * seed, seed)
    ktlab("table", "--standalone", "--against", "[a]_#$%&{}", "--output", "table.tex")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "table"],
        cwd=ktlab.folder,
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    assert done.returncode == 0, done.stdout


def test_imported_predictions_score_as_the_run_that_made_them(ktlab):
    load(ktlab)
    train(ktlab, "own", "--fold", 2)
    rows, slices = ktlab.csv("predict", "own"), ktlab.json("slices", "own")
    tested = {row["student"] for row in ktlab.csv("folds", "log") if row["fold_2"] == "test"}
    assert tested == {row["student"] for row in rows}
    later = [row for row in rows if row["position"] != "1"]
    shapes = [
        (rows[::-1], None),
        (rows, ["student", "p"]),
        (later, ["student", "correct", "p"]),
        (sorted(later, key=lambda row: row["question"]), ["student", "question", "correct", "p"]),
    ]
    for shape in shapes:
        (run,) = ktlab.json(
            "predictions", "import", "log", write(ktlab, *shape), "--model", "other"
        )
        assert (run["fold"], run["auc"]) == (2, slices[0]["auc"])
        assert ktlab.json("slices", run["run"]) == [approx(row, abs=2e-4) for row in slices]
    assert ktlab.json("compare", "other-f2", "own")[0]["difference"] == approx(0, abs=1e-4)
    assert "test fold only" in ktlab.fails("roc", "other-f2", "--split", "valid")
    assert "another tool" in ktlab.fails("run", "export", "other-f2", "x.ktrun")
    merged = ktlab.json("merge", ktlab.db, "--db", "new.db")
    assert [row["result"] for row in merged] == ["added", *["left out"] * 4]
    ktlab("dataset", "forget", "log", rows[0]["student"], "--yes")
    assert "other data" in ktlab.fails("slices", "other-f2")


def test_predictions_that_do_not_line_up_are_refused(ktlab):
    load(ktlab)
    train(ktlab, "own")
    rows = ktlab.csv("predict", "own")

    def changed(**cells):
        return [*rows[:3], {**rows[3], **cells}, *rows[4:]]

    for file, message in [
        (rows[:5] + rows[6:], "lacks 1 of"),
        (rows + rows[5:6], "already"),
        (changed(p="1.2"), "other.csv:5: '1.2' is not a probability"),
        (changed(student="nobody"), "no student 'nobody'"),
        (changed(position=0), "run from 1"),
        (changed(correct=1 - int(rows[3]["correct"])), "other.csv:5: the dataset has another mark"),
        ([{"student": row["student"], "p": row["p"]} for row in rows[2:]], "each but the first"),
        ([{"student": row["student"], "score": row["p"]} for row in rows], "--map p="),
        (ktlab.csv("predict", "own", "--split", "all"), "--fold K"),
    ]:
        words = ["predictions", "import", "log", write(ktlab, file), "--model", "other"]
        assert message in ktlab.fails(*words, status=None)
    assert "own models" in ktlab.fails(*words[:-1], "dkt", status=2)
    assert len(ktlab.json("runs")) == 1


def test_auc_by_the_length_of_the_history(ktlab):
    load(ktlab, answers=22)
    train(ktlab, "own")
    before = np.array([int(row["position"]) - 1 for row in ktlab.csv("predict", "own")])
    before, (_, correct, p) = before[before > 0], scored(ktlab, "own")
    table = ktlab.json("lengths", "own")
    assert [row["history"] for row in table] == ["1 to 4", "5 to 9", "10 to 19", "20 to 49"]
    for row in table:
        low, high = map(int, row["history"].split(" to "))
        inside = (before >= low) & (before <= high)
        assert [row["responses"], row["auc"]] == approx(
            [inside.sum(), auc(correct[inside], p[inside])], abs=2e-4
        )


@pytest.mark.parametrize("model", ["evidence-irt", "dkt", "akt"])
def test_steps_ahead_equal_predictions_from_histories_with_the_gap_cut_out(ktlab, model):
    rows, steps = load(ktlab), 4
    train(ktlab, "own", model=model)
    table = ktlab.json("ahead", "own", "--steps", steps)
    histories = [list(own) for _, own in itertools.groupby(rows, lambda row: row[0])]
    lines = ["student,question,concepts,correct"]
    for history, k in itertools.product(histories, (1, steps)):
        for t in range(steps, len(history) * (history[0][4] == 0)):
            for student, question, concepts, right, _ in [*history[: t - k + 1], history[t]]:
                lines.append(f"{k}-{student}-{t},{question},{concepts},{right}")
    ktlab("import", ktlab.write("cut.csv", "\n".join(lines)), "--name", "cut")
    last = {row["student"]: row for row in ktlab.csv("predict", "own", "--dataset", "cut")}
    for k in 1, steps:
        own = [row for student, row in last.items() if student.startswith(f"{k}-")]
        correct = np.array([row["correct"] == "1" for row in own])
        p = np.array([float(row["p"]) for row in own])
        expected = [len(own), auc(correct, p), -np.log(np.where(correct, p, 1 - p)).mean()]
        assert [table[k - 1][key] for key in ("responses", "auc", "log_loss")] == approx(
            expected, abs=2e-4
        )
    assert len(ktlab.json("ahead", "own", "--steps", 200)) == 16
