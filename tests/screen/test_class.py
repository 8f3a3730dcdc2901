"""The Class pane, against the story of school.py and the verbs' figures."""

import re
import statistics

import openpyxl
from screen import school


def numbers_after(screen, name):
    line = next(line for line in screen.lines if name in line)
    line = re.sub(r"\d+-\d+|5[AB]", "", line.split(name)[1])
    return [int(number) for number in re.findall(r"\d+", line)][1:]  # after the count of answers


def test_a_log_without_tests_opens_on_the_heat_map(workbench, fitted, look):
    screen = workbench(*look.options, size=look.size).press("3")
    screen.wait(look("average"), "Ada Stuck", *school.CHANCES)
    assert screen.find("Fractions")[0] < screen.find("Addition")[0]
    screen.press("Tab").wait(look("There are no tests here"))
    screen.press("Tab").wait(look("discrimination"), "q1")
    screen.press("Tab").wait(look("The most urgent first"))
    screen.press("Tab").wait(look("Groups who need the same thing"))
    screen.press("Tab").wait(
        look("Weakest concepts"), look("%s: %% of the marks", "Fractions")
    ).quit()


def test_the_heat_map_shows_the_mastery_of_the_verb(ktlab, workbench, fitted):
    rows = ktlab.csv("mastery", "school")
    mastery = {row["concept"]: float(row["mastery"]) for row in rows if row["student"] == "s2"}
    screen = workbench().press("3").wait("Ada Stuck", "q quit")
    columns = sorted(mastery, key=lambda concept: screen.find(concept)[0])
    expected = [statistics.mean(mastery.values()), *(mastery[concept] for concept in columns)]
    shown = numbers_after(screen, "Ada Stuck")
    assert all(abs(a - 100 * b) < 0.51 for a, b in zip(shown, expected, strict=True))


def test_a_cell_explains_itself_and_opens_its_student(workbench, fitted):
    screen = workbench().press("3").wait("average").type("王").press("Down").wait("/王", "1 of 1")
    screen.click((screen.find(school.UNTAUGHT)[0], screen.find("王小雨")[1])).wait("not seen yet")
    screen.press("Enter").wait("王小雨, 5A: 24 answers", "Over time: Median")
    screen.press("Esc").wait("Heat map").quit()


def test_sorting_by_a_concept(workbench, fitted):
    screen = workbench(size=(100, 35)).press("3").wait("average")
    for mark, descending in [("▲", False), ("▼", True)]:
        screen.click("Fractions").wait(mark + "Fractions").press("?").wait("Help")
        screen.press("Esc").wait("average", "q quit")
        names = [name for name in school.NAMES if name + " " in screen.text]
        names.sort(key=lambda name: screen.find(name + " ")[1])
        column = [numbers_after(screen, name + " ")[1] for name in names]
        assert len(column) > 20 and column == sorted(column, reverse=descending)


def test_one_class_and_hidden_names(workbench, fitted):
    screen = workbench().press("3").wait("of 30").press("c").type("5B").press("Enter")
    screen.wait("of 15", "Ada Stuck").press("H").wait("Names are hidden")
    for keys, sign in [("", "average"), ("\t\t\t\t", "needs"), ("4", "Over time")]:
        screen.type(keys).wait(sign, "Student ")
        assert not re.search("Ada|Pupil|王", screen.text)


def test_a_group_offers_its_students(workbench, fitted):
    screen = workbench().press("3").wait("average").press("BackTab", "BackTab").wait("needs")
    screen.press("/").type("Ada").press("Enter").type("Ada").press("Enter")
    screen.wait("Ada Stuck, 5B: 32 answers", "Over time: Fractions").quit()


def test_the_lesson_of_a_log_has_every_question(workbench, fitted):
    marks = [row[5] for row in school.answers() if row[3] == "q1"]
    screen = workbench().press("3").wait("average").press("Tab", "Tab").wait("1/32")
    screen.press("/").type("q1").wait(
        re.compile(rf"q1 +Fractions +1 +\S+ +{statistics.mean(marks):.2f}")
    )
    screen.press("Enter", "Enter").wait("Cronbach").press("Esc").wait_gone("Cronbach")
    screen.press("Esc").wait("/32")
    screen.press("f").wait("Flagged", re.compile(rf"{school.ALWAYS_RIGHT} .*too easy")).quit()


def test_exports(ktlab, workbench, fitted):
    screen = workbench().press("3").wait("average")
    screen.press("e", "Enter").wait("Saved").press("e", "Enter").wait("Replace it?")
    screen.press("Enter", "^U").type("secret.csv").press("Tab", "Space", "Enter")
    screen.wait("Saved", "secret.csv").press("w", "^U").type("map.svg").press("Enter")
    screen.wait("cannot be saved as").press("^U").type("map.xlsx").press("Enter")
    screen.wait("Saved", "map.xlsx")
    screen.press("p").type("full").press("Enter", "Enter").wait("Saved", "report.html").quit()
    header, *rows = openpyxl.load_workbook(ktlab.folder / "school-mastery.xlsx").active.values
    printed = ktlab.json("mastery", "school")
    assert [row[header.index("mastery")] for row in rows] == [row["mastery"] for row in printed]
    secret = (ktlab.folder / "secret.csv").read_text()
    assert secret.count("\n") == len(rows) + 1 and "Ada" not in secret
    assert "Ada Stuck" in (ktlab.folder / "school-report.html").read_text()
    sheet = openpyxl.load_workbook(ktlab.folder / "map.xlsx").active
    assert any("王小雨" in row for row in sheet.values)


def test_reviewed_labels_reach_the_open_pane(ktlab, workbench):
    wording = "A car goes 60 km an hour. How far does it go in 3 hours?"
    ktlab.write("quiz.csv", f"Name,Q1\nText,{wording}\nAnn,1\nBo,0\n")
    ktlab("import", "quiz.csv", "--name", "quiz")
    ktlab("fit", "quiz")
    screen = workbench().press("3").wait("excellent").press("BackTab").wait("average")
    assert "Ages" not in screen.text
    question = ktlab.json("review", "queue", "quiz")[0]["id"]
    ktlab("review", "correct", "quiz", question, "--categories", "年龄问题")
    ktlab("fit", "quiz")
    screen.wait("average", "Ages").quit()


def test_a_test_without_marks_says_what_to_do(ktlab, workbench):
    ktlab("test", "new", "class", "Week 1", "--count", 2)
    screen = workbench().press("3").wait("Results", "No marks yet").press("]", "Tab", "Enter")
    screen.press("4").wait_gone("Results").wait("No marks yet").press("Left", "]").quit()
