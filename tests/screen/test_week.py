"""A teacher's week, from typing one test to the results of the next."""

import re

import openpyxl


def test_round_the_loop(ktlab, workbench):
    screen = workbench().wait("No data yet").press("n").wait("New test")
    screen.type("First\t4\t5\tDividing decimals").press("Enter").wait("No students yet")
    screen.press("Enter").wait("Add students").paste("1 Ann\n2 Bo\n3 Cy").press("Enter")
    for number, marks in enumerate(["5543", "1020", "3333"], 1):
        screen.wait(f"student {number} of 3").type(marks)
    screen.wait("That was the last mark").press("Esc").wait_gone("full marks")

    screen.press("3").wait("First", "out of 20")
    screen.wait(re.compile(r"3 +10\.7"), re.compile("Ann.* 17 +85%"))

    screen.press("p").wait("Practice sheets").press("Down", "Down", "Enter")
    screen.wait("How many questions").press("Enter").wait("practice.html").press("Enter")
    screen.wait("Saved")
    practice = (ktlab.folder / "my class-practice.html").read_text()
    assert practice.count("<div class=question>") == 3 * 6 and "model-written" in practice

    screen.press("p").wait("The next quiz").press("Down", "Down", "Down", "Enter")
    screen.wait("least sure").press("^U").type("3").press("Enter").wait("quiz.html").press("Enter")
    screen.wait("The mark sheet is").press("Esc").wait_gone("The mark sheet is")
    book = openpyxl.load_workbook(ktlab.folder / "my class-quiz.xlsx")
    _, _, _, full, key, _, ann, bo, cy = ([*row][3:] for row in book.active.rows)
    for place in range(3):
        right = key[place].value
        ann[place].value = bo[place].value = right or full[place].value
        cy[place].value = "AB"[right == "A"] if right else 0
    book.save(ktlab.folder / "marked.xlsx")

    screen.press("1", "i").wait("File:").type("marked.xlsx").press("Enter")
    screen.wait("How it is understood", "3 students").press("Enter")
    total = sum(cell.value for cell in full)
    screen.wait("Quiz 2", f"out of {total:g}", re.compile(rf"3 +{2 * total / 3:.1f}"))
    screen.wait(re.compile(r"Bo.* 100% +\+85")).quit()
