"""The Student pane."""

import math
import re

import pytest
from screen import school


def test_finding_a_student_and_stepping_in_time(workbench, fitted, look):
    def at(position):
        return "王小雨, 5A" + look(": answer %d of %d", position, 24)

    today = "王小雨, 5A" + look(": %d answers", 24)
    screen = workbench(*look.options, size=look.size).press("4").wait(look("Wrong lately"))
    screen.type("小雨").press("Enter").wait(today, look("not seen yet"), look("Practise next"))
    own = [row for row in school.answers() if row[0] == "s1"]
    for position in (24, 23):
        *_, question, concept, correct = own[position - 1]
        outcome = look("Question %s", question) + look(": right" if correct else ": wrong")
        screen.press("[").wait(at(position), outcome, look("Over time: %s", concept))
    screen.press("{").wait(at(20)).press("Left").wait(at(19)).press("=").wait(today)
    screen.press(".").wait("Ada Stuck, 5B" + look(": %d answers", 32)).quit()


def test_the_timeline_marks_each_answer_and_a_right_one_would_help(workbench, fitted):
    screen = workbench().press("4").wait("Over time").press("/", "Down", "Enter")
    screen.wait("Ada Stuck, 5B: 32", "Over time: Fractions", "Practise next", "q quit")
    top, bottom = screen.find("Over time")[1], screen.find("o right")[1]
    chart = "".join(line[:40] for line in screen.lines[top + 1 : bottom])
    assert (chart.count("x"), chart.count("o")) == (8, 0)
    right, wrong = re.search(r"if right (\d+)%, if wrong (\d+)%", screen.text).groups()
    assert int(right) > int(wrong)


def test_the_irt_bars_add_up_to_the_verbs_prediction(ktlab, workbench, fitted):
    screen = workbench().press("4").wait("If asked").press("[").wait("Question q32: ")
    terms = ktlab.json("student", "explain", "school", "s1")
    screen.wait(f"Expected {100 * terms[0]['p']:.0f}%", "theta-beta", "q quit")
    effects = [float(x) for x in re.findall(r"\d +([-+]\d+\.\d\d) ?[│┃]$", screen.text, re.M)]
    assert effects == pytest.approx([term["effect"] for term in terms], abs=0.0051)
    assert abs(1 / (1 + math.exp(-sum(effects))) - terms[0]["p"]) < 0.01


def test_a_report_on_one_student(ktlab, workbench, fitted):
    screen = workbench().press("4").wait("Over time")
    screen.press("p").type("full").press("Enter", "Enter").wait("Saved").quit()
    page = (ktlab.folder / "王小雨-report.html").read_text()
    assert "王小雨" in page and "Ada" not in page


def test_a_runs_forecast_shows_only_when_asked_for(ktlab, workbench, fitted):
    ktlab("train", "school", "--model", "dkt", "--run", "plain", "--epochs", 1)
    screen = workbench().press("4").wait("theta-beta").press("R").type("plain").press("Enter")
    screen.wait("a run's forecast", "If asked").wait_gone("theta-beta").quit()
