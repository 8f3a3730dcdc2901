"""Would a teacher believe the mastery? Stark scenes, and terms whose truth is known."""

import csv
import io
import math
import os
import pty
import sqlite3
import subprocess
import time
from contextlib import closing

import numpy as np
import pytest

WEEK = 604800


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


class Room:
    """A class of 28 ordinary students, to which a scene adds its own."""

    def __init__(self):
        self.dice = np.random.default_rng(7)
        self.ability = self.dice.normal(0.6, 0.9, 28)
        self.rows = []

    def test(self, week, concepts, shift=0.0, maximum=1, **others):
        for q, concept in enumerate(concepts):
            chances = sigmoid(self.ability + self.dice.normal(shift, 0.3))
            marks = self.dice.binomial(maximum, chances)
            named = [(f"s{s}", mark) for s, mark in enumerate(marks)]
            for student, mark in named + [(name, row[q]) for name, row in others.items()]:
                self.rows.append(
                    {
                        "student": student,
                        "assessment": f"week {week}",
                        "time": 1788220800 + week * WEEK,
                        "question": f"w{week}q{q}",
                        "concepts": concept,
                        "points": mark,
                        "maximum": maximum,
                    }
                )
        latest = [row for row in self.rows if row["assessment"] == f"week {week}"]
        return np.mean([row["points"] / maximum for row in latest])


def measure(ktlab, rows, name="d", without=()):
    """Imports the rows, and returns the cells by student and concept."""
    text = io.StringIO()
    writer = csv.DictWriter(text, [k for k in rows[0] if k not in without], extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    ktlab("import", ktlab.write(f"{name}.csv", text.getvalue()), "--name", name)
    return {(row["student"], row["concept"]): row for row in ktlab.json("mastery", name)}


def answers(student, marks, question=None, concept="A"):
    return [
        {"student": student, "question": question or f"q{i}", "concepts": concept, "correct": mark}
        for i, mark in enumerate(marks)
    ]


def test_part_marks_count(ktlab):
    room = Room()
    room.test(1, ["algebra"] * 10, 0, 10, **{str(n): [n / 10] * 10 for n in (0, 59, 60, 100)})
    cells = measure(ktlab, room.rows)
    for percent in 0, 59, 60, 100:
        cell = cells[str(percent), "algebra"]
        assert cell["low"] < cell["mastery"] < cell["high"]
        assert cell["mastery"] == pytest.approx(percent / 100, abs=0.12)
        assert (cell["points"], cell["possible"]) == (pytest.approx(percent), 100)
    assert [cells[n, "algebra"]["level"] for n in ("0", "60", "100")] == [
        "weak",
        "developing",
        "secure",
    ]


@pytest.mark.parametrize("without", [(), ("time",), ("assessment",)])
@pytest.mark.parametrize("before, after", [(-1.9, 2), (1.3, -2)])
def test_a_whole_class_changes(ktlab, before, after, without):
    room = Room()
    for week in range(1, 6):
        share = room.test(week, ["fractions"] * 8, before if week < 5 else after)
    cells = measure(ktlab, room.rows, without=without)
    assert np.mean([cell["mastery"] for cell in cells.values()]) == pytest.approx(share, abs=0.08)


def test_other_concepts_do_not_overturn_a_concept(ktlab):
    room = Room()
    room.test(1, ["geometry"] * 4, ann=[1] * 4, bob=[0] * 4)
    for week in 2, 3, 4:
        room.test(week, ["algebra"] * 10, ann=[0] * 10, bob=[1] * 10)
    cells = measure(ktlab, room.rows)
    assert cells["bob", "geometry"]["mastery"] < 0.5 < cells["ann", "geometry"]["mastery"]
    assert cells["ann", "geometry"]["change"] is None


def test_a_collapse_widens_the_intervals_of_concepts_not_tested_since(ktlab):
    room = Room()
    for week in 1, 2, 3:
        room.test(week, ["geometry", "algebra"] * 6, 0, 5, ann=[4] * 12, bob=[4] * 12)
    for week in 4, 5:
        room.test(week, ["algebra", "ratio"] * 6, 0, 5, ann=[4] * 12, bob=[0] * 12)
    cells = measure(ktlab, room.rows)
    assert cells["ann", "geometry"]["low"] > 0.6 and cells["bob", "geometry"]["low"] < 0.4
    assert cells["bob", "geometry"]["level"] == "too early to say"


@pytest.mark.parametrize(
    "shifts, believed",
    [
        pytest.param([0, 0, 0, -1.3], 2, id="one hard paper"),
        pytest.param([0, 0, 0, -1.3, -1.3], 4, id="low marks twice"),
        pytest.param([0, 0, -1.3, 0], 3, id="usual marks after a hard paper"),
        pytest.param([1.5] * 3 + [-2.5], 3, id="a collapse"),
        pytest.param([-1, -1, 1], 2, id="weak concepts rise"),
        pytest.param([0.4, 0.4, 0.4, 1.7], 2, id="one easy paper"),
        pytest.param([0.4, 0.4, 0.4, 1.7, 1.7], 4, id="high marks twice"),
        pytest.param([0.4, 0.4, 1.7, 0.4], 3, id="usual marks after an easy paper"),
    ],
)
def test_an_odd_paper_is_no_change(ktlab, shifts, believed):
    room = Room()
    shares = [room.test(week, list("abc" * 5), shift, 4) for week, shift in enumerate(shifts)]
    cells = measure(ktlab, room.rows)
    for concept in "abc":
        found = np.mean([cells[f"s{s}", concept]["mastery"] for s in range(28)])
        assert found == pytest.approx(shares[believed], abs=0.08)
    doubted = "may just have been hard" in ktlab("class", "alerts", "d")
    assert doubted == (shifts[-1] < min(shifts[:-1]))


def test_a_hard_paper_does_not_excuse_no_marks(ktlab):
    room = Room()
    for week in 1, 2, 3:
        room.test(week, list("ab" * 5), 0.5, 4, ann=[4] * 10)
    room.test(4, list("abc" * 4), -1.5, 4, ann=[3, 3, 0] * 4)
    assert measure(ktlab, room.rows)["ann", "c"]["mastery"] < 0.4


def test_a_student_who_stays_behind_does_not_rise_with_the_class(ktlab):
    room = Room()
    for week in 1, 2, 3:
        room.test(week, ["a"] * 8, -1.5, 4, ann=[1, 0] * 4)
    assert room.test(4, ["a"] * 4, 1.5, 4, ann=[1, 0] * 2) > 0.75
    cell = measure(ktlab, room.rows)["ann", "a"]
    assert cell["mastery"] < 0.3 and cell["level"] == "weak"


def test_secure_needs_the_students_own_marks(ktlab):
    room = Room()
    for week, shift in enumerate([1.2, 1.2, 1.2, -0.6]):
        room.test(week, list("ab" * 5 + "ccc" * (week == 3)), shift, 4)
    secure = [cell for cell in measure(ktlab, room.rows).values() if cell["level"] == "secure"]
    assert len(secure) > 10
    assert all(
        cell["points"] >= 0.69 * cell["possible"] for cell in secure if cell["concept"] == "c"
    )


def test_classes_taught_again_do_not_lower_the_one_that_was_not(ktlab):
    dice, rows = np.random.default_rng(3), []
    ability = dice.normal(-0.3, 0.8, 160)
    for q, week in enumerate([1] * 8 + [2] * 8 + [3] * 2):
        taught = 1.5 * (week == 3) * (np.arange(160) % 4 > 0)
        for s, mark in enumerate(dice.binomial(3, sigmoid(ability + taught))):
            rows.append(
                {
                    "student": s,
                    "class": s % 4,
                    "assessment": f"week {week}",
                    "question": q,
                    "concepts": "a",
                    "points": mark,
                    "maximum": 3,
                }
            )
    cells = measure(ktlab, rows)
    for group, gain in enumerate([0, 1.5, 1.5, 1.5]):
        found = np.mean([cells[str(s), "a"]["mastery"] for s in range(group, 160, 4)])
        assert found == pytest.approx(sigmoid(ability[group::4] + gain).mean(), abs=0.07)


def test_the_bars_name_a_lone_gap_and_add_up(ktlab):
    room = Room()
    room.test(1, list("abcd" * 6)[:22] + ["geometry"] * 4, 0, 2, bob=[2] * 22 + [0] * 4)
    cells = measure(ktlab, room.rows)
    general, concept = ktlab.json("student", "explain", "d", "bob", "week 1 / w1q25")
    assert (general["name"], concept["name"]) == ("general ability", "geometry")
    assert general["effect"] > 0 and concept["effect"] < -general["effect"]
    assert sigmoid(general["effect"] + concept["effect"]) == pytest.approx(general["p"], abs=1e-3)
    for row in ktlab.json("student", "explain", "d", "bob", "--concepts"):
        assert row["p"] == pytest.approx(cells["bob", row["name"]]["mastery"], abs=1e-3)
        assert sigmoid(row["alpha"] * (row["theta"] - row["beta"])) == pytest.approx(
            row["p"], abs=1e-3
        )


def test_a_strand_carries_over_to_its_other_concepts(ktlab):
    room = Room()
    room.test(1, ["a"] * 8 + ["c"] * 8 + ["b", "d"], ann=[1] * 8 + [0] * 8 + [1, 1])
    measure(ktlab, room.rows)
    for concept, strand in zip("abcd", ["one", "one", "two", "two"], strict=True):
        ktlab("dataset", "strand", "d", concept, strand)
    for question, strand, sign in (16, "one", 1), (17, "two", -1):
        rows = ktlab.json("student", "explain", "d", "ann", f"week 1 / w1q{question}")
        assert rows[1]["name"] == strand and rows[1]["effect"] * sign > 0.05
        total = sum(row["effect"] for row in rows)
        assert sigmoid(total) == pytest.approx(rows[0]["p"], abs=1e-3)


def test_little_evidence_is_too_early_to_say(ktlab):
    rows = answers("once", [1]) + answers("retries", [1] * 6, "q0") + answers("fresh", [1] * 6)
    cells = {s: cell for (s, _), cell in measure(ktlab, rows + answers("never", [0])).items()}
    assert {cells[s]["level"] for s in ("once", "never", "retries")} == {"too early to say"}
    assert cells["once"]["mastery"] < cells["retries"]["mastery"] < cells["fresh"]["mastery"]


def test_practice_unlike_the_tests_still_narrows_the_interval(ktlab):
    room = Room()
    for week in 1, 2:
        room.test(week, ["A", "B"] * 2, 0, 5)
    untested = {"assessment": "", "time": "", "maximum": 1}
    for s, ability in enumerate(room.dice.permutation(room.ability)):
        for row in answers(f"s{s}", room.dice.binomial(1, sigmoid(ability), 60)):
            room.rows.append({**row, **untested, "points": row["correct"]})
    cells = [cell for (_, concept), cell in measure(ktlab, room.rows).items() if concept == "A"]
    assert max(cell["high"] - cell["low"] for cell in cells) < 0.35
    assert "too early to say" not in {cell["level"] for cell in cells}


@pytest.mark.parametrize("marks, level", [([1] * 30, "secure"), ([0] * 30, "weak")])
def test_one_student_alone(ktlab, marks, level):
    (cell,) = measure(ktlab, answers("ann", marks)).values()
    assert cell["level"] == level and cell["mastery"] == pytest.approx(marks[0], abs=0.15)


def test_questions_without_concepts_are_explained_by_general_ability(ktlab):
    rows = answers("ann", [1] * 6, concept="") + answers("bob", [0] * 6, concept="")
    assert measure(ktlab, rows) == {}
    (ann,), (bob,) = (ktlab.json("student", "explain", "d", s, "q1") for s in ("ann", "bob"))
    assert ann["name"] == "general ability" and bob["p"] < 0.4 and ann["p"] > 0.6


def test_questions_are_recovered_within_their_errors(ktlab):
    dice = np.random.default_rng(1)
    ability, difficulty = dice.normal(0, 1, 600), dice.normal(0, 0.9, 30)
    slope = np.exp(dice.normal(0, 0.35, 30))
    marks = dice.random((600, 30)) < sigmoid(slope * (ability[:, None] - difficulty))
    rows = [row for s, line in enumerate(marks) for row in answers(s, line.astype(int))]
    measure(ktlab, [{**row, "assessment": "exam"} for row in rows])
    table = ktlab.json("class", "questions", "d")
    estimates = "irt_discrimination", "irt_discrimination_se", "irt_difficulty", "irt_difficulty_se"
    a, a_se, b, b_se, infit = (
        np.array([row[key] for row in table]) for key in [*estimates, "infit"]
    )
    scale = np.exp(np.log(slope).mean())
    for errors in (a - slope / scale) / a_se, (b - difficulty * scale) / b_se:
        assert 0.6 < errors.std() < 1.5
    assert abs(infit - 1).max() < 0.1


def test_a_term_is_nearer_the_truth_than_its_percentages(ktlab):
    pairs = []
    for seed in 1, 2, 3:  # one term's share inside varies by 0.02
        plan = "--tests", 12, "--students", 120, "--concepts", 8, "--seed", seed
        ktlab("simulate", *plan, "--output", "term.csv", "--truth", "truth.csv", "--force")
        ktlab("import", "term.csv", "--name", f"d{seed}")
        cells = {(row["student"], row["concept"]): row for row in ktlab.json("mastery", f"d{seed}")}
        with (ktlab.folder / "truth.csv").open() as file:
            pairs += [
                (float(row["mastery"]), cells[key])
                for row in csv.DictReader(file)
                if (key := (row["student"], row["concept"])) in cells
            ]
    error = math.fsum((cell["mastery"] - true) ** 2 for true, cell in pairs)
    plain = math.fsum((cell["points"] / cell["possible"] - true) ** 2 for true, cell in pairs)
    inside = np.mean([cell["low"] <= true <= cell["high"] for true, cell in pairs])
    # Few of these students ever change, and the intervals allow for some that do.
    assert error < 0.5 * plain and 0.78 < inside < 0.9


def test_a_run_is_shown_only_when_named_and_only_for_its_concepts(ktlab):
    ktlab("simulate", "--students", 30, "--answers", 20, "--output", "school.csv")
    ktlab("import", "school.csv", "--name", "d")
    before = ktlab("mastery", "d")
    ktlab("train", "d", "--model", "bkt", "--run", "r")
    assert ktlab("mastery", "d") == before
    ktlab.write("more.csv", "student,question,concepts,correct\ns1,new,novel,1\n")
    ktlab("import", "more.csv", "--name", "d", "--append")
    done = ktlab.run("mastery", "r")
    assert "forecasts of run 'r'" in done.stderr
    assert "novel" not in done.stdout and "novel" in ktlab("mastery", "d")


def test_a_kept_calibration_changes_no_figure(ktlab):
    ktlab("simulate", "--students", 1000, "--answers", 100, "--output", "school.csv")
    ktlab("import", "school.csv", "--name", "d")
    view = "student", "mastery", "d", "s500"
    first = ktlab(*view)
    assert ktlab(*view) == first
    with closing(sqlite3.connect(ktlab.db)) as db, db:
        assert db.execute("UPDATE calibrations SET image = substr(image, 1, 999)").rowcount == 1
    assert ktlab(*view) == first
    ktlab("dataset", "delete", "d", "--yes")
    with closing(sqlite3.connect(ktlab.db)) as db:
        assert db.execute("SELECT count(*) FROM calibrations").fetchone() == (0,)


def test_progress_is_shown_while_mastery_streams(ktlab):
    rows = "".join(f"s{s},q,A,{s % 2}\n" for s in range(8192))
    path = ktlab.write("log.csv", "student,question,concepts,correct\n" + rows)
    ktlab("import", path, "--name", "d")
    ours, theirs = pty.openpty()
    command = [ktlab.program, "mastery", "d"]
    with subprocess.Popen(command, env=ktlab.env, stdout=subprocess.PIPE, stderr=theirs) as process:
        process.stdout.peek()
        time.sleep(0.3)  # the full pipe holds the first batch back until a bar is due
        assert process.stdout.read().decode() == ktlab("mastery", "d")
    os.write(theirs, b"end")
    shown = ""
    while not shown.endswith("end"):
        shown += os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    assert f"Measuring mastery [{'#' * 24}] 100%" in shown and shown.endswith("\r\033[Kend")
