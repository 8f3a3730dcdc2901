"""The Student pane."""

import math
import re

from screen import school


def test_finding_a_student_and_stepping_in_time(workbench, fitted, look):
    screen = workbench(*look.options, size=look.size).press("4").wait(look("P(correct)"))
    screen.type("小雨").press("Enter").wait(look("%s, %d answers", "王小雨", 24))
    screen.wait(look("not seen yet"), look("Practise next"), look("if asked next"))
    own = [row for row in school.answers() if row[0] == "s1"]
    for position in (24, 23):
        *_, question, concept, correct = own[position - 1]
        screen.press("[").wait(
            look("%s, at answer %d of %d", "王小雨", position, 24),
            look("Question %s", question),
            look("Over time: %s", concept),
            look("answered right" if correct else "answered wrong"),
        )
    screen.press("{").wait(look("%s, at answer %d of %d", "王小雨", 20, 24))
    screen.press("=").wait(look("%s, %d answers", "王小雨", 24))
    screen.press(".").wait(look("%s, %d answers", "Ada Stuck", 32)).quit()


def test_the_timeline_marks_each_answer_and_a_right_one_would_help(workbench, fitted):
    screen = workbench().press("4").wait("Over time").press("/", "Down", "Enter")
    screen.wait("Ada Stuck, 32", "Over time: Fractions", "Practise next", "q quit")
    top, bottom = screen.find("Over time")[1], screen.find("o right")[1]
    chart = "".join(line[:40] for line in screen.lines[top + 1 : bottom])
    assert (chart.count("x"), chart.count("o")) == (8, 0)
    right, wrong = re.search(r"if right (\d+)%, if wrong (\d+)%", screen.text).groups()
    assert int(right) > int(wrong)


def test_the_irt_bars_add_up_to_the_prediction(ktlab, workbench):
    school.load(ktlab)
    ktlab("train", "school", "--model", "gakt-irt", "--epochs", 2)
    screen = workbench().press("4").wait("P(correct)").press("g").type("q7").press("Enter")
    screen.wait("Question q7", "theta-beta", "more dimensions", "bias", "q quit")
    effects = [float(x) for x in re.findall(r"([-+]\d+\.\d{3}) ?[│┃]$", screen.text, re.M)]
    shown = float(re.search(r"P\(correct\) ([\d.]+)", screen.text)[1])
    assert len(effects) >= 5 and abs(1 / (1 + math.exp(-sum(effects))) - shown) < 0.02
    screen.press("d").wait(re.compile(r"▸ +1 "), re.compile(r"│ +2 ")).quit()


def test_a_report_on_one_student(ktlab, workbench, fitted):
    workbench().press("4").wait("Over time").press("p", "Enter").wait("Saved").quit()
    page = (ktlab.folder / "王小雨-report.html").read_text()
    assert "王小雨" in page and "Ada" not in page


def test_a_model_without_bars_offers_one_with_them(ktlab, workbench, fitted):
    ktlab("train", "school", "--model", "dkt", "--run", "plain", "--epochs", 1)
    screen = workbench().press("4").wait("theta-beta").press("R").type("plain").press("Enter")
    screen.wait("Press t to train").press("t").wait("New run").press("Esc").quit()
