"""Every pane, full of the demo, at both sizes, in both languages and both ways of drawing."""

import itertools
import re
import unicodedata

import pytest
from screen.conftest import Look

# What each stop of the tour shows once its pane is full: a message, and a pattern of data.
STOPS = [
    ("Class", "everyone", r"(5A|五\(1\)班) +\d\d +\d\d\.\d"),
    ("Class", "facility", r"\d\.\d\d +0\.\d\d"),
    ("Class", "collapse", r"\d\d% (→|->) \d\d%"),
    ("Class", "Weakest concepts", r"1\d-\d\d +1\d-\d\d"),
    ("Student", "Wrong lately", r"\d+/\d+"),
    ("Data", "What was read", r"simulated-term +120"),
    ("Tag", "Who could solve it", r"Dividing decimals|小数除法"),
    ("Review", "The model says (= takes it)", r"1/200"),
    ("Train", "Validation AUC", r"demo-dkt.*0\.\d{4}"),
]


def is_drawing(character):
    if character == "○":  # the blank in a Chinese question, "在○里填>、<或="; no pane draws with it
        return False
    return "─" <= character <= "◿" or unicodedata.name(character, "").startswith("BRAILLE")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_tour_shows_every_pane_full(ktlab, workbench, language):
    """One test for each language, since the first start builds that language's demo."""
    for size, ascii_only in itertools.product([(80, 24), (160, 50)], [False, True]):
        look = Look(size, language, ascii_only).load(ktlab)
        screen = workbench(*look.options, "demo", size=size)
        for number, (pane, message, data) in enumerate(STOPS, 1):
            tour = look("Tour, %d of %d: %s", number, len(STOPS), look(pane))
            screen.wait(tour, look(message), re.compile(data))
            assert any(map(is_drawing, screen.text)) != ascii_only, screen.text
            screen.press("Enter")
        screen.quit()


def test_a_dialog_over_half_a_character_leaves_no_trace(ktlab, workbench):
    rows = [f"s{n % 5},{'x' * (n % 2)}第{n}题,面积,{n % 2}" for n in range(40)]
    ktlab.write("log.csv", "\n".join(["student,question,concepts,correct", *rows]))
    ktlab("import", "log.csv", "--name", "log")
    screen = workbench().wait("Datasets").press("]", "]").wait("第0题", "1/40", "q quit")
    screen.wait(" log \n")  # in place of the work that was going on
    before = screen.lines
    screen.press("Enter").wait("Concepts, with ; between", "Enter accept")
    screen.press("Esc").wait_gone("Enter accept").wait("q quit")
    assert screen.lines == before
