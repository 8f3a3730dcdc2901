"""Each layout, on the examples and on files as other tools write them."""

import pytest
from cli.datasets import answers, concepts, counts, load, refusal
from conftest import ROOT

EXAMPLES = {  # layout; students, questions, concepts, responses, right
    "native.csv": ("table", 3, 3, 2, 6, 4),
    "long-zh.csv": ("table", 2, 2, 2, 3, 1),
    "log.jsonl": ("table", 2, 2, 2, 3, 2),
    "sheet.csv": ("sheet", 3, 3, 2, 6, 3),
    "sheet-zh.csv": ("sheet", 3, 3, 3, 6, 3),
    "turned-sheet.csv": ("turned-sheet", 3, 2, 2, 5, 3),
    "matrix": ("matrix", 3, 3, 2, 8, 5),
    "assistments.csv": ("assistments", 2, 3, 2, 4, 2),
    "datashop.txt": ("datashop", 2, 2, 2, 3, 1),
    "ednet": ("ednet", 2, 2, 2, 3, 2),
    "pykt.csv": ("pykt", 2, 2, 2, 5, 3),
    "three-line.csv": ("lines", 2, 2, 2, 7, 4),
    "four-line.csv": ("lines", 2, 2, 2, 4, 2),
    "six-line.txt": ("lines", 2, 2, 2, 5, 3),
    "moodle.csv": ("moodle", 2, 2, 0, 4, 2),
    "canvas.csv": ("canvas", 2, 2, 0, 4, 2),
}


@pytest.mark.parametrize("file", EXAMPLES)
def test_example(ktlab, file):
    [report] = ktlab.json("import", ROOT / "examples/formats" / file, "--name", "d")
    assert (report["layout"], *counts(report)) == EXAMPLES[file]


PUBLIC = {
    "formats/assistments-2009.csv": dict(students=15, questions=1442, responses=1548, rows=1887),
    "formats/datashop-steps.csv": dict(students=5, responses=4000, questions=3026, concepts=96),
    "formats/ednet-kt1": dict(students=1, responses=1082, right=753),
    "formats/pykt": dict(students=400),
    "formats/three-line.csv": dict(students=104, responses=59113),
    "formats/four-line.csv": dict(students=100, responses=6876, rows=8206),
    "formats/matrix": dict(students=536, questions=20, concepts=8),
    "formats/moodle-grades.csv": dict(students=272, responses=3529, right=2483),
    "formats/grade-sheets/week1.csv": dict(students=32, responses=185, right=133),
    "formats/grade-sheets/week1.xlsx": dict(students=32, responses=185, right=133),
    "formats/grade-sheets/week2.csv": dict(students=32, responses=154, right=122),
    "formats/grade-sheets": dict(students=32, questions=11, concepts=5, responses=339),
    "kt/assist09/one-row-per-skill.csv": dict(responses=274590, merged=51047, concepts=110),
}


@pytest.mark.parametrize("file", PUBLIC)
def test_public_file(ktlab, shared, file):
    [report] = ktlab.json("import", shared / file, "--name", "d", "--blanks", "skip")
    assert {key: report[key] for key in PUBLIC[file]} == PUBLIC[file]


def test_public_canvas_file_shares_an_id(ktlab, shared):
    text = (shared / "formats/canvas-student-analysis.csv").read_text()
    assert "share the id '123456'" in refusal(ktlab, text)
    text = text.replace(",123456,", ",1,", 1).replace(",123456,", ",2,", 1)
    assert counts(load(ktlab, text), "students responses") == (3, 6)


def test_assistments_is_in_order_of_order_id(ktlab):
    ktlab("import", ROOT / "examples/formats/assistments.csv", "--name", "d")
    assert answers(ktlab) == [("7", "51", 0), ("7", "52", 1), ("8", "51", 1), ("8", "53", 0)]


def test_assistments_collapsed_skills(ktlab):
    header = "order_id,user_id,assistment_id,problem_id,correct,skill_id,skill_name\n"
    load(ktlab, header + "1,7,5,51,1,1_2,Area\n2,7,5,52,1,1,Area\n3,7,5,53,0,2,Ratio\n")
    assert concepts(ktlab)["51"] == ["Area", "Ratio"]


def test_assistments_2012(ktlab):
    load(
        ktlab,
        "problem_log_id,skill,problem_id,user_id,assistment_id,start_time,end_time,correct,"
        "actions,position,skill_id\n"
        '2,Area,52,7,5,2012-09-28 15:11:27,2012-09-28 15:11:36.856,0.25,"- - start\n  - 1",1,4\n'
        "1,,51,7,5,2012-09-27 10:00:00,2012-09-27 10:00:09,1,,2,\n",
    )
    assert answers(ktlab, "question, correct, time") == [
        ("52", 0, 1348845087),
        ("51", 1, 1348740000),
    ]


def test_assistments_lists_of_skills_and_the_2015_file(ktlab):
    header = "order_id,user_id,assistment_id,problem_id,correct,list_skill_ids,list_skills\n"
    load(ktlab, header + "1,7,5,51,1,1;2,Area;Ratio\n")
    assert concepts(ktlab) == {"51": ["Area", "Ratio"]}
    load(ktlab, "user_id,log_id,sequence_id,correct\n5,12,70,0\n5,11,71,1\n", name="e")
    assert answers(ktlab, name="e") == [("5", "71", 1), ("5", "70", 0)]


def test_datashop_quotes_nothing_and_has_older_outcomes(ktlab):
    rows = ["Anon Student Id|Problem Name|Step Name|Outcome", 's|P|"a|OK', 's|P|"b" = 3|BUG']
    load(ktlab, "\n".join([*rows, 's|P|"c"|INITIAL_HINT\n']).replace("|", "\t"))
    assert answers(ktlab) == [("s", 'P: "a', 1), ("s", 'P: "b" = 3', 0), ("s", "P: c", 0)]


def test_ednet_as_it_unpacks(ktlab):
    for name, text in {
        "KT1/u1.csv": "timestamp,solving_id,question_id,user_answer\n1565096190868,1,q1,b\n",
        "contents/questions.csv": "question_id,correct_answer,tags\nq1,b,1;2\n",
    }.items():
        (ktlab.folder / name).parent.mkdir()
        ktlab.write(name, text)
    ktlab.write("KT1/lectures.csv", "lecture_id,part\nl1,1\n")
    ktlab("import", ".", "--name", "d")
    assert answers(ktlab) == [("u1", "q1", 1)]


def test_pykt_question_level_folder_with_python_lists(ktlab):
    header = "fold,uid,questions,concepts,responses\n"
    ktlab.write("train_valid_quelevel.csv", header + '0,1,"[1, 2]","[3_4, 5]","[1, 0]"\n')
    ktlab.write("train_valid_sequences_quelevel.csv", header + "0,1,1,3_4,1\n")
    ktlab.write("test_quelevel.csv", header + "-1,2,2,5,1\n")
    ktlab("import", ".", "--name", "d")
    assert answers(ktlab) == [("1", "1", 1), ("1", "2", 0), ("2", "2", 1)]


def test_moodle_with_feedback_and_regrade_columns_and_its_other_report(ktlab):
    header = "Last name,First name,Status,Completed,Grade/1.00,"
    row = "A,B,Finished,7 September 2026 9:00 AM,1.00,"
    assert load(ktlab, f"{header}Feedback,Regrade,Q. 1 /1.00\n{row},,1.00\n")["layout"] == "moodle"
    assert "grades report" in refusal(ktlab, f"{header}Response 1\n{row}1\n", name="e")


def test_canvas_after_pandas_and_an_essay_that_waits(ktlab):
    load(ktlab, "name,id,section,101: a,1.0,102: b,1.0.1\nA,1,5A,x,1.0,y,0.0\n")
    assert answers(ktlab) == [("1", "f / 101", 1), ("1", "f / 102", 0)]
    item = "ItemID,ItemType,{},EarnedPoints,Status"
    header = f"Name,ID,SISID,{item.format('a')},{item.format('b')}\n"
    load(ktlab, header + "A,1,,71,choice,4,1.0,Graded,72,essay,x,0.0,Waiting\n", name="e")
    assert answers(ktlab, name="e") == [("1", "f / 71", 1)]


def test_datashop_transactions_keep_first_attempts(ktlab):
    rows = [
        "Anon Student Id|Time|Problem Name|Step Name|Attempt At Step|Outcome|KC (Single-KC)"
        "|KC (Mine)|KC Category (Mine)|KC (Mine)",
        "s|2020-01-01 10:00:00|P|a|1|INCORRECT|Single-KC|x|c|y",
        "s|2020-01-01 10:00:05|P|a|2|CORRECT|Single-KC|x|c|y",
        "s|2020-01-01 10:00:09|P|b|1|CORRECT|Single-KC|y|c|",
    ]
    load(ktlab, "\n".join(rows).replace("|", "\t"))
    assert answers(ktlab) == [("s", "P: a", 0), ("s", "P: b", 1)]
    assert concepts(ktlab) == {"P: a": ["x", "y"], "P: b": ["y"]}


def test_pykt_windows_count_each_answer_once(ktlab):
    header = "fold,uid,concepts,responses,selectmasks\n"
    load(ktlab, header + '-1,1,"5,6,7","1,0,1","1,1,1"\n-1,1,"6,7,8","0,1,0","-1,-1,1"\n')
    assert answers(ktlab, "question, correct") == [("5", 1), ("6", 0), ("7", 1), ("8", 0)]


def test_line_files_of_one_import_keep_their_students_apart(ktlab):
    ktlab.write("train.csv", "2\n3,4,\n1,0,\n")
    ktlab.write("test.csv", "3\n3,4,4\n0,0,1\n")
    assert ktlab.json("import", "train.csv", "test.csv", "--name", "d")[0]["students"] == 2


@pytest.mark.parametrize(
    "text, message",
    [
        ("2\n3,4\n1,0\n3\n3,4,5\n", "ends within a student's block"),
        ("2\n3,4\n1,0\n2\n3,4\n1,1\n3\n3,4,5\n1,0", "announces 3 marks and has 2"),
        ('fold,uid,concepts,responses\n0,1,"1,2,3","1,0"\n', "2 marks and a list of 3"),
        ("timestamp,solving_id,question_id,user_answer\n1,1,q1,b\n", "--questions"),
    ],
)
def test_broken_sequences(ktlab, text, message):
    assert message in refusal(ktlab, text)


@pytest.mark.parametrize(
    "header, when, time",
    [
        (
            "姓,名,电子邮件地址,状态,开始于,完成于,耗时,成绩/3.00,Q. 1 /1.00,Q. 2 /2.00",
            "2026年09月7日 09:10",
            1788772200,
        ),
        (
            'Nachname,Vorname,E-Mail,Status,Begonnen,Beendet,Dauer,"Bewertung/3,00",'
            '"F 1 /1,00","F 2 /2,00"',
            "7. Oktober 2026 09:10",
            1791364200,
        ),
    ],
)
def test_moodle_in_other_languages(ktlab, header, when, time):
    row = f'A,B,a@example.org,x,{when},{when},1,"1,50","1,00","0,50"'
    assert load(ktlab, f"{header}\n{row}\n")["layout"] == "moodle"
    assert answers(ktlab, "student, correct, points, time") == [
        ("a@example.org", 1, 1, time),
        ("a@example.org", 0, 0.5, time),
    ]


def test_canvas_new_quizzes(ktlab):
    item = "ItemID,ItemType,{},EarnedPoints,Status"
    load(
        ktlab,
        f"Name,ID,SISID,SectionNames,Submitted,Attempt,{item.format('2+2?')},"
        f"{item.format('3+3?')},PointsPossible,OverallScore\n"
        "A,1,,5A,2026-09-07 09:10:00 UTC,1,71,choice,4,2.0,Graded,72,choice,5,0.0,Graded,3,2\n"
        "B,2,,5A,2026-09-07 09:11:00 UTC,1,71,choice,,0.0,Graded,72,choice,6,1.0,Graded,3,1\n",
        "--maximum",
        "top",
    )
    assert answers(ktlab, "student, choice, blank, correct") == [
        ("1", "4", None, 1),
        ("1", "5", None, 0),
        ("2", None, 1, 0),
        ("2", "6", None, 1),
    ]


@pytest.mark.parametrize(
    "q_matrix",
    [
        "1,0\n1,1\n",
        "1,2\n1,0\n1,1\n",
        "item,1,2\nItem2,1,1\nItem1,1,0\n",
        ",1,2\nItem1,1,0\nItem2,1,1\n",
    ],
)
def test_q_matrix_shapes(ktlab, q_matrix):
    ktlab.write("q.csv", q_matrix)
    load(ktlab, "Item1,Item2\n1,0\n0,1\n", "--questions", "q.csv")
    assert concepts(ktlab) == {"f / Item1": ["1"], "f / Item2": ["1", "2"]}


def test_q_matrix_of_the_wrong_size(ktlab):
    ktlab.write("q.csv", "1,0\n1,1\n0,1\n")
    assert "3 rows for 2 questions" in refusal(ktlab, "1,0\n0,1\n", "--questions", "q.csv")


def test_matrix_as_r_writes_it(ktlab):
    load(ktlab, '"Item1" "Item2"\n"a" 0 1\n"b" 1 NA\n')
    assert answers(ktlab) == [("a", "f / Item1", 0), ("a", "f / Item2", 1), ("b", "f / Item1", 1)]
