"""Teachers' grade sheets: their shapes, their students, and adding them week by week."""

import io
import zipfile

import pytest
from cli.datasets import answers, concepts, counts, load, query, refusal

# In each, A has 2 of 2 and 1 of 5, and B has 0 of 2 and 3 of 5.
SHAPES = [
    "姓名,第1题,,第2题,\n,答案,得分,答案,得分\n满分,,2,,5\nA,C,2,B,1\nB,D,0,C,3\n",
    "姓名,1题作答,1题得分,2题作答,2题得分\n满分,,2,,5\nA,C,2,B,1\nB,D,0,C,3\n",
    "Name:,Unit test 3\nName,Q1 /2,Q2 /5\nA,2,1\nB,0,3\n",
    "姓名,1,2\n满分,2,5\nA,2,1\nB,0,3\n",
    "满分,2,5\n姓名,1,2\nA,2,1\nB,0,3\n",
    "姓名,1,2\nA,2,1\nB,0,3\n满分,2,5\n最高分,2,3\n得分率,50%,40%\n",
    "题号,1,2\n分值,2,5\n姓名,,\nA,2,1\nB,0,3\n",
    "姓名\\题号,1,2\n分值,2,5\nA,2,1\nB,0,3\n",
    "序号,姓名,性别,第1题（2分）,第2题(满分5分),总分,排名,备注\n1,A,女,2,1,3,1,好\n2,B,男,0,3,3,1,\n",
    "序号,姓名,第一题,第二题\n满分,,2,5\n1,A,2,1\n2,B,0,3\n班级平均,,1,2\n制表人：某老师\n",
    "姓名,一、选择,二、解答,合计\n,1,1,\n满分,2,5,7\nA,2,1,3\nB,0,3,3\n",
    ",一、选择,\n姓名,1,2\n满分,2,5\nA,2,1\nB,0,3\n",
    "姓名,1,2,计算部分\n满分,2,5,7\nA,2,1,3\nB,0,3,3\n",
    "姓名,1(1),1(2)\n满分,2,5\nA,2,1\nB,0,3\n",
    "Name,Q1 (2),Q2 (5),Total (7),%\nA,2,1,3,43\nB,0,3,3,43\nClass average,1,2,3,43\n",
    "Name,Q1 /2,Q2 [5 pts],Grade\nA,2,1,C\nB,0,3,C\n",
    "Name,Q1,Q2\nA,2/2,1/5\nB,0/2,3/5\n",
    "Name,Q1,Q2\nMax,2,5\nA,2,1\nB,0,3\nMean,1,2\nMax,2,3\nMin,0,1\n",
    "Student,Q1,Q2\n    Points Possible,2.00,5.00\nA,2.00,1.00\nB,0.00,3.00\n",
    "Name,Mean,Area\nTopic,statistics,geometry\nOut of,2,5\nA,2,1\nB,0,3\n",
    ",Q1,Q2\nMax marks,2,5\nA,2,1\nB,0,3\n",
    "School report\nTeacher: X,,\n,,\n,Name,Q1,Q2\n,Out of,2,5\n,A,2,1\n,Name,Q1,Q2\n,B,0,3\n",
    'Name;Q1;Q2\nMaximum;2,0;5,0\nA;"2,0";1\nB;0;3\n',
    "Name,Q1,Q2\nMaximum,2,5\nA,２,1分\nB,0,3 \n",
    "姓  名,1,2,总 分\n满 分,2,5,7\nA,2,1,3\nB,0,3,3\n平 均 分,1,2,3\n总失分,2,6,8\n",
    "序号,姓名,1,2\n知识点,,小数,分数\n小题分值,,2,5\n能力层级,,1,2\n1,A,2,1\n2,B,0,3\n",
    "姓名,1,2\n总分,2,5\nA,2,1\nB,0,3\n总分,2,4\n",
    "姓名,单选1,填空2,总分\n,2,5,7\nA,2,1,3\nB,0,3,3\n",
    "姓名,一、计算,\n,第1题,第2题\n,2分,5分\nA,2,1\nB,0,3\n",
    "姓名,一（每空1分，共2分）,二（行程问题，5分）\nA,2,1\nB,0,3\n",
    "姓名,1,2,总分,选择题(1-2),第1次月考,电话1\n满分,2,5\nA,2,1,3,3,70,138\nB,0,3,3,3,9,139\n",
    "姓名,1题得分,1题扣分,2题得分,2题扣分\n满分,2,,5,\nA,2,0,1,4\nB,0,2,3,2\n",
    "Name,1: Mean (2.0 pts),2.求人数(5分),Q2 Total\nA,2,1,1\nB,0,3,3\n",
    "测验\n序号,姓名,1,2,,序号,姓名,1,2\n,满分,2,5,,,满分,2,5\n1,A,2,1,,2,B,0,3\n,,,,,3,,,\n",
    "Name,Q1 /2,Q2 /5,Name,Q1 /2,Q2 /5\nA,2,1,B,0,3\nAverage,2,1,,,\n",
    "姓名,1,2\n姓名,1,2\n满分,2,5\nA,2,1\nB,0,3\n",
    "姓名,1,2\n,2,5\nA,2,1\nB,0,3\n",
    "姓名,第1题,第2题,第1题得分,第2题得分\n满分,,,2,5\nA,C,1,2,1\nB,D,4,0,3\n",
    "Student,Q1,Q2\n,Manual Posting,\nPoints Possible,2,5\nA,2,1\nB,0,3\n",
    "Name,1+1?,1+1? [Score],2+2?,2+2? [Score]\nA,2,2.00 / 2,1,1 / 5\nB,1,0 / 2,4,3 / 5\n",
    "序号,姓名,1,2\n,满分,2,5\n1,A,2,1\n2,B,0,3\n制表人：某老师,,审核：,\n",
    "题号,1,2,总分\n姓名,2分,5分,7分\nA,2,1,3\nB,0,3,3\n",
    "Question,1,2,Total\nMax mark,2,5,7\nName,,,\nA,2,1,3\nB,0,3,3\n",
    "Name,Q1,Q2\n,/2,/5\nA,2,1\nB,0,3\n",
    "Name,KS2,1a,1b\nOut of,,2,5\nA,104,2,1\nB,98,0,3\n% of marks gained,,0.5,0.4\n",
    "Name,Q1 /2,Q2 /5\nGroup X,,\nA,2,1\nGroup X average,2,1\nGroup Y,,\nB,0,3\nGirls avg,0,3\n",
    "姓名,1,2\n满分,2,5\n五1班,,\nA,2,1\n五2班,,\nB,0,3\n",
    "Name,1. Find the total,2. What is 50% of 8\nOut of,2,5\nA,2,1\nB,0,3\n",
    "Name\tQ1 /2\tQ2 /5\r\nA\t2\t1\r\nB\t0\t3\r\n".encode("utf-16"),
    "Name,Q1 out of 2,Q2 out of 5\nA,2,1\nB,0,3\nNational,1,2\nRange,2,2\n",
    "Name,Q1 - 2 marks,Q2 - 5 marks,Total\nA,2,1,3\nB,0,3,3\n",
    "姓名,选择2分,计算5分\n示例：某某,2,5\nA,2,1\nB,0,3\n班均,1,2\n分数段,0-3,4-7\n",
    "Name,1,2\nAvailable marks,2,5\nA,2,1\nB,0,3\n",
    "姓名,1,2,1题订正\n满分,2,5,\nA,√,-4,\nB,-2,-2,√\n",
    "Name,1+1?,Points - 1+1?,Mean?,Points - Mean?\nA,2,2/2,1,1/5\nB,1,0/2,4,3/5\n",
]


@pytest.mark.parametrize("text", SHAPES)
def test_shapes(ktlab, text):
    assert load(ktlab, text)["students"] == 2
    assert answers(ktlab, "student, correct, points, maximum") == [
        ("A", 1, 2, 2),
        ("A", 0, 1, 5),
        ("B", 0, 0, 2),
        ("B", 1, 3, 5),
    ]


def test_zeros_of_a_student_marked_absent_are_no_answers(ktlab):
    rows = "A,0,0,0,缺考\nB,0,0,缺考,\nC,转学,,,\nD,0,0,0,\nE,1,半对,1.5,请假\n"
    assert load(ktlab, "姓名,1,2,总分,备注\n" + rows)["students"] == 5
    assert answers(ktlab, "student, correct") == [("D", 0), ("D", 0), ("E", 1), ("E", 0)]


def test_ones_and_zeros_under_larger_full_marks_mean_right_and_wrong(ktlab):
    rows = "".join(f"s{n},1,0\n" for n in range(10))
    assert "1 is read as full marks" in load(ktlab, "Name,Q1 /3,Q2 /4\n" + rows)["report"]
    assert set(answers(ktlab, "correct, points, maximum")) == {(1, 3, 3), (0, 0, 4)}
    assert load(ktlab, f"Name,Q1 /3,Q2 /4\n{rows}t,0,2\n", name="points")["right"] == 0


def test_a_second_header_row_may_hold_concepts_or_parts(ktlab):
    load(ktlab, "姓名,第1题,第2题\n,小数乘法,行程问题\nA,1,0\n")
    assert concepts(ktlab) == {"f / 第1题": ["小数乘法"], "f / 第2题": ["行程问题"]}
    load(ktlab, "姓名,1,2,\n,,(1),(2)\nA,1,0,1\n", name="parts")
    assert list(concepts(ktlab, "parts")) == ["f / 1", "f / 2 (1)", "f / 2 (2)"]


def test_choices_are_marked_against_a_row_of_answers(ktlab):
    load(ktlab, '姓名,1,2\n答案,B,AC\nA,b,A\nB,,"A,C"\n')
    assert answers(ktlab, "choice, correct") == [("B", 1), ("A", 0), ("AC", 1), (None, 0)]


def test_a_bank_gives_concepts_and_full_marks_by_question_number(ktlab):
    ktlab.write("bank.csv", "题号,题目,知识点,满分\n1,甲题,小数,2\n2,乙题,行程、小数,5\n")
    load(ktlab, "姓名,第1题,第2题\nA,2,2\n", "--questions", "bank.csv")
    assert answers(ktlab, "correct, maximum") == [(1, 2), (0, 5)]
    assert concepts(ktlab) == {"f / 第1题": ["小数"], "f / 第2题": ["行程", "小数"]}
    assert query(ktlab, "SELECT text FROM questions") == [("甲题",), ("乙题",)]


@pytest.mark.parametrize(
    "text, message",
    [
        ("Name,Q1,Q2\nA,3,1\n", "line 2, column Q1: the mark 3 has no maximum"),
        ("Name,Q1,Q2\nOut of,2,5\nA,2,55\n", "line 3, column Q2: the mark 55 is above"),
        ("Name,Response 1,Response 2\nA,True,False\n", "no column is a question"),
        ("1,0,-1\n0,1,1\n", "line 1"),
        ("Name,Q1,Q2\nA,1,good\n", "'good' is not a mark"),
        ("Name,Q1,Q1\nA,1,0\n", "two questions are called 'Q1'"),
        ("Name,Q1,Q2\nA,1,0\nA,0,0\n", "'A' has a second row"),
        ("学号,姓名,1,2\n1,A,1,0\n1,B,0,0\n", "share the id '1'"),
        ("Name,Q1,Q2\nA,1,0\n,1,1\nB,0,0\n", "line 3: the row names no student"),
        ("Name,Q1,Q2\nA,1,0\nB,1", "cut short"),
        ("失分统计\n姓名,1,2\nA,0,4\n", "need their full marks"),
        ("失分统计\n姓名,1,2\n满分,5,5\nA,0,6\n", "6 points are lost out of 5"),
        ("姓名,1,2\nA,1,0\n姓名,3,4\nB,0,0\n", "line 3: a second header names other"),
        ("Name,Q1,Q2\n", "holds no answers"),
        ("Quiz 01/02/2026\nName,Q1,Q2\nA,1,0\n", "--dates day-first"),
    ],
)
def test_ambiguous_sheets_are_refused(ktlab, text, message):
    assert message in refusal(ktlab, text)


def test_maximum_and_pass_options(ktlab):
    text = "Name,Q1,Q2\nA,4,1\nB,2,2\n"
    assert load(ktlab, text, "--maximum", "top", name="top")["right"] == 2
    assert load(ktlab, text, "--maximum", "4", "--pass", "50")["right"] == 3
    later = load(ktlab, "Name,Q1 /2,Q2 /2\nA,1,0\n", "--append", file="later.csv")
    assert later["right"] == 1, "the dataset keeps its pass mark"


def test_who_is_who(ktlab):
    load(ktlab, "班级,学号,姓名,1,2\n一班,01,甲,1,\n二班,01,乙,1,\n一班,02,Max,1,\n")
    load(ktlab, "姓名,班级,1,2\n甲,一班,0,\n甲,三班,0,\n", "--append", file="names.csv")
    load(ktlab, "学号,姓名,1,2\n2,Max,0,\n", "--append", file="no-zeros.csv")
    assert [row[0] for row in answers(ktlab)] == ["01", "01 (二班)", "02", "01", "甲", "02"]


def test_names_alone_identify_students(ktlab):
    load(ktlab, "Name,Q1,Q2\n王芳,1,0\nMean Sokha,0,0\nClass mean,0.5,0\n")
    assert load(ktlab, "姓名,1,2\n王\u3000芳,1,1\n", "--append", file="2.csv")["students"] == 2
    assert "by name" in refusal(ktlab, "学号,姓名,1,2\n1,王芳,1,1\n", "--append", file="3.csv")


WEEK1 = "Week 1 2026-09-07\nName,Q1,Q2\nTopic,x,y\nA,1,0\nB,0,0\n"
WEEK2 = "Week 2 2026-09-14\nName,Q1,Q2\nA,1,1\nB,NA,1\n"


def test_weeks_scope_their_questions_and_a_copy_adds_nothing(ktlab):
    load(ktlab, WEEK1)
    assert counts(load(ktlab, WEEK2, "--append"), "questions responses") == (4, 7)
    revision = query(ktlab, "SELECT revision FROM datasets")
    assert counts(load(ktlab, WEEK1, "--append", file="copy.csv"), "added responses") == (0, 7)
    assert query(ktlab, "SELECT revision FROM datasets") == revision
    assert "--append" in refusal(ktlab, WEEK2)


def test_a_corrected_sheet_is_merged_after_asking(ktlab):
    load(ktlab, WEEK1)
    load(ktlab, WEEK2, "--append")
    corrected = "Week 1 2026-09-07\nName,Q1,Q3\nTopic,z,y\nA,0,1\nC,1,1\n"
    assert "A, Week 1 / Q1: 1 becomes 0" in refusal(ktlab, corrected, "--append")
    report = load(ktlab, corrected, "--append", "--yes")
    assert counts(report, "replaced responses students questions") == (1, 10, 3, 5)
    assert concepts(ktlab)["Week 1 / Q1"] == ["z"]
    assert query(ktlab, "SELECT count(*) FROM responses") == [(10,)]
    assert ktlab.csv("dataset", "responses", "d")[0]["question"] == "Week 1 / Q1"


def test_one_title_for_another_class_or_day_replaces_nothing(ktlab):
    load(ktlab, WEEK1)
    other_class = WEEK1.replace("A,", "C,").replace("B,", "D,")
    assert counts(load(ktlab, other_class, "--append"), "questions responses") == (2, 8)
    report = load(ktlab, WEEK1.replace("09-07", "09-21"), "--append")
    assert counts(report, "assessment responses") == ("Week 1 2026-09-21", 12)


def workbook(*sheets, merges=""):
    """An .xlsx file of (name, rows); a tuple cell is (number, style), and style 1 is a date."""
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationship Id="r{}" Type="' + office + '/{}" Target="{}"/>'

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        number, style = value if isinstance(value, tuple) else (value, 0)
        return f'<c s="{style}"><v>{number}</v></c>'

    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", f"<R>{link.format(0, 'officeDocument', 'xl/b.xml')}</R>")
        links, names = link.format("s", "styles", "s.xml"), ""
        for n, (name, rows) in enumerate(sheets):
            links += link.format(n, "worksheet", f"{n}.xml")
            names += f'<sheet name="{name}" r:id="r{n}"/>'
            data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            book.writestr(f"xl/{n}.xml", f"<w><sheetData>{data}</sheetData>{merges}</w>")
        book.writestr("xl/_rels/b.xml.rels", f"<R>{links}</R>")
        book.writestr("xl/b.xml", f"<w>{names}</w>")
        book.writestr(
            "xl/s.xml",
            '<s><numFmts><numFmt numFmtId="200" formatCode="000"/></numFmts><cellXfs>'
            '<xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="200"/></cellXfs></s>',
        )
    return out.getvalue()


def test_workbook_sheets_dates_and_padded_ids(ktlab):
    log = [["student", "question", "correct", "time"], [(7, 2), "q", 1, (46272.5, 1)]]
    book = workbook(("Cover", [["Results"]]), ("Log", log), ("B", [["姓名", "1"], ["A", 0]]))
    assert "Sheets read: Log, B\n" in load(ktlab, book, file="b.xlsx")["report"]
    assert answers(ktlab, "student, time") == [("007", 1788782400), ("A", None)]
    load(ktlab, book, "--sheet", "B", file="b.xlsx", name="b")
    assert answers(ktlab, name="b") == [("A", "b B / 1", 0)]
    message = refusal(ktlab, book, "--sheet", "x", name="x", status=2)
    assert "the sheets are Cover, Log, B" in message
    assert "damaged or cut short" in refusal(ktlab, book[:300], name="x")


def test_workbook_with_a_cover_a_summary_and_a_sheet_for_each_class(ktlab):
    summary = [["学号", "姓名", "数学", "总分"], [1, "甲", 90, 90]]
    classes = [
        (group, [["测验"], ["学号", "姓名", "1", "2"], [1, name, 4, 0]])
        for group, name in [("1班", "甲"), ("2班", "乙")]
    ]
    book = workbook(("封面", [["成绩"]]), ("汇总", summary), *classes)
    report = load(ktlab, book, "--maximum", "4")
    assert "no marks by question: 封面, 汇总" in report["report"]
    assert counts(report, "students questions responses") == (2, 2, 4)
    assert sorted(set(answers(ktlab, "student, class"))) == [("1", "1班"), ("1 (2班)", "2班")]


def test_workbook_with_merged_headers(ktlab):
    rows = [["测验"], ["班级", "姓名", "选择", "", "总分"], ["", "", 1, 2], ["一班", "A", 1, 0, 1]]
    rows.append(["", "B", 0, 1, 1])
    ranges = ["A1:E1", "A2:A3", "B2:B3", "C2:D2", "E2:E3", "A4:A5"]
    merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in ranges)
    load(ktlab, workbook(("S", rows), merges=merges))
    assert answers(ktlab, "class, question, correct")[2:] == [
        ("一班", "测验 / 1", 0),
        ("一班", "测验 / 2", 1),
    ]
