"""Ordinary files that are easy to misread, each with its right result."""

import csv
import datetime
import io
import json

import openpyxl
import pytest
from cli.datasets import answers, concepts, counts, load, query, refusal
from conftest import ROOT

FILES = ROOT / "tests" / "cli" / "files"
with open(FILES / "cases.tsv", encoding="utf-8") as listing:
    CASES = {row["file"]: row for row in csv.DictReader(listing, delimiter="\t", quoting=3)}


def load_file(ktlab, file, *options):
    paths = [FILES / word if word.endswith(".csv") else word for word in options]
    return ktlab.json("import", FILES / file, "--name", "d", *paths)[0]


def exported(ktlab, columns, name="d"):
    rows = ktlab.csv("dataset", "export", name)
    return [" ".join(row[key] for key in columns.split()) for row in rows if row["correct"] != "NA"]


def book(**sheets):
    """Rows by sheet; a tuple cell is a value and its format."""
    made, out = openpyxl.Workbook(), io.BytesIO()
    made.remove(made.active)
    for name, rows in sheets.items():
        sheet = made.create_sheet(name)
        for r, row in enumerate(rows, 1):
            for c, cell in enumerate(row, 1):
                value, code = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.cell(r, c, value).number_format = code
    made.save(out)
    return out.getvalue()


@pytest.mark.parametrize("file", CASES)
def test_case(ktlab, file):
    options, (right, *students) = CASES[file]["options"].split(), CASES[file]["right"].split()
    if right == "refuse":
        assert "--maximum" not in refusal(ktlab, (FILES / file).read_bytes(), *options)
        return
    load_file(ktlab, file, *options)
    who, what, marks = zip(*answers(ktlab), strict=True)
    assert f"{len(set(who))}/{len(set(what))}/{len(marks)}/{sum(marks)}" == right
    for student, score in (pair.split("=") for pair in students):
        assert sum(m for s, m in zip(who, marks, strict=True) if s == student) == int(score)


@pytest.mark.parametrize(
    "file, columns, rows",
    [
        ("time-of-day.xlsx", "time", ["2026-09-07 14:30:00", "2026-09-07 09:05:00"]),
        ("padded-ids.xlsx", "student", ["007", "008"]),
        ("title-month-exam.csv", "assessment time", ["月考 2026-09-20"] * 4),
        ("formulas.xls", "student correct", ["007 1"] * 3),
        ("pykt-named-concepts.txt", "concepts", ["Add_frac;Carry", "Area;Ratio", "Area"]),
        ("forms-same-title.csv", "choice points maximum", ["3 1 1", "2 0 1"]),
        ("microsoft-anonymous.csv", "student choice", ["Ann Ash 4", "Bo Birch 5", "Cy Cedar 3"]),
        ("gradescope-gradebook.csv", "points maximum", ["4 10", "9 20", "5 10", "3 20"]),
        ("kahoot.xlsx", "assessment time", ["Warm-up 2026-09-14"] * 4),
        ("kahoot.xlsx", "choice key", ["four four", "four four", "nine nine", "six nine"]),
        ("datashop-two-samples.txt", "duration hints attempts", ["3 0 1"] * 2),
        ("riiid.csv", "choice duration", ["3 21", "2 18", "0 18", "1 18", "3 ", "1 "]),
    ],
)
def test_fields(ktlab, file, columns, rows):
    load_file(ktlab, file)
    assert exported(ktlab, columns) == rows


def test_raised_text(ktlab):
    load_file(ktlab, "superscript.xlsx")
    assert query(ktlab, "SELECT text FROM questions") == [("Work out 3^2 + 4",)]


def test_numbered_concepts_in_companions(ktlab):
    bank = ["--questions", "subject-bank.csv", "--concept-names", "subject-names.csv"]
    load_file(ktlab, "subject-log.csv", *bank)
    assert concepts(ktlab) == {"1": ["Sums", "Halves"], "2": ["Sums", "Angles"]}
    ktlab("dataset", "delete", "d", "--yes")
    assert load_file(ktlab, "riiid.csv", "--questions", "riiid-questions.csv")["concepts"] == 3


@pytest.mark.parametrize(
    "text",
    [
        "姓名,1题扣分,2题扣分\n满分,5,5\nA,1,\nB,,\nC,缺考,\n",
        "失分统计\n姓名,1,2\n满分,5,5\nA,1,0\nB,,\n",
        "姓名,1,2,总分\n满分,5,5,10\nA,-1,,9\nB,,,10\nC,,,\n",
    ],
)
def test_points_lost(ktlab, text):
    load(ktlab, text)
    assert exported(ktlab, "student points") == ["A 4", "A 5", "B 5", "B 5"]


@pytest.mark.parametrize(
    "value, code, shown",
    [
        (1.1, "0.00", "1.10"),
        (2.55, "0.0", "2.55"),
        (12, "#,##0.00_);[Red](#,##0.00)", "12.00"),
        (1234567, "000-0000", "123-4567"),
        (3, '"第"0"题"', "第3题"),
        (3, "\\QGeneral", "Q3"),
        (0.75, "# ?/?", "3/4"),
        (2.5, "# ?/?", "2.5"),
        (0.125, "0.0%", "12.5%"),
        (0.5, "h:mm AM/PM", "12:00:00"),
        (1.5, "[h]:mm", "36:00:00"),
        (46272, 'm"月"d"日"', "2026-09-07"),
        (12000, "0.00E+00", "12000"),
    ],
)
def test_a_cell_is_read_as_it_shows(ktlab, value, code, shown):
    load(ktlab, book(S=[["student", "question", "correct"], ["s", (value, code), 1]]))
    assert answers(ktlab, "question") == [(shown,)]


@pytest.mark.parametrize(
    "title, name, day",
    [
        ("2025年秋 9月18日周测", "2025年秋 周测", "2025-09-18"),
        ("2025-2026学年期中 4月3日", "2025-2026学年期中", "2026-04-03"),
        ("Quiz 2 of 2024: 7 Sep", "Quiz 2 of 2024", "2024-09-07"),
        ("2026-09-07 Monthly test", "Monthly test", "2026-09-07"),
        ("2026年9月4日周测", "周测", "2026-09-04"),
    ],
)
def test_dates_in_titles(ktlab, title, name, day):
    load(ktlab, f"{title}\nName,Q1,Q2\nA,1,0\n")
    assert set(exported(ktlab, "assessment time")) == {f"{name} {day}"}


def test_a_date_without_a_year_is_the_latest_such_day(ktlab):
    day = datetime.date.today() - datetime.timedelta(200)
    assert "no year" in load(ktlab, f"{day.month}月{day.day}日\nName,Q1,Q2\nA,1,0\n")["report"]
    assert set(exported(ktlab, "time")) == {str(day)}


def totalled(totals, header="Total"):
    """Student n has n of 9, and 1 of 1."""
    return f"Name,Q1 /9,Q2 /1,{header}\n" + "".join(
        f"s{n},{n},1,{total}\n" for n, total in enumerate(totals)
    )


@pytest.mark.parametrize(
    "text",
    [
        totalled(range(1, 9)),
        totalled(range(10, 90, 10)),
        totalled([1] * 6 + [2] * 2, "Number correct"),
        totalled([round(n * 0.3, 1) for n in range(1, 9)], "Total /3"),
        totalled([n + 1 + n % 3 for n in range(8)], "Total /15"),
        "Name,Q1,Q2,Total\nKey,A,B\nA,A,B,10\nB,A,C,5\nC,C,B,5\n",
        "Name,Q1 /2,Q2 /2,Bonus,Total\nA,2,2,1,5\nB,1,0,2,3\nC,1,1,,2\n",
        "Name,Q1 /2,Q2 /4,Total\nKey,A,BC\nA,A,B,4\nB,B,C,2\nC,A,BC,6\n",
    ],
)
def test_kinds_of_total(ktlab, text):
    report = load(ktlab, text)["report"]
    assert "checked against" in report and "differ" not in report


def test_a_slip_in_adding_is_reported_and_a_contradiction_refused(ktlab):
    report = load(ktlab, totalled([1, 2, 3, 5, 5, 6]))["report"]
    assert "Line 5: the marks come to 4, but 'Total' says 5." in report
    wrong = totalled([1, 7, 9, 2, 5, 1])
    message = refusal(ktlab, wrong, name="e")
    assert "line 3: the marks as read come to 2 and 'Total' says 7, a difference of 5" in message
    assert load(ktlab, wrong, "--map", "total=", name="e")["responses"] == 12
    counted = "Name,Q1,Q2\nA,T,F\nB,T,T\nNumber correct,0,2\n"
    assert "'Number correct' says 0" in refusal(ktlab, counted, name="f")
    assert "says 2" in refusal(ktlab, "Question,A,B,C\n1,1,0,0\n2,0,0,1\nTotal,2,1,0\n", name="f")


def test_full_marks_are_advised_only_where_totals_show_the_cells_to_be_marks(ktlab):
    assert "--maximum" in refusal(ktlab, "Name,Q1,Q2,Total\nA,3,4,7\nB,2,1,3\n")
    assert "--maximum" not in refusal(ktlab, "Name,Q1,Q2,Total\nA,3,4,2\nB,2,1,0\n")


@pytest.mark.parametrize(
    "key, cells, points",
    [
        ("T", "TRUE √ F", "5 5 0"),
        ("12", "12 7 12.0", "5 0 5"),
        ("3", "3 1 4", "5 0 0"),
        ("3/4", "3/4 1/2 2/3", "5 0 0"),
        ("B", "5 0 3", "5 0 3"),
        ("B", "√ × √", "5 0 5"),
        ("12", "5 0 3", "5 0 3"),
    ],
)
def test_a_key_makes_cells_answers_unless_only_marks_explain_them(ktlab, key, cells, points):
    rows = "".join(f"s{n},{cell}\n" for n, cell in enumerate(cells.split()))
    load(ktlab, f"Name,Q1\nFull marks,5\nKey,{key}\n{rows}")
    assert exported(ktlab, "points") == points.split()


def sheet_of(*rows):
    """A row is a class's letter and a character for each cell; a dot is an empty one."""
    header = "Name,Class," + ",".join(f"Q{n}" for n in range(1, len(rows[0])))
    lines = [f"s{n},{','.join(row)}".replace(".", "") for n, row in enumerate(rows)]
    return "\n".join([header, *lines, ""])


def table_of(*rows):
    lines = [
        f"s{n},{row[0]},Q{q},{cell.strip('.')},quiz\n"
        for n, row in enumerate(rows)
        for q, cell in enumerate(row[1:], 1)
    ]
    return "student,class,question,correct,assessment\n" + "".join(lines)


@pytest.mark.parametrize("layout", [sheet_of, table_of])
@pytest.mark.parametrize(
    "rows, left_blank",
    [
        ("A11........ A1111111000", 8),
        ("A1. A11 A..", 1),  # absent
        ("A1.. A11.", 1),  # nobody was set the last
        ("A1. A0. B11 B1.", 1),  # nor was class A
        ("A11. A10. A1.1 A..0", 1),  # a choice between the last two
        ("A11 A10 A1. A1. A0. A1. A1.", 0),  # the marking is unfinished
        ("A11.. A1.1. A1..1 A.11. A.1.1 A..11 " * 2, 0),  # rotated booklets
    ],
)
def test_which_empty_cells_were_left_blank(ktlab, layout, rows, left_blank):
    marks = sum(map(str.isdigit, rows))
    report = load(ktlab, layout(*rows.split()))
    assert counts(report, "left_blank responses") == (left_blank, marks + left_blank)
    assert report["blank"] == rows.count(".") - left_blank
    assert load(ktlab, layout(*rows.split()), "--blanks", "skip", name="e")["responses"] == marks


def test_blanks_that_the_file_or_the_user_explains(ktlab):
    text = "Name,Q1 /2,Q2 /3,Status\nA,2,,Ungraded\nB,NA,未答,\nC,1,,\n"
    load(ktlab, text)
    assert exported(ktlab, "student points maximum") == ["A 2 2", "C 1 2"]
    load(ktlab, text, "--blanks", "zero", name="e")
    assert exported(ktlab, "student points maximum blank", "e")[2:] == ["C 0 3 1"]


def test_rows_and_columns_add_up_to_the_file(ktlab):
    text = "My log\nstudent,question,score,out of,teacher\ns,q,2,2,x\nAverage,q,1,2,\nt,q,0,2,x\n"
    report = load(ktlab, text)["report"]
    assert "Columns not read: teacher\n" in report and "no marks: 4\n" in report
    assert "Rows in all: 5, of which 2 were read, 2 are headings and 1 were skipped." in report
    sheet = "Name,Q1 /5,Q2 /5\nA,5,0\nStd dev,2.5,0\nNumber correct,1,0\n"
    assert counts(load(ktlab, sheet, name="e"), "students skipped") == (1, 2)


def test_a_damaged_canvas_header_is_named(ktlab):
    text = "name,id,section,101: One?,,102: Two?,2.0\nAnn,11,5A,2,1.0,5,0.0\n"
    assert "column 101: One?" in refusal(ktlab, text)


def test_every_field_comes_back_from_the_native_table(ktlab):
    text = (
        "student,question,concepts,correct,points,maximum,assessment,choice,key,blank,duration,"
        "hints,attempts\ns,t / q,a,1,2,2,t,b,b,,1.5,0,1\nu,t / q,a,0,0,2,t,,b,1,,,\n"
        "v,t / q,a,0,0,2,t,c,b,,90,2,3\nw,,,NA,,,t,,,,,,\n"
    )
    load(ktlab, text)
    assert ktlab("dataset", "export", "d") == text
    ktlab("dataset", "export", "d", "--output", "d.xlsx")
    ktlab("import", "d.xlsx", "--name", "e")
    assert ktlab("dataset", "export", "e") == text


def test_the_map_reaches_nested_keys_and_companions(ktlab):
    tries = [{"ref": "q1", "how": {"ok": True}}, {"ref": "q2", "how": {"ok": False}}]
    ktlab.write("bank.csv", "Ref,About,Strand\nq1,halves,number\nq2,angles,shape\n")
    ktlab.write("roll.csv", "Who,Set\ns,5A\n")
    mapping = "student=by.code,question=tries.ref,correct=how.ok,concepts=About,class=Set"
    companions = ["--questions", "bank.csv", "--students", "roll.csv"]
    companions += ["--map", "questions.question=Ref,students.student=Who"]
    text = json.dumps({"by": {"code": "s"}, "tries": tries}, indent=1)
    load(ktlab, text, "--map", mapping, *companions)
    assert exported(ktlab, "class concepts correct") == ["5A halves 1", "5A angles 0"]
    bank = ktlab.csv("dataset", "export", "d", "--format", "questions")
    assert [row["strand"] for row in bank] == ["number", "shape"]
    mapping += ",text=Nothing"
    assert "names for 'text'" in refusal(ktlab, text, "--map", mapping, *companions, name="e")


def test_xapi_from_a_record_store(ktlab):
    def statement(number, verb, about, **result):
        actor = {"account": {"homePage": "https://example.org", "name": "s"}}
        verb = {"id": f"http://adlnet.gov/expapi/verbs/{verb}"}
        return dict(id=str(number), actor=actor, verb=verb, object={"id": about}, result=result)

    statements = [
        statement(1, "answered", "q1", score={"raw": 3, "max": 4}, duration="PT1M2.5S"),
        statement(2, "answered", "q2", score={"scaled": 0.5}),
        statement(3, "answered", "q3", success=True),
        statement(4, "voided", "3"),
        statement(5, "passed", "quiz", success=True),
    ]
    load(ktlab, json.dumps({"statements": statements, "more": ""}, indent=1))
    assert exported(ktlab, "question points maximum duration") == ["q1 3 4 62.5", "q2 0.5 1 "]


def test_sheets_that_repeat_others_or_share_a_title(ktlab):
    header = ["Name", *(f"Q{n}" for n in range(1, 7))]
    rows = [[f"s{n}", *(int(bit) for bit in f"{n * 7:06b}")] for n in range(4)]
    sheets = {"5A": [["5A Quiz"], header, *rows[:2]], "5B": [["5B Quiz"], header, *rows[2:]]}
    report = load(ktlab, book(**sheets, All=[["Everyone"], header, *rows]))
    assert counts(report, "students questions responses") == (4, 6, 24)
    assert "'All' is not read" in report["report"]
    later = [[row[0], *reversed(row[1:])] for row in rows]
    weeks = book(One=[["Maths"], header, *rows], Two=[["Maths"], header, *later])
    load(ktlab, weeks, name="e")
    assert set(exported(ktlab, "assessment", "e")) == {"Maths One", "Maths Two"}


def test_gradescope_scores_of_one_assignment(ktlab):
    header = "Name,SID,Total Score,Max Points,Status,1.1: Add (2.0 pts),1.2: Total cost (3.0 pts)\n"
    rows = "A,1,4.0,5.0,Graded,1.0,3.0\nB,2,2.0,5.0,Ungraded,2.0,\nC,3,,5.0,Missing\n"
    load(ktlab, header + rows)
    assert exported(ktlab, "student points maximum") == ["1 1 2", "1 3 3", "2 2 2"]


def test_a_form_in_another_language_and_its_linked_sheet(ktlab):
    header = "时间戳记,总得分,姓名,姓名 [得分],1+1,1+1 [得分],说理,说理 [得分]\n"
    rows = "2026/9/7 9:10,1 / 3,甲,-- / 0,2,1 / 1,因为,-- / 2\n"
    rows += "2026/9/7 9:11,2 / 3,乙,-- / 0,,0 / 1,故,2 / 2\n"
    load(ktlab, header + rows)
    assert exported(ktlab, "student points blank") == ["甲 1 ", "乙 0 1", "乙 2 "]
    linked = "Timestamp,Score,Name,Is 1 odd?,Capital?\n2026/9/7 9:10,2 / 2,A,Yes,Paris\n"
    assert "holds answers" in refusal(ktlab, linked, name="e")
    ktlab.write("bank.csv", "question,key\nIs 1 odd?,Yes\nCapital?,paris\n")
    assert load(ktlab, linked, "--questions", "bank.csv", name="e")["right"] == 2


def test_totals_show_points_lost(ktlab):
    load(ktlab, "姓名,1,2,总分\n满分,5,5,10\nA,1,0,9\nB,0,0,10\nC,4,3,3\nD,0,2,8\n")
    assert exported(ktlab, "points") == list("45551253")
