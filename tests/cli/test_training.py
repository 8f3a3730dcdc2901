"""Training and predicting through the command line."""

import csv
import io
import json
import math
import random
import signal
import subprocess

import numpy as np
import pytest
import specimens
from conftest import PROGRAM

LISTED = subprocess.run([PROGRAM, "models", "--json"], capture_output=True, check=True).stdout
MODELS = [json.loads(line)["model"] for line in LISTED.splitlines()]
COLUMNS = ["student", "question", "concepts", "correct", "fold"]


def school(students=60, answers=30, questions=20, seed=1):
    """Simulated Rasch answers; questions have no concept, one or two."""
    rng = random.Random(seed)
    rows = []
    for student in range(students):
        ability = rng.gauss(0, 1)
        for _ in range(answers):
            q = rng.randrange(questions)
            concepts = ["", "a", "b", "a;c"][q % 4]
            right = rng.random() < 1 / (1 + math.exp(q % 5 - 2 - ability))
            rows.append([f"s{student}", f"q{q}", concepts, int(right), student % 5])
    return rows


def load(ktlab, name, rows, columns=COLUMNS):
    text = io.StringIO()
    csv.writer(text).writerows([columns, *rows])
    ktlab("import", ktlab.write(f"{name}.csv", text.getvalue()), "--name", name)


def train(ktlab, dataset, run, *options, model="irt"):
    small = [] if model in ("bkt", "irt") else ["--set", "dim=8", "--epochs", 2]
    return ktlab.json("train", dataset, "--run", run, "--model", model, *small, *options)[-1]


def chances(ktlab, *words):
    return {(r["student"], int(r["position"])): float(r["p"]) for r in ktlab.csv("predict", *words)}


def test_the_default_model_is_listed_first():
    assert MODELS[0] == "evidence-irt" and {"akt", "bkt"} < set(MODELS)


@pytest.mark.parametrize("model", MODELS)
def test_every_model_beats_each_questions_mean_on_a_simulated_school(ktlab, model):
    """Each question has a concept of its own, so that the models that read only concepts can learn
    all that the baseline knows. The baseline knows nothing of the student."""
    size = "--students", 300, "--answers", 40, "--questions", 8, "--concepts", 8
    ktlab("import", "-", "--name", "school", stdin=ktlab("simulate", *size))
    small = [] if model in ("bkt", "irt") else ["--set", "dim=16", "--epochs", 12]
    run = ktlab.json("train", "school", "--model", model, "--threads", 1, *small)[-1]
    assert run["auc"] > run["baseline_auc"] + 0.03
    assert run["log_loss"] < run["baseline_log_loss"] - 0.01


@pytest.mark.parametrize("model", MODELS)
def test_no_prediction_depends_on_its_own_answer_or_a_later_one(ktlab, model):
    rows = school()
    flipped = [
        [*row[:3], 1 - row[3], 0] if row[4] == 0 and i % 30 >= 14 else row
        for i, row in enumerate(rows)
    ]
    for name, data in (("before", rows), ("after", flipped)):
        load(ktlab, name, data)
        train(ktlab, name, name, model=model)
    before, after = chances(ktlab, "before"), chances(ktlab, "after")
    moved = {position for (s, position), p in before.items() if after[s, position] != p}
    assert min(moved) == 16


@pytest.mark.parametrize("model", MODELS)
def test_logs_without_question_ids_or_without_concepts(ktlab, model):
    rows = [row for row in school(20) if row[2]]
    load(ktlab, "ids", [[r[0], r[1], r[3]] for r in rows], ["student", "question", "correct"])
    load(ktlab, "skills", [[r[0], r[2], r[3]] for r in rows], ["student", "concepts", "correct"])
    for name, other in (("ids", "skills"), ("skills", "ids")):
        assert 0 < train(ktlab, name, name, model=model)["log_loss"] < 1
        foreign = chances(ktlab, name, "--dataset", other)
        assert len(foreign) == len(rows) and all(0 < p < 1 for p in foreign.values())


def test_reported_figures_are_those_of_the_predictions(ktlab):
    rows = school()
    load(ktlab, "d", rows)
    result = train(ktlab, "d", "r", "--fold", 4, model="evidence-irt")
    assert ktlab("predict", "r").startswith("student,position,question,correct,p\n")
    predicted = [row for row in ktlab.csv("predict", "r") if row["position"] != "1"]
    assert {int(row["student"][1:]) % 5 for row in predicted} == {4}
    assert {int(s[1:]) % 5 for s, _ in chances(ktlab, "r", "--split", "valid")} == {0}
    y = np.array([row["correct"] == "1" for row in predicted])

    def auc(p):
        return np.sign(p[y][:, None] - p[~y]).mean() / 2 + 0.5

    p = np.array([float(row["p"]) for row in predicted])
    assert result["auc"] == pytest.approx(auc(p), abs=1e-4) and result["auc"] > 0.75
    assert result["log_loss"] == pytest.approx(-np.log(np.where(y, p, 1 - p)).mean(), abs=1e-4)
    seen = [row for row in rows if row[4] in (1, 2, 3)]
    means = [np.mean([r[3] for r in seen if r[1] == row["question"]]) for row in predicted]
    assert result["baseline_auc"] == pytest.approx(auc(np.array(means)), abs=2e-3)


def test_json_has_an_object_for_each_epoch_and_then_the_result(ktlab):
    load(ktlab, "d", school(20))
    *epochs, result = ktlab.json("train", "d", "--epochs", 3, "--set", "dim=4")
    assert [epoch["epoch"] for epoch in epochs] == [1, 2, 3]
    assert all(epoch["train_seconds"] > 0 for epoch in epochs)
    assert (result["model"], result["protocol"], result["epochs"]) == ("evidence-irt", "strict", 3)
    assert ktlab.json("runs") == ktlab.json("run", "show", result["run"]) == [result]


def test_a_held_out_fold_is_the_test_set(ktlab):
    load(ktlab, "d", [[*r[:4], -1 if int(r[0][1:]) >= 50 else r[4]] for r in school()])
    train(ktlab, "d", "r", "--fold", 2)
    assert {int(s[1:]) for s, _ in chances(ktlab, "r")} == set(range(50, 60))
    assert {int(s[1:]) for s, _ in chances(ktlab, "r", "--split", "valid")} == set(range(2, 50, 5))


def test_students_without_folds_split_evenly_whatever_the_order(ktlab):
    rows = [row[:4] for row in school(25)]
    tested = []
    for name, data in (("forward", rows), ("backward", rows[::-1])):
        load(ktlab, name, data, COLUMNS[:4])
        train(ktlab, name, name)
        tested.append({student for student, _ in chances(ktlab, name)})
    assert tested[0] == tested[1] and len(tested[0]) == 5


def test_the_paper_protocol_expands_rows_and_is_marked(ktlab):
    rows = school()
    load(ktlab, "d", rows)
    result = train(ktlab, "d", "r", "--protocol", "paper")
    assert (result["protocol"], result["scored_on"]) == ("paper (leaky)", "valid")
    done = ktlab.run("predict", "r")
    assert "leaks" in done.stderr
    assert done.stdout.count("\n") - 1 == sum(1 + (";" in r[2]) for r in rows if r[4] == 0)


def test_unseen_questions_are_marked(ktlab):
    load(ktlab, "d", school())
    load(ktlab, "new", [["x", "q1", "a", 1, 0], ["x", "fresh", "a", 0, 0], ["x", "q2", "z", 1, 0]])
    train(ktlab, "d", "r")
    marked = ktlab.csv("predict", "r", "--dataset", "new", "--basis")
    assert [row["basis"] for row in marked] == ["question", "concepts", "concepts"]
    assert "2 of 3 predictions" in ktlab.run("predict", "r", "--dataset", "new").stderr
    assert "--split all" in ktlab.fails("predict", "r", "--dataset", "new", "--split", "test")


def test_pretraining_is_shared_and_changes_nothing(ktlab):
    load(ktlab, "d", school())
    for run, model in (("first", "qat"), ("other", "pebg"), ("again", "qat")):
        train(ktlab, "d", run, model=model)
    stored = subprocess.check_output(["sqlite3", ktlab.db, "SELECT count(*) FROM pretrained"])
    assert int(stored) == 1 and chances(ktlab, "first") == chances(ktlab, "again")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_an_interrupted_run_resumes_to_the_same_predictions(ktlab, stop):
    load(ktlab, "d", school())
    words = ["train", "d", "--epochs", "60", "--set", "dim=8", "--threads", "1", "--json"]
    ktlab(*words, "--run", "whole")
    command = [ktlab.program, *words, "--run", "broken"]
    # The small pipe fills up, so the run cannot finish before the signal.
    with subprocess.Popen(
        command, env=ktlab.env, stdout=subprocess.PIPE, pipesize=4096, bufsize=0
    ) as process:
        process.stdout.readline()
        assert "is training" in ktlab.fails("run", "delete", "broken", "--yes")
        process.send_signal(stop)
        process.communicate()
    assert ktlab.json("run", "show", "broken")[0]["state"] == "paused"
    ktlab("run", "resume", "broken")
    assert chances(ktlab, "broken") == chances(ktlab, "whole")


@pytest.mark.parametrize(
    "words, status, message",
    [
        (["train", "nothing"], 1, "no dataset 'nothing'"),
        (["train", "d", "--model", "nothing"], 2, "evidence-irt, gakt-irt"),
        (["train", "d", "--set", "depth=3"], 2, "no setting 'depth'; its settings are dim"),
        (["train", "d", "--set", "dim=1.5"], 2, "a whole number from 2 to 1024"),
        (["train", "d", "--model", "gakt-irt", "--set", "graph=x"], 2, "full, concepts"),
        (["train", "d", "--protocol", "loose"], 2, "strict or paper"),
        (["train", "d", "--fold", "5"], 2, "0 to 4"),
        (["train", "few"], 1, "3 students, too few"),
        (["train", "lopsided"], 1, "left to validate on"),
        (["predict", "nothing"], 1, "no run 'nothing'"),
    ],
)
def test_a_bad_request_names_the_remedy_and_stores_nothing(ktlab, words, status, message):
    load(ktlab, "d", school(10))
    load(ktlab, "few", school(3))
    load(ktlab, "lopsided", [row for row in school(10) if row[4] != 1])
    assert message in ktlab.fails(*words, status=status)
    assert ktlab.json("runs") == []


def test_even_one_student_can_be_fitted_as_a_class(ktlab):
    load(ktlab, "d", school(1))
    ktlab("train", "d", "--whole-class", "--run", "r")
    assert len(chances(ktlab, "r")) == 30


def test_deleting_a_run_asks_first(ktlab):
    load(ktlab, "d", school(10))
    train(ktlab, "d", "r")
    assert "--yes" in ktlab.fails("run", "delete", "r")
    assert "already" in ktlab.fails("train", "d", "--run", "r")
    ktlab("run", "delete", "r", "--yes")
    assert ktlab.json("runs") == []


def test_the_default_is_no_worse_than_irt_on_classes_of_thirty(ktlab):
    gaps = []
    for seed in range(1, 11):
        name = f"class{seed}"
        rows = ktlab("simulate", "--students", 30, "--answers", 40, "--seed", seed)
        ktlab("import", ktlab.write(f"{name}.csv", rows), "--name", name)
        default, irt = (
            ktlab.json("train", name, "--threads", 1, *model)[-1]["log_loss"]
            for model in ([], ["--model", "irt"])
        )
        gaps.append(default - irt)
    assert np.mean(gaps) <= 0


def full_school(changed_from=None):
    """With every column. From that position on, the test students' responses are other ones; the
    time changes one response later, as a prediction may use its own."""
    rng, other, rows = random.Random(2), random.Random(3), []

    def outcome(draw):
        points = draw.randrange(5)
        counts = draw.randrange(1, 90), draw.randrange(3), draw.randrange(1, 4)
        return [points, 4, *counts, draw.choice("ABCD")]

    for i, (student, question, concepts, _, fold) in enumerate(school()):
        position, own = i % 30 + 1, outcome(rng)
        time = 1700000000 + 4000 * position + rng.randrange(3000)
        if changed_from and fold == 0 and position >= changed_from:
            own, time = outcome(other), time + 86400 * (position > changed_from)
        rows.append([student, question, concepts, fold, time, *own])
    return rows


FULL = "student question concepts fold time score max_score duration hints attempts choice".split()


@pytest.mark.parametrize("model", ["evidence-irt", "lfkt", "tcn"])
def test_no_prediction_depends_on_any_column_of_its_own_response(ktlab, model):
    for name, rows in (("before", full_school()), ("after", full_school(15))):
        load(ktlab, name, rows, FULL)
        train(ktlab, name, name, model=model)
    before, after = chances(ktlab, "before"), chances(ktlab, "after")
    assert min(position for (s, position), p in before.items() if after[s, position] != p) == 16


@pytest.mark.parametrize(
    ("model", "columns"),
    [
        ("evidence-irt", ["time", "score", "duration", "hints", "attempts", "choice"]),
        ("lfkt", ["time"]),
        ("tcn", ["time"]),
    ],
)
def test_each_column_reaches_the_next_prediction_and_the_time_its_own(ktlab, model, columns):
    rows = full_school()
    rows[20][FULL.index("score") :] = [0, 4, 10, 0, 1, "A"]
    load(ktlab, "d", rows, FULL)
    train(ktlab, "d", "r", "--set", "rate=0.02", model=model)
    before = chances(ktlab, "r", "--split", "all")
    changes = {"score": 1, "duration": 900, "hints": 5, "attempts": 6, "choice": "B"}
    for column in columns:
        changed = [list(row) for row in rows[:21]]
        changed[20][FULL.index(column)] = changes.get(column, rows[20][4] + 31536000)
        changed.append([*rows[21][:4], max(rows[21][4], changed[20][4] + 1), *rows[21][5:]])
        load(ktlab, column, changed, FULL)
        after = chances(ktlab, "r", "--dataset", column)
        moved = [
            position for (s, position), p in after.items() if abs(before[s, position] - p) > 2e-6
        ]
        assert moved[0] == (21 if column == "time" else 22), column


def test_a_short_gap_is_hidden_as_it_may_be_the_responses_own_duration(ktlab):
    rows = full_school()
    load(ktlab, "d", rows, FULL)
    train(ktlab, "d", "r", model="evidence-irt")
    last = []
    for seconds in (2, 250, 350):
        late = [*rows[10][:4], rows[9][4] + seconds, *rows[10][5:]]
        load(ktlab, f"d{seconds}", [*rows[:10], late], FULL)
        last.append(chances(ktlab, "r", "--dataset", f"d{seconds}")["s0", 11])
    assert last[0] == last[1] != last[2]


def test_added_answers_leave_a_run_and_its_figures_standing(ktlab):
    rows = [row[:4] for row in school(20)]
    load(ktlab, "d", rows, COLUMNS[:4])
    train(ktlab, "d", "r")
    before = ktlab("predict", "r"), ktlab("slices", "r")
    more = "student,question,concepts,correct\nnew,q1,a,1\nnew,fresh,d,0\ns1,fresh,d,1\n"
    ktlab("import", ktlab.write("more.csv", more), "--name", "d", "--append")
    assert (ktlab("predict", "r"), ktlab("slices", "r")) == before
    assert ktlab.json("runs")[0]["note"] == "answers added since"
    assert len(chances(ktlab, "r", "--split", "all")) == len(rows) + 3


def weights(ktlab, run):
    """The tensors of a run's stored model, by name."""
    query = "SELECT bytes FROM run_weights JOIN runs ON run = id WHERE NOT checkpoint AND name ="
    image = b"".join(part for (part,) in specimens.sql(ktlab.db, f"{query} '{run}' ORDER BY part"))
    start = 8 + int.from_bytes(image[:8], "little")
    header = json.loads(image[8:start])
    del header["__metadata__"]
    return {name: image[start:][slice(*entry["data_offsets"])] for name, entry in header.items()}


@pytest.mark.parametrize("model", [model for model in MODELS if model not in ("bkt", "irt")])
def test_a_run_starts_from_another_with_its_rows_matched_by_id(ktlab, model):
    """The second log numbers the questions and concepts differently, and nothing is learned."""
    load(ktlab, "old", school(30))
    load(ktlab, "new", school(30, seed=2))
    train(ktlab, "old", "old", model=model)
    still = "--from", "old", "--epochs", 1, "--set", "rate=0.000001"
    assert ktlab.json("train", "new", "--run", "new", *still)[-1]["from"] == "old"
    if model != "evidence-irt":  # which measures the questions again
        wanted = chances(ktlab, "old", "--dataset", "new")
        assert chances(ktlab, "new", "--split", "all") == pytest.approx(wanted, abs=2e-3)
    ktlab("train", "new", "--run", "kept", "--from", "old", "--epochs", 1, "--freeze", "embeddings")


def test_frozen_parts_stay_and_the_others_learn(ktlab):
    load(ktlab, "old", school(30))
    load(ktlab, "new", school(30, seed=2))
    train(ktlab, "old", "old", model="evidence-irt")
    ktlab("train", "new", "--run", "new", "--from", "old", "--freeze", "lstm,theta", "--epochs", 1)
    old, new = weights(ktlab, "old"), weights(ktlab, "new")
    kept = {name for name in old if old[name] == new[name] and name.endswith(("weight", "bias"))}
    assert kept == {"lstm input.weight", "lstm input.bias", "theta.weight", "theta.bias"}
    start = "train", "new", "--from", "old"
    assert "lstm" in ktlab.fails(*start, "--freeze", "tail", status=2)
    assert "every part" in ktlab.fails(*start, "--freeze", "network,embeddings", status=2)
    assert "sizes" in ktlab.fails(*start, "--set", "dim=9", status=2)
    assert "sizes" in ktlab.fails(*start, "--model", "dkt", status=2)
    assert "--from" in ktlab.fails("train", "new", "--freeze", "lstm", status=2)


def test_a_run_may_not_start_from_one_that_learned_its_test_answers(ktlab):
    for name, seed in (("d", 1), ("copy", 1), ("other", 2)):
        load(ktlab, name, school(30, seed=seed))
    train(ktlab, "d", "first")
    train(ktlab, "other", "second", "--from", "first", "--fold", 2)
    train(ktlab, "copy", "same-fold", "--from", "second")
    for dataset, origin in (("d", "first"), ("copy", "first"), ("d", "second")):
        refusal = ktlab.fails("train", dataset, "--from", origin, "--fold", 2, status=2)
        assert "'first' has learned" in refusal
    assert len(ktlab.json("runs")) == 3


def test_bkt_shows_its_parameters_and_the_chance_that_a_concept_is_known(ktlab):
    rows = school(20)
    load(ktlab, "d", rows)
    train(ktlab, "d", "r", "--set", "forgetting=yes", model="bkt")
    everyone = {row["concept"]: row for row in ktlab.json("run", "concepts", "r")}
    assert set(everyone) == {"a", "b", "c", "q0", "q4", "q8", "q12", "q16"}
    b = everyone["b"]

    def known(student):
        p = b["prior"]
        for right in (row[3] for row in rows if row[0] == student and row[2] == "b"):
            if_known = p * (1 - b["slip"] if right else b["slip"])
            p = if_known / (if_known + (1 - p) * (b["guess"] if right else 1 - b["guess"]))
            p = p * (1 - b["forget"]) + (1 - p) * b["learn"]
        return p

    (own,) = (row for row in ktlab.json("run", "concepts", "r", "s3") if row["concept"] == "b")
    assert own["known"] == pytest.approx(known("s3"), abs=2e-3)
    assert b["known"] == pytest.approx(np.mean([known(f"s{s}") for s in range(20)]), abs=2e-3)
    assert "nobody" in ktlab.fails("run", "concepts", "r", "nobody")


def test_the_memory_estimate_knows_that_a_small_log_fills_no_large_batch(ktlab):
    load(ktlab, "d", school(40))
    sizes = "--set", "dim=1024", "--set", "batch=65536", "--model", "ktm"
    assert ktlab.json("train", "d", "--epochs", 1, "--threads", 1, *sizes)[-1]["state"] == "done"
