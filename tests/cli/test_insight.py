"""The teacher's views, checked against counts and formulas worked out here."""

import csv
import io
import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from insight_measures import adjusted_rand, blank_concepts, flip_latest, lowered, truth_correlations


def fit(ktlab, path, name="school"):
    ktlab("import", path, "--name", name)
    return ktlab.json("fit", name)[0]["run"]


def simulate(ktlab, *options):
    ktlab("simulate", *options, "--output", "school.csv", "--truth", "truth.csv")
    return read(ktlab.folder / "school.csv")


def read(path):
    return list(csv.DictReader(io.StringIO(path.read_text())))


@pytest.fixture
def school(ktlab):
    """The answers of two small classes, imported and fitted as the dataset `school`."""
    rows = simulate(ktlab, "--students", 60, "--answers", 50, "--questions", 40, "--concepts", 5)
    fit(ktlab, "school.csv")
    return rows


def sheet(title, marks, order=(0, 1, 2, 3, 4, 5)):
    """A grade sheet with two concepts and unequal full marks, its columns in the given order."""
    lines = [[title], ["id", "name"], ["concepts", ""], ["max", ""]]
    lines += [[f"s{s}", f"Pupil {s}"] for s in range(len(marks))]
    for q in order:
        column = [f"Q{q + 1}", "AB"[q % 2], FULL_MARKS[q], *marks[:, q]]
        for line, cell in zip(lines[1:], column, strict=True):
            line.append(cell)
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


FULL_MARKS = np.array([2, 2, 5, 5, 10, 6])


def random_marks(seed):
    rng = np.random.default_rng(seed)
    return rng.binomial(FULL_MARKS, np.linspace(0.15, 0.95, 30)[:, None])


def check_items(ktlab, name, marks, full):
    items = ktlab.json("class", "questions", name)
    rest = marks.sum(1, keepdims=True) - marks
    k = marks.shape[1]
    assert [i["facility"] for i in items] == pytest.approx(marks.mean(0) / full, abs=1e-4)
    assert [i["discrimination"] for i in items] == pytest.approx(
        [np.corrcoef(marks[:, q], rest[:, q])[0, 1] for q in range(k)], abs=1e-4
    )
    (test,) = ktlab.json("class", "reliability", name)
    alpha = k / (k - 1) * (1 - marks.var(0).sum() / marks.sum(1).var())
    assert test["alpha"] == pytest.approx(alpha, abs=1e-4) and test["complete"]


def import_matrix(ktlab, marks):
    lines = [f"s{s},q{q},,{mark}\n" for (s, q), mark in np.ndenumerate(marks)]
    ktlab.write("matrix.csv", "student,question,concepts,correct\n" + "".join(lines))
    ktlab("import", "matrix.csv", "--name", "matrix")


def test_simulation_depends_on_the_seed_alone(ktlab):
    first = ktlab("simulate", "--students", 5)
    assert ktlab("simulate", "--students", 9).startswith(first)
    assert ktlab("simulate", "--students", 5, "--seed", 2) != first
    assert len(first.splitlines()) == 501


def test_mastery_tracks_the_truth_better_than_percent_correct(ktlab):
    simulate(ktlab)
    run = fit(ktlab, "school.csv")
    model, percent = truth_correlations(ktlab.csv("mastery", run), read(ktlab.folder / "truth.csv"))
    assert model >= 0.8 and model > percent


def test_a_right_answer_does_not_lower_mastery(ktlab, school):
    latest = flip_latest(school, ktlab.folder)
    for name in "right", "wrong":
        ktlab("import", f"{name}.csv", "--name", name)
    right, wrong = (ktlab.csv("mastery", "school", "--dataset", n) for n in ("right", "wrong"))
    assert len(latest) >= 60 and lowered(latest, right, wrong) < 0.01


def test_clusters_recover_synthetic5(ktlab, shared):
    truth = blank_concepts(shared / "kt/synthetic5/responses.csv", ktlab.folder / "blank.csv")
    ktlab("import", "blank.csv", "--name", "blank")
    ktlab("train", "blank", "--epochs", 1)
    found = ktlab.json("concepts", "clusters", "blank", "--questions")
    assert len(found) == 50
    assert adjusted_rand([(truth[row["question"]], row["cluster"]) for row in found]) >= 0.9


def test_item_analysis_of_fraction_subtraction(ktlab, shared):
    marks = np.loadtxt(shared / "formats/matrix/data.txt", dtype=int)
    import_matrix(ktlab, marks)
    check_items(ktlab, "matrix", marks, 1)


def test_item_analysis_counts_points(ktlab):
    marks = random_marks(1)
    ktlab("import", ktlab.write("week1.csv", sheet("Test 2026-09-07", marks)), "--name", "week")
    check_items(ktlab, "week", marks, FULL_MARKS)


def test_questions_are_flagged(ktlab):
    rank = np.arange(40)
    sound = [rank >= cut for cut in (12, 16, 20, 24, 28)]
    import_matrix(ktlab, np.array([rank >= 1, rank >= 37, rank < 20, *sound], dtype=int).T)
    flags = [item["flags"] for item in ktlab.json("class", "questions", "matrix")]
    assert flags == ["too_easy", "too_hard", "strong_miss", "", "", "", "", ""]


def test_class_views_agree_with_the_answers(ktlab, school):
    cells = ktlab.json("mastery", "school", "--class", "class2")
    members = [row for row in school if row["class"] == "class2"]
    counts = Counter((r["student"], c) for r in members for c in r["concepts"].split(";"))
    assert {(cell["student"], cell["concept"]): cell["answers"] for cell in cells} == counts

    by_concept = defaultdict(list)
    for cell in sorted(cells, key=lambda cell: cell["mastery"]):
        by_concept[cell["concept"]].append(cell["mastery"])
    summary = ktlab.json("class", "summary", "school", "--class", "class2")
    means = {concept: np.mean(values) for concept, values in by_concept.items()}
    assert [row["concept"] for row in summary] == sorted(means, key=means.get)
    assert [row["mastery"] for row in summary] == pytest.approx(sorted(means.values()), abs=1e-4)
    assert "class1" in ktlab.fails("class", "summary", "school", "--class", "nobody")


@pytest.mark.parametrize("model", ["evidence-irt", "dkt", "sakt", "bkt"])
def test_a_runs_what_if_is_what_happens_and_leaves_no_trace(ktlab, school, model):
    ktlab("train", "school", "--model", model, "--run", "r", "--epochs", 1)
    mine = [row for row in school if row["student"] == "s7"]
    moment = "--after", len(mine) - 1, "--question", mine[-1]["question"]
    outcome = "if_right" if mine[-1]["correct"] == "1" else "if_wrong"
    after = {row["concept"]: row["mastery"] for row in ktlab.json("student", "mastery", "r", "s7")}
    rows = ktlab.json("student", "what-if", "r", "s7", *moment)
    assert len(rows) > 2
    for row in rows:
        assert ktlab.json("student", "what-if", "r", "s7", row["concept"], *moment) == [row]
        assert row[outcome] == pytest.approx(after[row["concept"]], abs=0.02)


def test_student_views_agree_with_each_other(ktlab, school):
    rows = {r["concept"]: r for r in ktlab.json("student", "mastery", "school", "s7")}
    for cell in ktlab.json("mastery", "school"):
        if cell["student"] == "s7":
            assert rows[cell["concept"]]["mastery"] == pytest.approx(cell["mastery"], abs=2e-4)
    mine = [r for r in school if r["student"] == "s7"]
    on_c1 = [(n, r) for n, r in enumerate(mine, 1) if "c1" in r["concepts"].split(";")]
    points = ktlab.json("student", "timeline", "school", "s7", "c1")
    assert [(p["position"], p["right"]) for p in points] == [
        (n, int(r["correct"])) for n, r in on_c1
    ]
    position, answer = on_c1[-1]
    moment = "--after", position - 1, "--question", answer["question"]
    (what_if,) = ktlab.json("student", "what-if", "school", "s7", "c1", *moment)
    assert what_if["if_right"] > what_if["if_wrong"]
    happened = what_if["if_right" if answer["correct"] == "1" else "if_wrong"]
    assert happened == pytest.approx(points[-1]["mastery"], abs=0.02)

    early = ktlab.json("student", "mastery", "school", "s7", "--after", 1)
    assert [r["level"] for r in early[1:]] == ["not seen yet"] * 4
    assert early[-1]["mastery"] is None


def test_advice_covers_the_weakest_concepts(ktlab, school):
    concepts_of = {row["question"]: row["concepts"].split(";") for row in school}
    rows = ktlab.json("student", "mastery", "school", "s3")
    advice = ktlab.json("student", "advice", "school", "s3")
    insecure = [row["concept"] for row in rows if (row["mastery"] or 1) < 0.795]
    assert insecure and [item["concept"] for item in advice] == insecure
    assert all(item["concept"] in concepts_of[item["question"]] for item in advice)


def test_explanation_adds_up_and_attention_is_shown(ktlab, school):
    ktlab("train", "school", "--model", "gakt-irt", "--run", "irt", "--epochs", 1, "--set", "dim=8")
    terms = ktlab.json("student", "explain", "irt", "s1", "q2")
    p = terms[0]["p"]
    assert terms[-1]["dimension"] == "bias"
    assert sum(term["effect"] for term in terms) == pytest.approx(np.log(p / (1 - p)), abs=0.01)
    questions = ktlab.json("concepts", "questions", "irt", "c2")
    assert {q["question"] for q in questions} == {
        row["question"] for row in school if "c2" in row["concepts"].split(";")
    }
    assert questions[0]["attention"] > 0


def test_the_map_keeps_clusters_together(ktlab, school):
    for method in "tsne", "pca":
        words = "concepts", "map", "school", "--questions", "--k", 4, "--method", method
        points = ktlab.json(*words)
        assert points == ktlab.json(*words)
        place = np.array([[point["x"], point["y"]] for point in points])
        cluster = np.array([point["cluster"] for point in points])
        apart = np.linalg.norm(place[:, None] - place, axis=2)
        same = cluster[:, None] == cluster
        assert set(cluster) == {1, 2, 3, 4} and 0 <= place.min() and place.max() <= 1
        assert apart[same].mean() < 0.6 * apart[~same].mean()


def test_appended_answers_count_without_retraining(ktlab, school):
    def answers(student, marks):
        return [f"{student},q1,c1,{m},{1800000000 + 60 * i}\n" for i, m in enumerate(marks)]

    rows = answers("stuck", [0] * 12) + answers("slips", [1] * 10 + [0] * 5)
    rows += answers("fine", [1] * 12)
    ktlab.write("more.csv", "student,question,concepts,correct,time\n" + "".join(rows))
    ktlab("import", "more.csv", "--name", "school", "--append")
    done = ktlab.run("class", "alerts", "school", "--as", "csv")
    alerts = {row["student"]: row["alert"] for row in csv.DictReader(io.StringIO(done.stdout))}
    assert (alerts["stuck"], alerts["slips"], alerts.get("fine")) == ("behind", "slipping", None)


def test_one_mistake_is_not_slipping(ktlab):
    for week, questions in (1, 2), (2, 1):
        rows = [f"Test 2026-09-1{week}", "Student ID" + ",Q1,Q2"[: 3 * questions]]
        rows.append("Concepts" + ",ratio" * questions)
        rows += [f"s{s}" + f",{int(s >= week - 1 and s % 2 == 0)}" * questions for s in range(32)]
        path = ktlab.write(f"week{week}.csv", "\n".join(rows))
        ktlab("import", path, "--name", "class", *["--append"] * (week - 1))
    ktlab("train", "class", "--whole-class", "--model", "evidence-irt", "--run", "r")
    assert min(row["change"] for row in ktlab.json("mastery", "r")) < -0.15
    assert ktlab.json("class", "alerts", "r") == []


def test_column_order_within_an_assessment_means_nothing(ktlab):
    weeks = random_marks(1), random_marks(2)
    for name, order in ("plain", range(6)), ("mixed", random.Random(3).sample(range(6), 6)):
        for week, marks in enumerate(weeks):
            path = ktlab.write(f"week{week}.csv", sheet(f"Test 2026-09-1{week}", marks, order))
            ktlab("import", path, "--name", name, *["--append"] * week)
    run = ktlab.json("fit", "plain")[0]["run"]

    def cells(name):
        rows = ktlab.json("mastery", run, "--dataset", name)
        rows.sort(key=lambda row: (row["student"], row["concept"]))
        return np.array([[row["mastery"], row["change"]] for row in rows], dtype=float)

    assert cells("plain") == pytest.approx(cells("mixed"), abs=2e-4)
    first, second = ktlab.json("student", "timeline", run, "s4", "A")
    assert (first["answers"], second["answers"]) == (3, 3)
    change = next(
        r["change"] for r in ktlab.json("student", "mastery", run, "s4") if r["concept"] == "A"
    )
    assert change == pytest.approx(second["mastery"] - first["mastery"], abs=3e-4)


def test_fitting_trains_no_run(ktlab, school):
    assert ktlab.json("runs") == []


def test_a_leaky_run_is_never_shown(ktlab):
    simulate(ktlab, "--students", 30, "--answers", 20)
    ktlab("import", "school.csv", "--name", "school")
    ktlab("train", "school", "--protocol", "paper", "--run", "leaky", "--epochs", 1)
    assert "leaky paper protocol" in ktlab.fails("mastery", "leaky")
    assert "leaky" not in ktlab.run("mastery", "school").stderr


def test_pseudonyms_hide_ids_and_order_but_keep_results(ktlab, school):
    def profiles(*options):
        found = defaultdict(list)
        for row in ktlab.csv("mastery", "school", *options):
            found[row["student"], row["name"]].append(
                (row["concept"], row["answers"], row["right"])
            )
        return found

    plain, hidden = profiles(), profiles("--pseudonyms")
    assert not {word for key in plain for word in key} & {word for key in hidden for word in key}
    assert sorted(plain.values()) == sorted(hidden.values())
    assert list(plain.values()) != list(hidden.values())
    assert hidden == profiles("--pseudonyms")
