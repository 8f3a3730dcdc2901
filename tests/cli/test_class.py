"""A teacher's verbs, against figures worked out here from the marks."""

import csv
import io
import math
import random
import statistics
from collections import Counter, defaultdict

import pytest


def simulate(ktlab, students=120, seed=1):
    size = "--tests", 12, "--students", students, "--concepts", 8, "--seed", seed
    text = ktlab("simulate", *size)
    ktlab("import", ktlab.write("term.csv", text), "--name", "term")
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def marks(ktlab):
    return simulate(ktlab)


def totals(marks):
    """By test and student: (class, points, maximum)."""
    papers = defaultdict(dict)
    for row in marks:
        _, points, maximum = papers[row["assessment"]].get(row["student"], ("", 0, 0))
        papers[row["assessment"]][row["student"]] = (
            row["class"],
            points + int(row["points"]),
            maximum + int(row["maximum"]),
        )
    return papers


def test_each_class_has_its_mean_spread_rates_and_bands(ktlab, marks):
    papers = totals(marks)
    rows = ktlab.json("class", "tests", "term")
    assert [(row["assessment"], row["class"]) for row in rows] == [
        (f"test{test}", f"class{number}") for test in range(1, 13) for number in range(1, 5)
    ]
    for row in rows + ktlab.json("class", "tests", "term", "--together"):
        own = [p for p in papers[row["assessment"]].values() if row["class"] in (p[0], None)]
        points, full = [paper[1] for paper in own], own[0][2]
        reached = [sum(100 * p >= start * full for p in points) for start in (0, 40, 60, 70, 85)]
        assert (row["students"], row["maximum"]) == (len(own), full)
        assert row["absent"] <= (30 if row["class"] else 120) - len(own)
        assert row["mean"] == pytest.approx(statistics.mean(points), abs=1e-4)
        assert row["deviation"] == pytest.approx(statistics.pstdev(points), abs=0.0051)
        assert row["median"] == statistics.median(points)
        assert (row["lowest"], row["highest"]) == (min(points), max(points))
        assert row["passed"] == pytest.approx(reached[2] / len(own), abs=1e-4)
        assert row["excellent"] == pytest.approx(reached[4] / len(own), abs=1e-4)
        bands = [row[f"from_{start}"] for start in (0, 40, 60, 70, 85)]
        assert bands == [a - b for a, b in zip(reached, [*reached[1:], 0], strict=True)]


def test_ranks_and_changes_are_since_each_students_own_last_test(ktlab, marks):
    papers, before = totals(marks), {}
    rows = [row for row in ktlab.json("class", "scores", "term", "--all") if not row["absent"]]
    assert len(rows) == sum(map(len, papers.values()))
    for row in rows:
        everyone = papers[row["assessment"]].values()
        group, points, full = papers[row["assessment"]][row["student"]]
        rank = 1 + sum(paper[1] > points for paper in everyone)
        class_rank = 1 + sum(paper[1] > points for paper in everyone if paper[0] == group)
        assert (row["points"], row["rank"], row["class_rank"]) == (points, rank, class_rank)
        if row["student"] in before:
            share, earlier_rank = before[row["student"]]
            assert row["change"] == pytest.approx(points / full - share, abs=1e-4)
            assert row["rank_gain"] == earlier_rank - rank
        else:
            assert row["change"] is None
        before[row["student"]] = points / full, rank
    assert {row["assessment"] for row in ktlab.json("class", "scores", "term")} == {"test12"}
    own = ktlab.json("student", "tests", "term", "s4")
    sat = [test for test in papers if "s4" in papers[test]]
    assert len(own) == 12 and [row["assessment"] for row in own if not row["absent"]] == sat
    assert "no test 'test13'" in ktlab.fails("class", "scores", "term", "--test", "test13")


def test_ties_retakes_and_questions_left_out(ktlab):
    rows = ["a,1,0.1", "a,2,0.2", "b,1,0.3", "b,2,0", "c,1,1", "d,1,0", "d,2,0", "d,2,1"]
    lines = [f"{row},1,quiz,{1.7e9 + 60 * i:.0f}" for i, row in enumerate(rows)]
    table = "\n".join(["student,question,points,maximum,assessment,time", *lines])
    ktlab("import", ktlab.write("quiz.csv", table), "--name", "quiz")
    scores = ktlab.json("class", "scores", "quiz")
    assert [(row["student"], row["points"], row["maximum"], row["rank"]) for row in scores] == [
        ("c", 1, 2, 1),
        ("a", 0.3, 2, 2),
        ("b", 0.3, 2, 2),
        ("d", 0, 2, 4),
    ]


def test_a_student_who_moved_counts_for_the_class_of_that_day(ktlab, marks):
    def views():
        chosen = "--test", "test3", "--class", "class1"
        return [ktlab("class", view, "term", *chosen) for view in ("tests", "lesson", "options")]

    before = views()
    ktlab("dataset", "move", "term", "s2", "class2", "--from", "2024-10-15")
    assert views() == before
    latest = ktlab.json("class", "scores", "term", "--class", "class2")
    assert "s2" in {row["student"] for row in latest}


def test_options_and_the_lesson_plan(ktlab, marks):
    chosen, shares = defaultdict(set), defaultdict(list)
    for row in marks:
        question = f"{row['assessment']} / {row['question']}"
        shares[question].append((int(row["points"]), int(row["maximum"])))
        if row["choice"]:
            chosen[question, row["choice"]].add(row["student"])
    rows = ktlab.json("class", "options", "term")
    assert {(r["question"], r["option"]): set(r["chosen_by"].split(";")) for r in rows} == chosen
    assert all(row["students"] == len(chosen[row["question"], row["option"]]) for row in rows)
    (named,) = [row for row in rows if row["likely_key"]]
    assert named["question"] == "test7 / 1"

    wrong_key, *rest = ktlab.json("class", "lesson", "term", "--test", "test7")
    assert (wrong_key["question"], wrong_key["likely_key"]) == ("test7 / 1", named["option"])
    lost = [statistics.mean(full - got for got, full in shares[row["question"]]) for row in rest]
    assert lost == sorted(lost, reverse=True)
    assert [row["lost"] for row in rest] == pytest.approx(lost, abs=0.0051)
    for row in ktlab.json("class", "questions", "term"):
        ease = statistics.mean(got / full for got, full in shares[row["question"]])
        assert row["facility"] == pytest.approx(ease, abs=1e-4)
        assert ("wrong_key" in row["flags"]) == (row["question"] == "test7 / 1")

    ktlab("dataset", "key", "term", "test7 / 1", named["option"])
    assert not any(row["likely_key"] for row in ktlab.json("class", "options", "term"))


def test_a_misconception_that_most_share_is_no_wrong_key(ktlab):
    """42 of 60 choose B: the weakest in one question, and the strongest in the other."""
    lines = ["student,assessment,question,choice,key,correct"]
    for s in range(60):
        choices = {"trap": "AB"[s < 42], "miskeyed": "B" if s >= 18 else "ACD"[s % 3]}
        for question, choice in choices.items():
            lines.append(f"s{s},quiz,{question},{choice},A,{int(choice == 'A')}")
        lines += [f"s{s},quiz,q{q},,,{int(s > 7 * q)}" for q in range(8)]
    ktlab("import", ktlab.write("quiz.csv", "\n".join(lines)), "--name", "quiz")
    named = [row for row in ktlab.json("class", "lesson", "quiz") if row["likely_key"]]
    assert [(row["question"], row["likely_key"]) for row in named] == [("quiz / miskeyed", "B")]


def test_concepts_over_time_and_mistakes(ktlab, marks):
    sums = defaultdict(Counter)
    for row in marks:
        key = row["concepts"], row["class"], row["assessment"]
        sums[key].update(points=int(row["points"]), maximum=int(row["maximum"]))
    rows = ktlab.json("class", "progress", "term")
    shares = {(row["concept"], row["class"], row["assessment"]): row["share"] for row in rows}
    expected = {key: total["points"] / total["maximum"] for key, total in sums.items()}
    assert shares == pytest.approx(expected, abs=1e-4)
    retaught = [row for row in rows if (row["concept"], row["class"]) == ("c2", "class4")]
    assert [row["date"] for row in retaught] == sorted(row["date"] for row in retaught)
    assert retaught[0]["mastery"] < 0.5 and retaught[-1]["mastery"] > 0.6

    own = [r for r in marks if r["student"] == "s1" and int(r["points"]) < 0.6 * int(r["maximum"])]
    own.sort(key=lambda row: -int(row["time"]))
    listed = [row["question"] for row in ktlab.json("student", "mistakes", "term", "s1")]
    assert listed == [f"{row['assessment']} / {row['question']}" for row in own]


def test_what_was_expected_of_an_answer_leaves_out_its_own_test(ktlab, marks):
    earlier = [row for row in marks if row["student"] == "s1" and row["assessment"] != "test12"]
    latest = ktlab.json("student", "explain", "term", "s1")
    asked = "student", "explain", "term", "s1", latest[0]["question"]
    assert latest == ktlab.json(*asked, "--after", len(earlier)) != ktlab.json(*asked)


def test_answers_outside_tests_are_followed_by_the_week(ktlab):
    days = {"2026-09-07": 0, "2026-09-13": 1, "2026-09-14": 1}
    lines = [f"ann,q{i},ratio,{right},{day}" for i, (day, right) in enumerate(days.items())]
    table = "\n".join(["student,question,concepts,correct,time", *lines])
    ktlab("import", ktlab.write("log.csv", table), "--name", "log")
    rows = ktlab.json("class", "progress", "log")
    assert [(row["date"], row["share"]) for row in rows] == [("2026-09-07", 0.5), ("2026-09-14", 1)]
    assert "has no tests" in ktlab.run("class", "tests", "log").stderr


def test_alerts_find_the_simulators_stories_and_stay_short(ktlab, marks):
    rows = ktlab.json("class", "alerts", "term")
    told = [(r["alert"], r["student"] or r["question"] or r["class"], r["concept"]) for r in rows]
    assert told[:3] == [
        ("wrong_key", "test7 / 1", None),
        ("collapse", "s1", None),
        ("absent", "s4", None),
    ]
    assert {("gap", "s3", "c5"), ("class_rise", "class4", "c2"), ("improved", "s2", None)} <= set(
        told
    )
    everything = ktlab.json("class", "alerts", "term", "--all")
    students = [row["student"] for row in everything if row["student"]]
    assert len(rows) <= 20 and len(students) == len(set(students))
    assert rows == [row for row in everything if row in rows]
    own = [row for row in marks if (row["student"], row["concepts"]) == ("s3", "c5")]
    points, full = (sum(int(row[column]) for row in own) for column in ("points", "maximum"))
    assert f"{points} of {full} marks" in rows[told.index(("gap", "s3", "c5"))]["reason"]
    assert len(ktlab.json("class", "alerts", "term", "--class", "class1")) == 5


def steady_term(ktlab, shift, classes=3):
    """Students who never change, but for shift(student, class, test, concept) in logits."""
    chance = random.Random(1)
    lines = ["student,class,assessment,time,question,concepts,correct"]
    level = [chance.gauss(0.8, 0.6) for _ in range(30 * classes)]
    for test in range(8):
        for question in range(18):
            ease, concept = chance.gauss(0, 0.5), f"c{question % 3}"
            for s, own in enumerate(level):
                logit = own + ease + shift(s, s // 30, test, concept)
                right = int(chance.random() < 1 / (1 + math.exp(-logit)))
                sitting = f"s{s},k{s // 30},t{test},2026-09-0{test + 1}"
                lines.append(f"{sitting},{question},{concept},{right}")
    ktlab("import", ktlab.write("steady.csv", "\n".join(lines)), "--name", "steady")
    rows = ktlab.json("class", "alerts", "steady", "--all")
    return [
        (r["alert"], r["student"] or r["class"], r["concept"])
        for r in rows
        if r["alert"] != "behind"
    ]


def test_chance_alone_raises_hardly_any_alert(ktlab):
    assert len(steady_term(ktlab, lambda *_: 0)) <= 2


@pytest.mark.parametrize(
    "classes, fallen, who", [(3, [1], "k1"), (3, [0, 1, 2], None), (1, [0], "k0")]
)
def test_a_whole_class_falls_and_its_students_are_not_blamed(ktlab, classes, fallen, who):
    def shift(_, group, test, concept):
        return -2.2 * (group in fallen and test >= 6 and concept == "c1")

    first, *rest = steady_term(ktlab, shift, classes)
    assert first == ("class_fall", who, "c1") and len(rest) <= 2


def test_a_hard_test_is_no_fall_beside_a_class_that_was_taught_again(ktlab):
    def shift(_, group, test, concept):
        return (concept == "c1") * (-2.8 * (group == 2 and test < 6) - 0.7 * (test >= 6))

    assert [alert for alert in steady_term(ktlab, shift) if "class" in alert[0]] == [
        ("class_rise", "k2", "c1")
    ]


def test_a_fall_on_one_concept_is_no_collapse(ktlab):
    def shift(student, _, test, concept):
        return 1.5 - 5 * (test >= 6 and (student == 1 or concept == "c2")) if student < 2 else 0

    alerts = steady_term(ktlab, shift)
    assert alerts[0] == ("collapse", "s1", None) and ("slipping", "s0", "c2") in alerts


def test_someone_who_has_sat_no_test_is_named(ktlab):
    for week in 1, 2:
        rows = [f"Week {week} 2026-09-0{week}", "Student ID,Name,Q1,Q2", "9,Zed,absent,absent"]
        rows += [f"{s},Pupil {s},1,{s % 2}" for s in range(1, 9)]
        sheet = ktlab.write(f"week{week}.csv", "\n".join(rows))
        ktlab("import", sheet, "--name", "term", *["--append"] * (week - 1))
    (alert,) = ktlab.json("class", "alerts", "term")
    assert (alert["name"], alert["reason"]) == ("Zed", "Missed 2 of the last 2 tests.")
    for view in "alerts", "scores":
        assert "Zed" not in ktlab("class", view, "term", "--pseudonyms")


def test_groups_are_small_within_a_class_and_weak_at_their_concept(ktlab, marks):
    cells = ktlab.json("mastery", "term")
    weak = {(cell["student"], cell["concept"]) for cell in cells if cell["level"] == "weak"}
    class_of = {row["student"]: row["class"] for row in marks}
    rows = ktlab.json("class", "groups", "term")
    assert sorted(row["student"] for row in rows) == sorted({student for student, _ in weak})
    sizes = Counter(row["group"] for row in rows)
    for row in rows:
        assert (row["student"], row["concept"]) in weak and class_of[row["student"]] == row["class"]
        assert row["size"] == sizes[row["group"]] <= 6
    assert len({(row["group"], row["class"], row["concept"]) for row in rows}) == len(sizes)
