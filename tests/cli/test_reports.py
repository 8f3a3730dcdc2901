"""The HTML reports and the workbook."""

import csv
import random
import re
from html.parser import HTMLParser

import openpyxl
import pytest

NAMES = ["<script>alert(1)</script>", '=HYPERLINK("x")', "O'Neil &amp; %s", "王小雨"]
NAMES += [f"Pupil {number}" for number in range(12)]
CONCEPTS = ["</td><img src=x>", "+1-2", "Sums"]
TEXT = "Is 3 <b> 4?"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.texts.append(data.strip())


@pytest.fixture(autouse=True)
def awkward_class(ktlab):
    rng = random.Random(1)
    with (ktlab.folder / "class.csv").open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["student", "name", "question", "concepts", "text", "correct"])
        for s, name in enumerate(NAMES):
            for q in range(12 if s else 2):
                right = rng.random() < (s + 1) / len(NAMES)
                rows.writerow([f"id{s}", name, f"q{q}", CONCEPTS[q % 3], TEXT, int(right)])
    ktlab("import", "class.csv", "--name", "class")


def report(ktlab, *options):
    ktlab("report", "class", "--output", "page.html", "--force", *options)
    page = Page(ktlab.folder / "page.html")
    assert "svg" in page.tags
    assert not page.tags & {"script", "img", "link"} and not page.attributes & {"src", "href"}
    return page.texts


def test_the_class_page_shows_every_name_as_text_with_its_mastery(ktlab):
    texts = report(ktlab)
    assert {*NAMES, *CONCEPTS, TEXT} <= set(texts)
    table = [text for text in texts[texts.index("Overall") + 1 :] if text]
    for cell in ktlab.json("mastery", "class")[2:]:  # after the student with a gap
        column = table.index(cell["student"]) + 2 + 3 * table.index(cell["concept"])
        assert int(table[column]) == pytest.approx(100 * cell["mastery"], abs=0.51)
        interval = [int(end) for end in table[column + 1].split("–")]
        assert interval == pytest.approx([100 * cell["low"], 100 * cell["high"]], abs=0.51)
        assert table[column + 2] == f"{cell['right']}/{cell['answers']}"


def test_a_student_page_names_nobody_else(ktlab):
    texts = " ".join(report(ktlab, "--student", NAMES[0]))
    assert [name for name in NAMES if name in texts] == NAMES[:1]
    assert "Not seen yet: Sums" in texts


def test_pseudonyms_reach_both_pages(ktlab):
    for options in (), ("--student", "id3"):
        texts = " ".join(report(ktlab, "--pseudonyms", *options))
        assert not [name for name in NAMES if name in texts] and not re.search(r"\bid\d", texts)


def test_the_workbook_holds_strings_and_numbers(ktlab):
    ktlab("mastery", "class", "--output", "mastery.xlsx")
    assert "--force" in ktlab.fails("mastery", "class", "--output", "mastery.xlsx")
    book = openpyxl.load_workbook(ktlab.folder / "mastery.xlsx")
    assert all(cell.data_type != "f" for sheet in book for row in sheet for cell in row)
    expected = ktlab.json("mastery", "class")
    for sheet, key in ("Mastery", "mastery"), ("Answers", "answers"):
        header, *rows = book[sheet].values
        assert [row[1] for row in rows] == NAMES
        found = {
            (row[0], concept): value
            for row in rows
            for concept, value in zip(header[3:], row[3:], strict=True)
            if value is not None
        }
        cells = {(cell["student"], cell["concept"]): cell[key] for cell in expected}
        assert found == pytest.approx(cells, abs=1.1e-4)
