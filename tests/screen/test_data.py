"""The Data pane."""

import re
import time

from cli.datasets import answers, concepts, load

SHEET = "测验 2026-09-07\n学号,姓名,1,2\n知识点,,小数,行程\n满分,,2,5\n01,甲,2,1\n02,乙,0,3\n"


def choose(screen, file, look=str):
    screen.press("i").wait(look("File:")).type(file).press("Enter")
    return screen.wait(look("How it is understood"))


def test_preview_then_import(ktlab, data_pane, look):
    ktlab.write("week.csv", SHEET)
    screen = data_pane(*look.options, size=look.size).wait(look("No data yet"))
    choose(screen, "week.csv", look).wait(look("The marks as read"), re.compile("01 +甲 +3 +2 +1"))
    screen.wait(look("%d students, %d questions, %d concepts", 2, 2, 2))
    assert ktlab.json("datasets") == []
    screen.press("Enter").wait(look("Imported %lld responses into '%s'.").split("%")[0].strip())
    screen.wait_gone(look("What was read")).press("1")
    screen.wait(look("What was read"), look("Concepts"), "行程", "50%")
    assert len(answers(ktlab, name="week")) == 4
    screen.quit()


def test_choosing_an_encoding_updates_the_preview(ktlab, data_pane):
    ktlab.write("week.csv", SHEET.encode("gb18030"))
    screen = choose(data_pane(), "week.csv").wait("is not")
    screen.press("Right").wait("GB18030", "甲").press("Enter").wait("Imported 4 responses")


def test_mapping_a_column(ktlab, data_pane):
    ktlab.write("log.csv", "who,question,correct\nann,q1,1\n")
    screen = choose(data_pane(), "log.csv").wait("no column is", 'field "Student')
    assert "--map" not in screen.text
    screen.press("Right", "Right").wait("1 students", "ann")
    screen.press("Enter").wait("Imported 1 responses")
    assert answers(ktlab, name="log") == [("ann", "q1", 1)]


def test_a_failed_import_returns_to_its_settings(ktlab, data_pane):
    load(ktlab, SHEET, name="week")
    ktlab.write("week.csv", SHEET)
    screen = choose(data_pane(), "week.csv").press("Right").wait("a new dataset")
    screen.press("Enter").wait("there is already a dataset", "How it is understood")


def test_a_corrected_sheet_goes_into_the_current_dataset_after_asking(ktlab, data_pane):
    load(ktlab, SHEET)
    ktlab.write("week.csv", SHEET.replace("2,1", "2,5"))
    choose(data_pane(), "week.csv").press("Enter").wait("Are you sure?").press("y").wait("Imported")
    assert answers(ktlab, "points") == [(2,), (5,), (0,), (3,)]


def test_hidden_names_stay_out_of_the_preview(ktlab, data_pane):
    load(ktlab, SHEET)
    ktlab.write("week.csv", SHEET.replace("02,乙", "01,乙"))
    screen = choose(data_pane().wait("median").press("H"), "week.csv").wait("the names '***'")
    assert not re.search("[甲乙]", screen.text)


def test_finding_correcting_and_undoing(ktlab, data_pane):
    load(ktlab, SHEET)
    screen = data_pane().wait("median").press("Enter").wait("Responses: 4")
    screen.press("/").type("乙 行程").press("Enter").wait("Responses: 1", "3/5")
    screen.press("Enter", "^U").type("9").press("Enter").wait("above the maximum")
    screen.press("^U").type("2").press("Enter").wait("2/5", "wrong")
    screen.press("Enter", "^U").type("缺考").press("Enter").wait("Responses: 0")
    screen.press("u").wait("2/5").press("u").wait("3/5")
    assert answers(ktlab, "correct, points")[3] == (1, 3)


def test_giving_a_question_its_concepts(ktlab, data_pane):
    load(ktlab, SHEET)
    screen = data_pane().wait("median").press("]", "]").wait("[Questions]", "小数")
    screen.press("Enter").wait("with ; between").type(";分数").press("Enter")
    screen.wait("Press u to take it back", "小数;分数")
    assert concepts(ktlab)["测验 / 1"] == ["小数", "分数"]
    screen.press("u").wait("Undone", re.compile("小数 +2"))
    assert concepts(ktlab)["测验 / 1"] == ["小数"]


def test_export_remove_student_and_delete(ktlab, data_pane):
    load(ktlab, SHEET)
    screen = data_pane().wait("median").press("e", "Enter").wait("d.xlsx").press("^U")
    screen.type("d.csv").press("Enter")
    screen.wait("Saved")
    assert (ktlab.folder / "d.csv").read_text() == ktlab("dataset", "export", "d")
    screen.press("]").wait("Responses: 4").act("remove student").wait("Remove '01 甲'")
    screen.press("y").wait("Responses: 2")
    screen.press("Esc", "Delete").wait("Delete 'd'").press("y").wait("No data yet")


def test_hidden_names_and_read_only(ktlab, data_pane):
    load(ktlab, SHEET)
    screen = data_pane("--read-only").wait("median").press("]").wait("甲")
    screen.press("H").wait_gone("甲").press("i").wait("read-only")
    assert "File:" not in screen.text


def test_an_error_points_to_its_field(ktlab, data_pane):
    ktlab.write("marks.csv", "Name,Q1,Q2,Total\nA,3,1,4\n")
    screen = data_pane().press("i").type("marks.csv").press("Enter")
    screen.wait("the field", "▸ Default marks").type("5").press("Enter")
    screen.wait("Imported 2 responses").quit()


def test_an_arrow_key_may_arrive_slowly(ktlab, data_pane):
    load(ktlab, SHEET)
    ktlab.write("week.csv", SHEET)
    screen = choose(data_pane(), "week.csv").wait("The marks as read").send("\x1b")
    time.sleep(0.03)
    screen.send("[C").wait("a new dataset")
