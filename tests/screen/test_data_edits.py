"""Making a test, typing its marks, and the Data pane's other edits."""

import random
import re

from cli.datasets import answers, load, query

SHEET = "Quiz 2026-09-07\nStudent ID,Name,Class,Q1,Q2\nFull marks,,,2,2\nKey,,,A,C\n"
SHEET += "1,Ann,5A,A,C\n2,Bob,5A,B,C\n"


def marks(ktlab, test="Quiz", dataset="d"):
    return [list(row.values())[3:] for row in ktlab.json("test", "marks", dataset, test)]


def open_grid(screen):
    return (
        screen.wait("median")
        .press("[", "[")
        .wait("[Tests]", "Quiz")
        .press("Enter")
        .wait("full marks")
    )


def test_a_class_of_marks_needs_only_their_digits(ktlab, data_pane):
    chance = random.Random(1)
    typed = [[chance.randint(0, 5) for _ in range(10)] for _ in range(45)]
    screen = data_pane().wait("No data yet").press("n").wait("New test")
    screen.type("Quiz\t10\t5\tratio").press("Enter").wait("No students yet").press("Enter")
    screen.wait("Add students").paste("\n".join(f"{n} Pupil" for n in range(1, 46))).press("Enter")
    screen.wait("student 1 of 45")
    for number, row in enumerate(typed[:-1], 2):
        screen.type("".join(map(str, row))).wait(f"student {number} of 45")
    screen.type("".join(map(str, typed[-1]))).wait("That was the last mark")
    screen.wait(
        re.compile("45 Pupil" + "".join(f" +{mark}" for mark in [*typed[-1], sum(typed[-1])]))
    )
    screen.process.kill()  # each key was saved
    assert marks(ktlab, dataset="my class") == [[*row, sum(row)] for row in typed]


def test_long_marks_halves_options_blanks_absence_and_undo(ktlab, data_pane, look):
    ktlab("test", "new", "d", "Quiz", "--full-marks", "5,12,2", "--keys", ",,B")
    ktlab("dataset", "add-students", "d", "1 甲, 2 乙, 3 丙")
    screen = data_pane(*look.options, size=look.size).wait(look("What was read")).press("[", "[")
    screen.wait("Quiz").press("Enter").wait(look("full marks"))
    screen.type("7").wait(look("the mark %g is above the maximum of %g; correct one of them", 7, 5))
    screen.type("2.512b").wait(re.compile("甲 +2.5 +12 +B +16.5"))
    screen.type("-1\rc").wait(re.compile("乙 +- +1 +C +1"))
    screen.type("4u").type("x").wait(re.compile("丙.*" + look("absent")))
    assert marks(ktlab) == [[2.5, 12, 2, 16.5], [0, 1, 0, 1], [None] * 4]


def test_a_key_is_fixed_and_an_older_change_is_undone_after_asking(ktlab, data_pane):
    load(ktlab, SHEET)
    screen = data_pane().wait("median").press("]", "]").wait("[Questions]", "Quiz / Q1")
    screen.press("K", "^U").type("B").press("Enter").wait("Marks that changed: 2")
    assert marks(ktlab) == [[0, 2, 2], [2, 2, 4]]
    screen.quit()
    data_pane().wait("median").press("u").wait("Undo the latest").press("y").wait("Undone")
    assert marks(ktlab) == [[2, 2, 4], [0, 2, 2]]


def test_undo_refuses_once_someone_else_has_changed_the_dataset(ktlab, data_pane):
    load(ktlab, SHEET)
    screen = open_grid(data_pane()).type("1").wait(re.compile("Ann +. +C +3"))
    ktlab("dataset", "correct", "d", 1, "Quiz / Q1", 0)
    screen.press("u").wait("has been changed since")
    assert marks(ktlab)[0] == [0, 2, 2]


def test_tests_are_renamed_redated_and_removed(ktlab, data_pane):
    load(ktlab, SHEET)
    screen = data_pane().wait("median").press("[", "[").wait(re.compile("Quiz +2026-09-07 +2 +4"))
    screen.press("r", "^U").type("Exam").press("Enter").wait(re.compile("Exam +2026-09-07"))
    screen.press("d", "^U").type("2026-09-09").press("Enter").wait(re.compile("Exam +2026-09-09"))
    assert answers(ktlab, "question, date(time, 'unixepoch')")[0] == ("Exam / Q1", "2026-09-09")
    screen.press("Delete").wait("Remove the test").press("y").wait("None yet")
    screen.press("u").wait(re.compile("Exam +2026-09-09 +2 +4"))


def test_students_are_moved_and_merged(ktlab, data_pane):
    load(ktlab, SHEET)
    load(ktlab, "student,question,correct\nanne,extra,1\n", "--append")
    screen = data_pane().wait("median").press("[").wait("[Students]", "anne")
    screen.press("m").wait("From").type("5B\t2026-09-08").press("Enter").wait(
        re.compile("Ann +1 +5B")
    )
    screen.press("End", "M").wait("Merge anne into").press("Enter").wait(
        re.compile("Ann +1 +5B +3")
    )
    assert query(ktlab, "SELECT id FROM students") == [("1",), ("2",)]


def test_hidden_names_are_not_listed_in_the_order_of_the_register(ktlab, data_pane):
    load(ktlab, "student,question,correct\n" + "".join(f"s{n},q{n:02},1\n" for n in range(15)))
    screen = data_pane().wait("median").press("H", "]").wait("Responses: 15")
    shown = re.findall(r"q\d\d", screen.text)
    assert len(shown) == 15 and shown != sorted(shown)
