"""Reports for parents, books of wrong questions, practice sheets and quizzes."""

import csv
import html
import re

import openpyxl
import pytest
from conftest import ROOT

NAMES = ["Ann <b>", "Bo", "Cy", "Di", "Ed", "Flo"]
# Ann is weak in Area alone, and Bo has full marks. Cy misses the second test.
WEEKS = {
    "Week 1 2026-09-04": ["5,5,0,0", "5,5,5,5", "3,3,3,3", "2,4,4,2", "1,1,5,5", "4,4,4,4"],
    "Week 2 2026-09-11": ["5,5,1,0", "5,5,5,5", ",,,", "2,2,4,4", "0,1,5,4", "3,4,4,3"],
}


def text_of(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def sheets(ktlab, *words):
    ktlab(*words, "--output", "out.html", "--force")
    return (ktlab.folder / "out.html").read_text().split("<section class=sheet>")[1:]


@pytest.fixture
def term(ktlab):
    for week, (title, marks) in enumerate(WEEKS.items()):
        texts = ",".join(f"Old {week}{q}: 3/4 of x^2" for q in range(4))
        head = f"{title}\nStudent ID,Name,Class,1,2,3,4\nConcepts,,,Sums,Sums,Area,Area\n"
        head += f"Full marks,,,5,5,5,5\nText,,,{texts}\n"
        rows = [f"{s},{name},5A,{marks[s]}\n" for s, name in enumerate(NAMES)]
        ktlab.write(f"{week}.csv", head + "".join(rows))
    ktlab("import", "0.csv", "1.csv", "--name", "term")


@pytest.fixture
def bank(ktlab, term):
    rows = [
        f"{concept} level {level} number {n},{concept}{level}{n},{concept},{level},3\n"
        for concept in ("Sums", "Area")
        for level in (1, 3, 5)
        for n in range(6)
    ]
    rows += ["Old 02: 3/4 of x^2,1,Area,1,3\n", "Which? A. 1 B. 2 C. 3,B,Sums,3,2\n"]
    ktlab.write("bank.csv", "text,answer,concepts,difficulty,marks\n" + "".join(rows))
    ktlab("bank", "import", "bank.csv", "--name", "mine")


def test_each_report_has_one_childs_marks_and_the_class_mean(ktlab, term):
    pages = [text_of(page) for page in sheets(ktlab, "report", "term", "--each-student")]
    assert [[name for name in NAMES if name in page] for page in pages] == [[n] for n in NAMES]
    assert "Week 1 2026-09-04 10 / 20 13.7 Week 2 2026-09-11 11 / 20 13.4" in pages[0]
    assert re.search("Going well Sums : 20 of 20 .* To work on Area : 1 of 20 marks", pages[0])
    assert "No topic needs" in pages[1] and "2026-09-11 absent 13.4" in pages[2]
    assert "Rank" not in pages[0]
    ranked = sheets(ktlab, "report", "term", "--each-student", "--ranks", "--student", "Bo")
    assert len(ranked) == 1 and "20 / 20 13.4 1 / 5" in text_of(ranked[0])


def test_a_book_has_the_questions_that_lost_marks(ktlab, term):
    books = sheets(ktlab, "handout", "mistakes", "term")
    assert len(books) == 5
    assert re.findall(r"Old (\d\d)", books[0]) == ["12", "13", "02", "03"]
    assert "<span class=fraction><span>3</span><span>4</span></span>" in books[0]
    assert "x<span class=power><span>2<" in books[0]
    one = sheets(ktlab, "handout", "mistakes", "term", "--test", "Week 1", "--student", "Ed")
    assert re.findall(r"Old (\d\d)", one[0]) == ["00", "01"]


def test_practice_is_new_within_reach_and_on_the_weak_concept(ktlab, bank):
    *pages, key = map(text_of, sheets(ktlab, "handout", "practice", "term", "--length", 4))
    ann, bo = (re.findall(r"(\w+) level (\d) number (\d)", page) for page in pages[:2])
    assert len(set(ann)) == 4 and {question[:2] for question in ann} == {("Area", "1")}
    assert {question[1] for question in bo} == {"5"}
    assert " ".join(f"({i + 1}) {''.join(q)}" for i, q in enumerate(ann)) in key
    assert not [page for page in pages if "Old" in page or "model-written" in page]


def test_without_a_bank_practice_is_checked_and_called_model_written(ktlab):
    head = "周测 2026-09-04\n学号,姓名,1,2\n知识点,,小数除法,小数乘法\n满分,,5,5\n"
    ktlab.write("a.csv", head + "1,甲,0,5\n2,乙,5,5\n")
    ktlab("import", "a.csv", "--name", "d")
    page, key = sheets(ktlab, "handout", "practice", "d", "--student", "甲", "--length", 100)
    with (ROOT / "data/syllabus/questions/decimals.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    shown = [row for row in rows if row["text"] in html.unescape(page)]
    assert len(shown) >= 6 and "model-written" in page
    assert {(row["point"], row["language"]) for row in shown} == {("decimal_division", "zh")}
    assert all(row["check"] != "-" and row["answer"] in html.unescape(key) for row in shown)
    quiz, _ = sheets(ktlab, "handout", "quiz", "d", "--length", 100)
    assert not [row for row in shown if row["text"] in html.unescape(quiz)]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_quizs_mark_sheet_imports_back(ktlab, bank, language):
    words = "handout", "quiz", "term", "--bank", "mine", "--concepts", "Sums", "--length", 19
    sheets(ktlab, *words, "--title", "Next", "--date", "2026-09-18", "--lang", language)
    book = openpyxl.load_workbook(ktlab.folder / "out.xlsx")
    for s, row in enumerate(book.active.iter_rows(min_row=7)):
        for q, cell in enumerate(row[3:]):
            cell.value = (s + q) % 4 if q else "AB"[s % 2]
    book.save(ktlab.folder / "out.xlsx")
    ktlab("import", "out.xlsx", "--name", "term", "--append")
    result = [row for row in ktlab.json("class", "tests", "term") if row["assessment"] == "Next"]
    totals = [2 * (s % 2) + sum((s + q) % 4 for q in range(1, 19)) for s in range(6)]
    assert result[0]["students"] == 6
    assert result[0]["mean"] == pytest.approx(sum(totals) / 6, abs=0.01)
    assert "no new questions on 'Sums'" in ktlab.fails(*words, "--output", "again.html")


def test_a_quiz_never_replaces_a_mark_sheet_unasked(ktlab, bank):
    marks = ktlab.write("out.xlsx", "last week's marks")
    sheets(ktlab, "handout", "quiz", "term")
    assert marks.read_text() == "last week's marks" and (ktlab.folder / "out-2.xlsx").exists()


def test_a_quiz_asks_about_the_least_certain_concept_at_the_difficulty_wanted(ktlab, bank):
    rows = [f"{s},more{q},Sums,{(q * 7 + s) % 5 < 3:d}\n" for s in range(6) for q in range(60)]
    ktlab.write("more.csv", "student,question,concepts,correct\n" + "".join(rows))
    ktlab("import", "more.csv", "--name", "term", "--append")
    levels = {}
    for difficulty in "easy", "hard":
        words = "handout", "quiz", "term", "--length", 3, "--difficulty", difficulty
        asked = re.findall(r"(\w+) level (\d)", sheets(ktlab, *words)[0])
        assert [concept for concept, _ in asked] == ["Area"] * 3
        levels[difficulty] = sum(int(level) for _, level in asked)
    assert levels["easy"] < levels["hard"]
