"""Cross-validation and experiment files, on one machine and as independent jobs."""

import json
import os
import signal
import statistics
import subprocess

import pytest
from conftest import ROOT
from pytest import approx

from cli.research import auc, load, scored, write_experiment

EXAMPLES = ROOT / "examples" / "experiments"


def figures(table):
    return [{key: value for key, value in row.items() if "seconds" not in key} for row in table]


def jobs(ktlab, file):
    return ktlab.json("experiment", file, "--check")


def test_cross_validation_gives_the_mean_and_spread_of_five_folds(ktlab):
    rows = load(ktlab)
    words = ["crossval", "log", "--model", "dkt", "--set", "dim=8", "--epochs", 2]
    (summary,) = ktlab.json(*words)
    runs = [scored(ktlab, run["run"]) for run in ktlab.json("runs")]
    tested = sorted(student for students, _, _ in runs for student in set(students))
    assert tested == sorted({row[0] for row in rows})
    aucs = [auc(correct, p) for _, correct, p in runs]
    expected = [5, statistics.mean(aucs), statistics.stdev(aucs)]
    assert [summary["runs"], summary["auc"], summary["auc_sd"]] == approx(expected, abs=2e-4)
    assert summary["protocol"] == "strict" and summary["baseline_auc"] > 0.6
    again = ktlab.run(*words, "--json")
    assert (json.loads(again.stdout), again.stderr) == (summary, "")


def test_cross_validation_can_start_from_a_run_on_other_students(ktlab):
    load(ktlab)
    ktlab("simulate", "--students", 30, "--answers", 20, "--output", "other.csv")
    ktlab("import", "other.csv", "--name", "other")
    small = ["--model", "dkt", "--set", "dim=8", "--epochs", 1]
    start = ["--from", "origin", "--freeze", "recurrent", "--epochs", 1]
    ktlab("train", "other", *small, "--run", "origin")
    assert "has learned from" in ktlab.fails("crossval", "other", *start, status=2)
    (fresh,), (adapted,) = (ktlab.json("crossval", "log", *words) for words in (small, start))
    folds = [ktlab.json("train", "log", *start, "--fold", fold)[-1]["auc"] for fold in range(5)]
    assert fresh["auc"] != adapted["auc"] == approx(statistics.mean(folds), abs=2e-4)
    assert [row["model"] for row in ktlab.json("table", "cv")] == ["dkt", "dkt (pre-trained)"]


def test_a_grid_has_a_row_for_each_variant_in_every_format(ktlab):
    load(ktlab)
    file = write_experiment(
        ktlab,
        settings={"dim": [4, 8]},
        compare="dim",
        protocols=["strict", "paper"],
        folds=[0, 3],
        seeds=[1, 7],
    )
    assert len(jobs(ktlab, file)) == 16 and not ktlab.json("runs")
    table = ktlab.json("experiment", file)
    assert [(row["protocol"], row["settings"], row["runs"]) for row in table] == [
        (protocol, f"dim={dim}", 4) for protocol in ("strict", "paper (leaky)") for dim in (4, 8)
    ]
    figure = f"{table[0]['auc']:.4f}"
    for form, cell in dict(text=" %s ", csv=",%s,", markdown="| %s |", latex="& %s &").items():
        assert cell % figure in ktlab("experiment", file, "--table", "--as", form)


def test_the_nearest_setting_wins(ktlab):
    load(ktlab)
    file = write_experiment(
        ktlab,
        datasets={"name": "log", "settings": {"dim": 16, "batch": 70}},
        models=["dkt", {"name": "gakt-irt", "settings": {"dim": 32}}],
        settings={"dim": 8, "batch": 500, "layers": 2},
    )
    dkt, gakt = (set(job["settings"].split()) for job in jobs(ktlab, file))
    assert dkt >= {"dim=16", "batch=70"} and gakt >= {"dim=32", "batch=70", "layers=2"}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"fold": 1}, ["'fold'", "folds, seeds"]),
        ({"folds": [0, 5]}, ['"folds"', "0 to 4"]),
        ({"seeds": []}, ['"seeds"', "empty"]),
        ({"models": ["dkt", "nokt"]}, ['"models"', "nokt", "gakt-irt"]),
        ({"protocols": "loose"}, ['"protocols"', "strict, paper"]),
        ({"settings": {"layers": 2}}, ['"settings"', "'layers'", "dropout"]),
        ({"settings": {"dropout": [0.1, 7]}}, ["dropout", "7"]),
        ({"datasets": ["log", "lost"]}, ["lost"]),
        ({"time_to": "qat"}, ['"time_to"', "'qat'"]),
        ({"seeds": list(range(10001))}, ["more than 10000 runs"]),
    ],
)
def test_a_bad_file_is_refused_before_any_training(ktlab, keys, words):
    load(ktlab, students=10)
    status = 1 if "datasets" in keys else 2
    message = ktlab.fails("experiment", write_experiment(ktlab, **keys), status=status)
    assert all(word in message for word in words), message
    assert not ktlab.json("runs")


def test_a_fold_without_students_is_found_before_any_training(ktlab):
    load(ktlab)
    answers = [f"s{s},q{q},c,{(s + q) % 2},{s % 4}\n" for s in range(8) for q in range(3)]
    four = ktlab.write("four.csv", "student,question,concepts,correct,fold\n" + "".join(answers))
    ktlab("import", four, "--name", "four")
    file = write_experiment(ktlab, datasets=["log", "four"], folds=[0, 4])
    assert "fold 4" in ktlab.fails("experiment", file)
    assert not ktlab.json("runs")


def test_files_as_editors_save_them(ktlab):
    load(ktlab, students=10)
    file = write_experiment(ktlab)
    expected, text = jobs(ktlab, file), json.dumps(json.loads(file.read_text()), indent=2)
    file.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert jobs(ktlab, file) == expected
    file.write_bytes(text.encode("utf-16"))
    assert "save it as UTF-8" in ktlab.fails("experiment", file, status=2)
    file.write_text(text.replace('"dkt",', '"dkt"'))
    assert "line 4" in ktlab.fails("experiment", file, status=2)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_experiment_ends_with_the_same_table(ktlab, stop):
    load(ktlab)
    ktlab("backup", "unbroken.db")
    words = ["experiment", write_experiment(ktlab, folds=[0, 1, 2, 3], epochs=20), "--threads", "1"]
    with subprocess.Popen([ktlab.program, *words], env=ktlab.env, stderr=subprocess.PIPE) as first:
        assert first.stderr.readline().startswith(b"1/4 ")
        first.send_signal(stop)
    resumed = ktlab.run(*words, "--json")
    assert "1/4 " not in resumed.stderr
    unbroken = ktlab.json(*words, "--db", "unbroken.db")
    assert figures([json.loads(resumed.stdout)]) == figures(unbroken)


def test_two_processes_share_one_experiment(ktlab):
    load(ktlab)
    file = write_experiment(ktlab, seeds=list(range(24)))
    words = [ktlab.program, "experiment", file, "--threads", "1"]
    options = dict(env=ktlab.env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    both = [subprocess.Popen(words, **options) for _ in range(2)]
    lines = [line for process in both for line in process.communicate()[1].splitlines()]
    assert all("validation AUC" in line or "another process is still" in line for line in lines)
    assert sum("validation AUC" in line for line in lines) == 24


def test_a_failed_run_leaves_the_others_to_finish(ktlab):
    load(ktlab)
    settings = {"dim": 8, "rate": [1e6, 0.01], "clip": 1e6}
    done = ktlab.run("experiment", write_experiment(ktlab, settings=settings, epochs=30), status=1)
    assert "1 of 2 runs failed" in done.stderr and "rate=0.01" in done.stdout
    assert [run["state"] for run in ktlab.json("runs")] == ["failed", "done"]


def test_runs_from_older_data_never_enter_a_mean(ktlab):
    load(ktlab)
    ktlab("experiment", write_experiment(ktlab))
    ktlab("dataset", "delete", "log", "--yes")
    load(ktlab, seed=1)
    file = write_experiment(ktlab, folds=[0, 1])
    table = ktlab.json("experiment", file, "--table")
    assert [(row["dataset"], row["runs"]) for row in table] == [("log (stale)", 1), ("log", 0)]
    assert "--redo" in ktlab.fails("experiment", file)
    assert "--yes" in ktlab.fails("experiment", file, "--redo")
    (row,) = ktlab.json("experiment", file, "--redo", "--yes")
    assert (row["dataset"], row["runs"]) == ("log", 2)


def test_an_experiment_keeps_to_the_answers_that_it_began_with(ktlab):
    load(ktlab)
    ktlab("backup", "before.db")
    ktlab("experiment", write_experiment(ktlab))
    answer = {"op": "answer", "question": "new", "correct": 1}
    lines = [json.dumps({**answer, "student": f"new{i % 30}"}) + "\n" for i in range(90)]
    ktlab("serve", "log", stdin="".join(lines))
    file = write_experiment(ktlab, folds=[0, 1])
    before = figures(ktlab.json("experiment", file, "--db", "before.db"))
    done = ktlab.run("experiment", file, "--json")
    assert figures([json.loads(done.stdout)]) == before and "--redo" in done.stderr
    assert figures(ktlab.json("experiment", file, "--redo", "--yes")) != before
    assert not any(run["note"] for run in ktlab.json("runs"))


def test_a_reference_that_lacks_folds_and_a_chart_as_pdf_are_explained(ktlab):
    load(ktlab)
    ktlab("crossval", "log", "--model", "irt")
    ktlab("train", "log", "--model", "bkt", "--run", "one")
    assert "'bkt' lacks some folds" in ktlab.run("table", "--against", "bkt").stderr
    assert not ktlab.run("table", "--against", "irt").stderr
    assert ".svg" in ktlab.fails("roc", "one", "--output", "roc.pdf", status=2)


def test_the_race_and_the_mean_over_datasets_follow_from_the_curves(ktlab):
    load(ktlab)
    load(ktlab, "other", seed=1)
    file = write_experiment(
        ktlab,
        datasets=["log", "other"],
        models=["dkt", "gakt-irt"],
        settings={"dim": 8, "batch": 50},
        epochs=8,
        time_to="dkt",
        mean_over_datasets=True,
    )
    table = {(row["dataset"], row["model"]): row for row in ktlab.json("experiment", file)}
    ends = [point for point in ktlab.json("experiment", file, "--curves") if point["valid_auc"]]
    for dataset in ("log", "other"):
        curves = {
            model: [end for end in ends if (end["dataset"], end["model"]) == (dataset, model)]
            for model in ("dkt", "gakt-irt")
        }
        target = max(end["valid_auc"] for end in curves["dkt"])
        for model, curve in curves.items():
            epochs = next((i + 1 for i, end in enumerate(curve) if end["valid_auc"] >= target), 0)
            seconds = sum(end["train_seconds"] for end in curve[:epochs]) if epochs else None
            assert table[dataset, model]["seconds_to_target"] == approx(seconds, abs=1e-3)
        assert table[dataset, "dkt"]["speed_up"] == 1
    mean = (table["log", "dkt"]["auc"] + table["other", "dkt"]["auc"]) / 2
    assert table["(mean)", "dkt"]["auc"] == approx(mean, abs=1e-4)


@pytest.mark.skipif("KTLAB_EMULATED" in os.environ, reason="a job names the bare Arm64 program")
def test_jobs_run_under_gnu_parallel_and_slurm_and_merge_back(ktlab):
    load(ktlab)
    ktlab("backup", "alone.db")
    file = write_experiment(ktlab, folds=[0, 1, 2, 3])
    commands = ktlab("experiment", file, "--jobs", "Li's jobs").splitlines()
    assert len(commands) == 4
    listing = ktlab.write("jobs.txt", "\n".join(commands) + "\n")
    options = dict(cwd=ktlab.folder, check=True, capture_output=True, text=True)
    env = {**ktlab.env, "HOME": str(ktlab.folder), "SLURM_ARRAY_TASK_ID": "4"}
    subprocess.run(["parallel", "-j2"], input="\n".join(commands[:3]), env=env, **options)
    subprocess.run([EXAMPLES / "slurm-array.sh", listing], env=env, **options)

    workspaces = sorted((ktlab.folder / "Li's jobs").glob("*.db"))
    report = ktlab.json("merge", *workspaces)
    assert [(row["result"], row["same_data"]) for row in report] == [("added", "yes")] * 4
    assert {row["result"] for row in ktlab.json("merge", *workspaces)} == {"already here"}
    alone = ktlab.json("experiment", file, "--db", "alone.db")
    assert figures(ktlab.json("experiment", file, "--table")) == figures(alone)
    assert len(ktlab.json("runs")) == 4
    assert ktlab("experiment", file, "--jobs", "more") == ""


@pytest.mark.parametrize(
    ("name", "runs", "rows"),
    [
        ("gakt-irt-table-2", 180, 48),
        ("gakt-irt-table-3", 6, 6),
        ("gakt-irt-table-4", 90, 18),
        ("gakt-irt-table-5", 90, 18),
        ("qat-table-1", 20, 20),
        ("qat-window-sweep", 20, 20),
    ],
)
def test_the_papers_experiments_run_at_a_tiny_size(ktlab, name, runs, rows):
    file = EXAMPLES / f"{name}.json"
    grid = json.loads(file.read_text())
    for dataset in grid["datasets"]:
        load(ktlab, dataset["name"], students=10, answers=6)
    assert len(jobs(ktlab, file)) == runs
    grid.update(folds=0, epochs=1, settings={**grid.get("settings", {}), "dim": 8})
    table = ktlab.json("experiment", ktlab.write("tiny.json", json.dumps(grid)), "--threads", 1)
    assert len(table) == rows and all(row["log_loss"] > 0 for row in table)
