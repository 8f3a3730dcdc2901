"""Choosing settings on validation: in a grid, and by `ktlab tune`."""

import json
import signal
import statistics
import subprocess

import pytest
from pytest import approx

from cli.research import auc, load, scored, write_experiment

SMALL = ["--model", "dkt", "--set", "dim=8", "--set", "batch=100", "--threads", 1]


def in_full(ktlab):
    """Every run with its test figures, which `run show` gives on request."""
    return [ktlab.json("run", "show", run["run"])[0] for run in ktlab.json("runs")]


def test_each_fold_chooses_on_its_own_validation_students(ktlab):
    load(ktlab)
    grid = dict(settings={"dim": [4, 6, 8], "batch": 100}, folds=[0, 1, 2, 3, 4], seeds=[1, 2])
    done = ktlab.run("experiment", write_experiment(ktlab, **grid), "--threads", 1, "--json")
    *variants, choices = map(json.loads, done.stdout.splitlines())
    runs, chosen = in_full(ktlab), []
    for fold in range(5):
        rivals = [
            [run for run in runs if run["fold"] == fold and f"dim={dim} " in run["settings"]]
            for dim in (4, 6, 8)
        ]
        best = max(rivals, key=lambda seeds: sum(run["valid_auc"] for run in seeds))
        assert str(fold) in variants[rivals.index(best)]["chosen_on_folds"].split()
        chosen += best
    assert all(row["valid_auc"] and not row["auc"] and not row["log_loss"] for row in variants)
    assert (choices["settings"], choices["runs"]) == ("(chosen)", 10)
    mean = statistics.mean(run["auc"] for run in chosen)
    assert choices["auc"] == approx(mean, abs=1e-4)
    assert ktlab.json("table")[0]["mean"] == approx(mean, abs=1e-4)
    assert {run["run"] for run in ktlab.json("runs") if run["auc"]} == {r["run"] for r in chosen}
    assert done.stderr.count("AUC") == done.stderr.count("validation AUC") == 30


def test_nothing_is_chosen_before_every_rival_has_been_trained(ktlab):
    load(ktlab)
    file = write_experiment(ktlab, settings={"dim": [4, 8]})
    ktlab("experiment", file, "--job", ktlab.json("experiment", file, "--check")[0]["run"])
    table = ktlab.json("experiment", file, "--table")
    assert [(row["runs"], row["auc"]) for row in table] == [(1, None), (0, None)]
    table = ktlab.json("experiment", file)
    assert [row for row in table if row["auc"]] == [max(table, key=lambda row: row["valid_auc"])]


def test_compared_settings_each_get_a_test_figure(ktlab):
    load(ktlab)
    file = write_experiment(ktlab, settings={"dim": [4, 8], "rate": [0.001, 0.01]}, compare="dim")
    tested = [row["settings"].split()[0] for row in ktlab.json("experiment", file) if row["auc"]]
    assert tested == ["dim=4", "dim=8"]
    assert [row["model"] for row in ktlab.json("table")] == ["dkt dim=4", "dkt dim=8"]
    assert '"compare"' in ktlab.fails("experiment", write_experiment(ktlab, compare="x"), status=2)


def test_a_search_drops_trials_below_the_median_and_tests_only_the_best(ktlab):
    load(ktlab)
    words = ["tune", "log", *SMALL, "--trials", 12, "--epochs", 5]
    table, runs = ktlab.json(*words), ktlab.json("runs")
    assert len({run["settings"] for run in runs}) == len(table) == 12
    assert all("dim=8 " in run["settings"] for run in runs)
    earlier = []
    for run in runs:
        aucs = [point["valid_auc"] for point in ktlab.json("curves", run["run"])]
        aucs = [value for value in aucs if value]
        behind = [
            epoch
            for epoch in range(2, len(aucs) + 1)
            if len(earlier) >= 3
            and statistics.median_low(max(other[:epoch]) for other in earlier) > max(aucs[:epoch])
        ]
        assert run["epochs"] == min([*behind, 5])
        earlier.append(aucs)
    assert any(run["note"] == "dropped" and run["epochs"] < 5 for run in runs)
    (best,) = [run for run in runs if run["auc"]]
    assert best["valid_auc"] == max(run["valid_auc"] for run in runs)
    assert [row["auc"] for row in table if row["auc"]] == [best["auc"]]
    assert best["auc"] == approx(auc(*scored(ktlab, best["run"])[1:]), abs=1e-4)
    assert ktlab.json(*words) == table and len(ktlab.json("runs")) == 12


def test_a_search_never_looks_at_the_test_students(ktlab):
    rows = load(ktlab)
    flipped = [f"{s},{q},{c},{right ^ (fold == 0)},{fold}" for s, q, c, right, fold in rows]
    file = ktlab.write(
        "flipped.csv", "\n".join(["student,question,concepts,correct,fold", *flipped])
    )
    ktlab("import", file, "--name", "flipped")
    tables = [ktlab.json("tune", name, *SMALL, "--trials", 8) for name in ("log", "flipped")]
    choices = [[(r["settings"], r["valid_auc"], r["chosen_on_folds"]) for r in t] for t in tables]
    assert choices[0] == choices[1]


def test_the_budget_ends_a_trial_that_would_go_on(ktlab):
    load(ktlab)
    (row,) = ktlab.json("tune", "log", *SMALL, "--epochs", 100000, "--time", "1s")
    (run,) = ktlab.json("runs")
    assert run["note"] == "out of time" and run["epochs"] < 100000
    assert row["auc"] == approx(auc(*scored(ktlab, run["run"])[1:]), abs=1e-4)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_search_shows_no_test_figure_and_goes_on(ktlab, stop):
    load(ktlab)
    ktlab("backup", "unbroken.db")
    words = [*map(str, ["tune", "log", *SMALL, "--trials", 3, "--epochs", 150])]
    with subprocess.Popen([ktlab.program, *words], env=ktlab.env, stderr=subprocess.PIPE) as first:
        assert first.stderr.readline().startswith(b"trial 1")
        first.send_signal(stop)
    assert first.returncode == 0 or not any(run["auc"] for run in ktlab.json("runs"))
    tables = [ktlab.json(*words, *more) for more in ([], ["--db", "unbroken.db"])]
    figures = [[(row["settings"], row["valid_auc"], row["auc"]) for row in t] for t in tables]
    assert figures[0] == figures[1]


def test_a_small_space_is_used_up_and_a_bad_one_refused(ktlab):
    load(ktlab, students=20)
    search = ["tune", "log", "--model", "dkt", "--epochs", 1, "--search"]
    table = ktlab.json(*search, "dim=4..6", "--search", "rate=0.01,0.1")
    expected = {f"dim={dim} rate={rate}" for dim in (4, 5, 6) for rate in (0.01, 0.1)}
    assert {row["settings"] for row in table} == expected
    for words, message in [
        (["width=1,2"], "no setting 'width'"),
        (["dropout=0..7"], "cannot be '7'"),
        (["clip"], "which values"),
        (["dim=8"], "nothing of dkt"),
        (["dim", "--set", "dim=8"], "both set and searched"),
        (["dim", "--time", "soon"], "90s"),
    ]:
        assert message in ktlab.fails(*search, *words, status=2)
