"""Importing again, editing, undoing and forgetting: the cases that the random games omit."""

import random

import pytest
from cli.datasets import answers, concepts, counts, load, query, refusal

ANN, BOB, CY = "1,Ann,5A,5,0,5", "2,Bob,5A,0,0,5", "3,Cy,5A,5,5,4"
KEYED = "Quiz 2026-09-07\nStudent ID,Q1,Q2\nFull marks,2,2\nKey,A,C\n1,A,C\n2,B,C\n3,B,D\n"
LOG = "student,question,concepts,correct\n"


def sheet(title, *rows):
    head = "Student ID,Name,Class,Q1,Q2,Q3\nConcepts,,,ratio,ratio,area\nFull marks,,,5,5,5\n"
    return f"{title}\n{head}" + "".join(f"{row}\n" for row in rows)


WEEK1 = sheet("Week 1 2026-09-07", ANN, BOB, CY)


def points(ktlab):
    return [each for (each,) in answers(ktlab, "points")]


def listed_tests(ktlab):
    return query(ktlab, "SELECT name, date(time, 'unixepoch') FROM assessments ORDER BY number")


def everything(ktlab):
    return [ktlab("dataset", "export", "d", "--format", kind) for kind in ("native", "questions")]


def test_what_will_change_is_shown_first(ktlab):
    load(ktlab, WEEK1)
    partial = sheet("Week 1 2026-09-07", "1,Ann,5A,,3,")
    assert "1 Ann, Week 1 / Q2: 0/5 becomes 3/5" in refusal(ktlab, partial, "--append")
    preview = ktlab.run("import", "f.csv", "--name", "d", "--append", "--preview")
    assert "0/5 becomes 3/5" in preview.stderr and points(ktlab)[1] == 0
    load(ktlab, partial, "--append", "--yes")
    assert points(ktlab) == [5, 3, 5, 0, 0, 5, 5, 5, 4]


@pytest.mark.parametrize(
    "title, becomes",
    [
        ("Week 1 2026-09-08", ("Week 1", "2026-09-08")),
        ("Ratio 2026-09-07", ("Ratio", "2026-09-07")),
    ],
)
def test_the_same_marks_under_a_corrected_date_or_title_are_one_test(ktlab, title, becomes):
    load(ktlab, WEEK1)
    ktlab("dataset", "correct", "d", 2, "Week 1 / Q1", 1)
    assert "These are the marks of 'Week 1'" in refusal(
        ktlab, sheet(title, ANN, BOB, CY), "--append"
    )
    load(ktlab, sheet(title, ANN, BOB, CY), "--append", "--yes")
    assert counts(load(ktlab, WEEK1, "--append"), "added responses") == (0, 9)
    assert listed_tests(ktlab) == [becomes] and points(ktlab)[3] == 1
    assert set(answers(ktlab, "assessment, date(time, 'unixepoch')")) == {becomes}


def test_other_marks_or_another_title_and_date_are_another_test(ktlab):
    load(ktlab, WEEK1)
    load(ktlab, sheet("Week 1 2026-09-08", ANN, BOB, "3,Cy,5A,1,1,1"), "--append")
    load(ktlab, sheet("Week 2 2026-09-14", ANN, BOB, CY), "--append")
    load(ktlab, WEEK1, "--append", "--assessment", "Resit")
    assert len(listed_tests(ktlab)) == 4 and len(points(ktlab)) == 36


def test_a_date_for_an_undated_test_is_taken(ktlab):
    load(ktlab, sheet("Week 1", ANN, BOB, CY))
    assert counts(load(ktlab, WEEK1, "--append"), "added responses") == (0, 9)
    assert set(answers(ktlab, "date(time, 'unixepoch')")) == {("2026-09-07",)}


def test_a_sheet_and_its_correction_in_one_import(ktlab):
    ktlab.write("a.csv", WEEK1)
    ktlab.write("b.csv", sheet("Week 1 2026-09-07", "2,Bob,5A,2,0,5"))
    ktlab("import", "a.csv", "b.csv", "--name", "d", "--yes")
    ktlab("import", "a.csv", "b.csv", "--name", "d", "--append")
    assert points(ktlab) == [5, 0, 5, 2, 0, 5, 5, 5, 4]


def test_a_sheet_joins_its_own_native_export(ktlab):
    load(ktlab, sheet("Week 1", ANN, BOB), name="first")
    load(ktlab, ktlab("dataset", "export", "first"))
    assert counts(load(ktlab, sheet("Week 1", ANN, BOB), "--append"), "added responses") == (0, 6)


def test_new_wording_and_concepts_are_taken_but_not_over_an_edit(ktlab):
    text = "Quiz 2026-09-07\nStudent ID,Q1,Q2\nText,{},{}\nConcepts,{},{}\n1,1,0\n2,0,1\n"
    load(ktlab, text.format("Add", "Halve", "a", "b"))
    ktlab("dataset", "wording", "d", "Quiz / Q1", "Add up")
    ktlab("dataset", "concepts", "d", "Quiz / Q1", "mine")
    load(ktlab, text.format("Add", "Double", "a", "c"), "--append")
    assert query(ktlab, "SELECT text FROM questions") == [("Add up",), ("Double",)]
    assert concepts(ktlab) == {"Quiz / Q1": ["mine"], "Quiz / Q2": ["c"]}
    load(ktlab, text.format("Sum", "Double", "z", "c"), "--append")
    assert query(ktlab, "SELECT text FROM questions")[0] == ("Sum",)
    assert concepts(ktlab)["Quiz / Q1"] == ["z"]


def test_a_fixed_key_spares_credit_given_by_hand_and_marks_later_sheets(ktlab):
    load(ktlab, KEYED)
    ktlab("dataset", "correct", "d", 3, "Quiz / Q2", 2)
    assert "Marks that changed: 3" in ktlab.run("dataset", "key", "d", "Quiz / Q1", "B").stderr
    ktlab("dataset", "key", "d", "Quiz / Q2", "A")
    load(ktlab, KEYED + "4,B,A\n", "--append")
    assert points(ktlab) == [0, 0, 2, 0, 2, 2, 2, 2]


def test_a_key_corrected_in_a_partial_sheet_marks_the_whole_class(ktlab):
    load(ktlab, KEYED)
    partial = KEYED.replace("Key,A", "Key,B").replace("2,B,C\n3,B,D\n", "")
    assert "3, Quiz / Q1: B, 0/2 becomes B, 2/2" in refusal(ktlab, partial, "--append")
    load(ktlab, partial, "--append", "--yes")
    assert points(ktlab) == [0, 2, 2, 2, 2, 0]


def test_full_marks_keep_the_points_and_judge_them_again(ktlab):
    load(ktlab, WEEK1)
    assert "has a mark of 5" in ktlab.fails("dataset", "full-marks", "d", "Week 1 / Q3", 4)
    ktlab("dataset", "full-marks", "d", "Week 1 / Q3", 8)
    assert answers(ktlab, "points, maximum, correct")[2::3] == [(5, 8, 1), (5, 8, 1), (4, 8, 0)]


def test_there_is_one_pass_mark(ktlab):
    load(ktlab, sheet("Week 1 2026-09-07", "1,Ann,5A,2,2,4"), "--pass", 40)
    load(ktlab, sheet("Week 2 2026-09-14", "1,Ann,5A,2,4,2"), "--append", "--pass", 80)
    assert answers(ktlab, "correct") == [(0,), (0,), (1,), (0,), (1,), (0,)]
    ktlab("dataset", "undo", "d", "--yes")
    assert answers(ktlab, "correct") == [(1,)] * 3


def untimed(seed):
    chance = random.Random(seed)
    return [f"s{s},q{q},a,{int(chance.random() < 0.7)}\n" for s in range(30) for q in range(4)]


def flipped(row):
    return f"{row[:-2]}{1 - int(row[-2])}\n"


def test_a_log_without_times_is_a_copy_or_new_attempts(ktlab):
    first, second = untimed(1), untimed(2)
    load(ktlab, LOG + "".join(first))
    assert load(ktlab, LOG + "".join(second), "--append")["added"] == 120
    second[5] = flipped(second[5])
    assert counts(load(ktlab, LOG + "".join(second), "--append", "--yes"), "added replaced") == (
        0,
        1,
    )
    ktlab("dataset", "correct", "d", "s0", "q0", flipped(first[0])[-2], "--attempt", 1)
    everything_so_far = LOG + "".join([*first, *second, "s0,q0,a,1\n"])
    assert counts(load(ktlab, everything_so_far, "--append"), "added replaced") == (1, 0)
    assert [mark for (mark,) in answers(ktlab, "correct")] == [
        int(row[-2]) for row in [flipped(first[0]), *first[1:], *second, "1\n"]
    ]
    assert load(ktlab, LOG + "".join(first), "--append", "--new-attempts")["added"] == 120


def test_an_undated_test_follows_all_that_came_before(ktlab):
    load(ktlab, sheet("Week 3 2026-09-21", ANN))
    load(ktlab, sheet("Week 2 2026-09-14", "1,Ann,5A,1,2,3"), "--append")
    load(ktlab, sheet("Week 4", "1,Ann,5A,0,0,1"), "--append")
    (row,) = ktlab.csv("dataset", "export", "d", "--format", "pykt")
    assert row["questions"].split(",")[:9] == list("345012678")


@pytest.mark.parametrize(
    "words",
    [
        "dataset correct|1|Week 1 / Q2|absent",
        "dataset key|Week 1 / Q1|B",
        "dataset rename-concept|area|ratio",
        "dataset strand|area|shape",
        "dataset move|1|5B|--from|2026-09-10",
        "dataset add-students|9 Dee",
        "dataset merge-students|4|1",
        "test new|Week 3|--count|2",
        "test rename|Week 1|Ratio",
        "test redate|Week 1|2026-09-30",
        "test remove|Week 1",
    ],
)
def test_an_edit_is_undone(ktlab, words):
    load(ktlab, WEEK1)
    load(ktlab, sheet("Week 2 2026-09-14", "4,Anne,5A,1,2,3"), "--append")
    before = everything(ktlab)
    verb, *operands = words.split("|")
    ktlab(*verb.split(), "d", *operands)
    assert everything(ktlab) != before and len(ktlab.json("dataset", "history", "d")) == 3
    ktlab("dataset", "undo", "d", "--yes")
    assert everything(ktlab) == before
    ktlab("check")


def test_undoing_the_first_import_deletes_the_dataset_after_asking(ktlab):
    load(ktlab, WEEK1)
    assert "and so delete it" in ktlab.fails("dataset", "undo", "d")
    ktlab("dataset", "undo", "d", "--yes")
    assert ktlab.json("datasets") == [] and b"Ann" not in ktlab.db.read_bytes()


def test_a_later_sheet_moves_a_student_and_an_older_one_does_not(ktlab):
    load(ktlab, WEEK1)
    load(ktlab, sheet("Week 2 2026-09-14", "1,Ann,5B,1,1,1", "2,Bob,5A,1,1,2"), "--append")
    ktlab("dataset", "move", "d", 2, "5C", "--from", "2026-09-10")
    load(ktlab, WEEK1, "--append")
    load(ktlab, sheet("Week 3 2026-09-21", "2,Bob,5A,3,1,2"), "--append")
    assert query(ktlab, "SELECT class FROM students") == [("5B",), ("5C",), ("5A",)]
    moves = "SELECT student, date(time, 'unixepoch'), class_before FROM class_moves"
    assert query(ktlab, moves) == [(0, "2026-09-14", "5A"), (1, "2026-09-10", "5A")]


def test_an_id_that_two_classes_share_must_be_told_apart(ktlab):
    both = sheet("Quiz 2026-09-07", ANN, "1,Bob,5B,0,0,4")
    load(ktlab, both)
    assert "'1 (5A)' (Ann, 5A), '1 (5B)' (Bob, 5B)" in ktlab.fails(
        "dataset", "forget", "d", 1, "--yes"
    )
    ktlab("dataset", "forget", "d", "1 (5A)", "--yes")
    load(ktlab, both, "--append")
    load(ktlab, sheet("Next 2026-09-14", "1,Bob,5B,1,2,3"), "--append")
    assert answers(ktlab, "student, name") == [("1 (5B)", "Bob")] * 6


def test_a_forgotten_name_leaves_titles_files_runs_and_history(ktlab):
    rows = ["1,Xanthe Plover,5A,5,0,5", BOB]
    make_up = sheet(
        "Make-up for XANTHE PLOVER 2026-09-09", "1,Xanthe Plover,5A,5,4,5", "2,Bob,5A,1,1,1"
    )
    load(ktlab, sheet("Week 1 2026-09-07", *rows))
    load(ktlab, make_up, "--append", file="xanthe_plover.csv")
    ktlab("dataset", "correct", "d", 1, "Week 1 / Q2", 3)
    ktlab("train", "d", "--model", "irt", "--whole-class", "--epochs", 1, "--threads", 1)
    for words in ["dataset export d", "dataset export d --format questions", "dataset responses d"]:
        assert "xanthe" not in ktlab(*words.split(), "--pseudonyms").lower()
    ktlab("dataset", "forget", "d", 1, "--yes")
    load(ktlab, make_up.replace("1,1,1", "1,1,2"), "--append", "--yes", file="xanthe_plover.csv")
    assert b"xanthe" not in b"".join(f.read_bytes() for f in ktlab.folder.glob("*.db*")).lower()
    assert points(ktlab) == [0, 0, 5, 1, 1, 2]
    assert [row["kind"] for row in ktlab.json("dataset", "history", "d")] == ["import"] * 2 + [
        "create"
    ]
    ktlab("dataset", "readmit", "d", 1)
    assert load(ktlab, sheet("Week 1 2026-09-07", *rows), "--append")["added"] == 3


def test_a_test_is_made_and_marked_without_a_file(ktlab):
    lists = ["--full-marks", "2, 5", "--keys", "B,", "--concepts", "ratio;area, time"]
    ktlab("test", "new", "d", "Quiz", "--date", "2026-09-07", *lists)
    ktlab("dataset", "add-students", "d", "2 Bob Best, 1 Ann", "--class", "5A")
    for student, question, mark in [(1, 1, "b"), (1, 2, 3.5), (2, 1, "C"), (2, 2, "blank")]:
        ktlab("dataset", "correct", "d", student, f"Quiz / Q{question}", mark)
    assert "above the maximum" in ktlab.fails("dataset", "correct", "d", 1, "Quiz / Q2", 6)
    ktlab("dataset", "key", "d", "Quiz / Q1", "C")
    assert [list(row.values()) for row in ktlab.json("test", "marks", "d", "Quiz")] == [
        ["1", "Ann", "5A", 0, 3.5, 3.5],
        ["2", "Bob Best", "5A", 2, 0, 2],
    ]
    assert concepts(ktlab) == {"Quiz / Q1": ["ratio", "area"], "Quiz / Q2": ["time"]}
    assert "2 entries for 3" in ktlab.fails("test", "new", "d", "T", "--count", 3, *lists, status=2)
