"""A school's records over a term: sheets that come again, and exports that come back."""

import sqlite3
from contextlib import closing

import pytest
from cli.datasets import answers, concepts, load, query, refusal

HEADER = "学号,姓名,班级,1,2,3\n满分,,,2,3,5\n"
ROWS = "01,甲,1班,2,3,5\n02,乙,1班,1,0,4\n03,丙,2班,0,1,2\n"
UNIT = "单元 2026-09-07\n" + HEADER + ROWS


def totals(ktlab):
    sql = "SELECT student, sum(coalesce(points, correct)), count(*) FROM answers GROUP BY 1"
    return {student: rest for student, *rest in query(ktlab, sql)}


def export(ktlab, file, *options):
    ktlab("dataset", "export", "d", "--output", file, *options)


def test_where_only_crosses_are_written_the_rest_is_right(ktlab):
    report = load(ktlab, "姓名,1,2,3\nA,×,,\nB,,,\nC,×,,×\nD,缺考,,\n")
    assert "an empty cell is right" in report["report"]
    assert totals(ktlab) == {"A": [2, 3], "B": [3, 3], "C": [1, 3]}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Name,1,2,3\nA,x,,\nB,x,,x\n", ["--cells", "lost"]),
        ("Name,1,2,3,# Correct\nA,x,,,2\nB,x,,x,1\n", []),
    ],
)
def test_the_letter_x_is_a_cross_only_where_something_says_so(ktlab, text, options):
    assert "only marks are x" in refusal(ktlab, "Name,1,2,3\nA,x,,\nB,x,,x\n")
    assert "totals differ" in refusal(ktlab, "Name,1,2,3,# Correct\nA,x,,,1\nB,x,,x,2\n")
    load(ktlab, text, *options)
    assert totals(ktlab) == {"A": [2, 3], "B": [1, 3]}


def test_a_hard_test_with_only_ticks_is_not_a_rotated_one(ktlab):
    rows = "".join(f"s{n}," + ["√,,", ",√,", ",,√"][n % 3] + "\n" for n in range(12))
    load(ktlab, "姓名,1,2,3\n" + rows)
    assert list(totals(ktlab).values()) == [[1, 3]] * 12


COARSE = "Name,Q1 /2,Q2 /2,Q3 /2,Q4 /2\n" + "".join(f"s{n},{n % 3},2,0.5,1\n" for n in range(8))


def test_a_row_of_averages_is_known_by_its_numbers(ktlab):
    rows = "Hill School,1.17,1.9,0.4,0.8\nLast year,45%,80%,20%,9%\nZoe,1.3,2,0,1\n"
    assert "no marks: 10, 11" in load(ktlab, COARSE + rows)["report"]
    assert list(totals(ktlab)) == ["Zoe", *(f"s{n}" for n in range(8))]


def test_a_class_that_was_marked_in_tenths_is_no_statistic(ktlab):
    rows = "".join(f"{name},1.1,1.9,0.4,0.8\n" for name in "ABCDEFG")
    assert load(ktlab, COARSE + rows)["responses"] == 4 * 15


def test_a_turned_sheet_with_a_column_of_marks_available(ktlab):
    load(ktlab, "Q,Topic,Marks,A,B,C\n1,add,3,2½,0,3\n2,area,5,1,½,5\nTotal,,8,3.5,0.5,8\n")
    assert totals(ktlab) == {"A": [3.5, 2], "B": [0.5, 2], "C": [8, 2]}


def test_each_homework_has_its_own_first_question(ktlab):
    rows = "A,作业1,1,正确,1分20秒\nA,作业2,1,错误,2分\n"
    load(ktlab, "姓名,作业名称,题号,作答结果,用时\n" + rows)
    assert answers(ktlab, "question, duration") == [("作业1 / 1", 80), ("作业2 / 1", 120)]


@pytest.mark.parametrize("labels", ["Q1,Q2,Q3", "第1题,第2题,第3题"])
def test_questions_under_other_labels_are_not_counted_twice(ktlab, labels):
    load(ktlab, UNIT)
    load(ktlab, UNIT.replace("班级,1,2,3", "班级," + labels), "--append")
    assert totals(ktlab) == {"01": [10, 3], "02": [5, 3], "03": [3, 3]}


def test_a_late_student_needs_no_full_marks_and_does_not_hide_a_corrected_date(ktlab):
    load(ktlab, UNIT)
    load(ktlab, "单元 2026-09-07\n学号,姓名,1,2,3\n04,丁,1,3,0\n", "--append")
    assert answers(ktlab, "points, maximum")[-3:] == [(1, 2), (3, 3), (0, 5)]
    load(ktlab, UNIT.replace("09-07", "09-08"), "--append", "--yes")
    assert totals(ktlab) == {"01": [10, 3], "02": [5, 3], "03": [3, 3], "04": [4, 3]}
    assert set(answers(ktlab, "date(time, 'unixepoch')")) == {("2026-09-08",)}


def test_a_redated_sheet_with_a_correction_is_known_though_its_first_mark_is_rare(ktlab):
    rows = "".join(f"s{n},{n % 5},{n * 2 % 5},{n * 3 % 5},{n % 4}\n" for n in range(12))
    sheet = "Quiz 2026-09-07\nName,Q1 /9,Q2 /9,Q3 /9,Q4 /9\nA,9,1,2,3\n" + rows
    load(ktlab, sheet)
    load(ktlab, sheet.replace("09-07", "09-08").replace("9,1,2,3", "9,1,2,5"), "--append", "--yes")
    assert totals(ktlab)["A"] == [17, 4]


@pytest.mark.parametrize("written", ["2", "'02"])
def test_a_student_who_moves_is_known_however_the_id_is_written(ktlab, written):
    load(ktlab, UNIT)
    load(ktlab, f"期中 2026-11-02\n{HEADER}{written},乙,2班,2,2,2\n", "--append")
    assert totals(ktlab) == {"01": [10, 3], "02": [11, 6], "03": [3, 3]}


def test_a_surname_may_come_first_after_a_comma(ktlab):
    load(ktlab, 'Name,Q1 /2\n"Cole, Amy",1\nBen Diaz,2\n')
    load(ktlab, 'Name,Q1 /2\nAmy Cole,2\n"Diaz, Ben",0\n', "--append", file="next.csv")
    assert totals(ktlab) == {"Cole, Amy": [3, 2], "Ben Diaz": [2, 2]}


def test_one_class_written_in_several_ways(ktlab):
    load(ktlab, "姓名,班级,1\n甲,五(1)班,1\n乙,1(11)班,0\n")
    text = "姓名,班级,1\n甲,五年级1班,0\n丙,五（1）班,1\n丁,11(1)班,1\n"
    assert "is read as '五(1)班'" in load(ktlab, text, "--append", file="next.csv")["report"]
    assert dict(answers(ktlab, "student, class")) == {
        "甲": "五(1)班", "乙": "1(11)班", "丙": "五(1)班", "丁": "11(1)班"
    }  # fmt: skip


@pytest.mark.parametrize("time", ["2026-09-08T07:10:00+08:00", "2026-09-08 21:00 -0700"])
@pytest.mark.parametrize(
    "text", ["Time,Name,Q1\n{},A,1\n", "time,name,quiz,item,correct\n{},A,T,1,1\n"]
)
def test_a_test_keeps_the_day_of_its_own_clock(ktlab, text, time):
    load(ktlab, text.format(time))
    assert query(ktlab, "SELECT date(time, 'unixepoch') FROM assessments") == [("2026-09-08",)]


def moves(ktlab, name):
    return query(
        ktlab,
        "SELECT s.id, class_before, date(time, 'unixepoch'), class FROM class_moves m"
        " JOIN datasets d ON d.id = m.dataset AND d.name = ?"
        " JOIN students s ON s.dataset = d.id AND s.number = student ORDER BY time",
        name,
    )


@pytest.mark.parametrize("file", ["all.csv", "all.xlsx"])
def test_moves_survive_an_export_and_an_older_one_does_not_undo_them(ktlab, file):
    load(ktlab, UNIT)
    export(ktlab, "old.csv")
    assert "moved_on" not in ktlab.csv("dataset", "export", "d")[0]
    ktlab("dataset", "move", "d", "02", "2班", "--from", "2026-10-08")
    ktlab("dataset", "move", "d", "02", "3班", "--from", "2026-11-09")
    export(ktlab, file)
    assert "moved_on" not in ktlab.csv("dataset", "export", "d", "--pseudonyms")[0]
    expected = [("02", "1班", "2026-10-08", "3班"), ("02", "2班", "2026-11-09", "3班")]
    ktlab("import", file, "--name", "new")
    ktlab("import", "old.csv", "--name", "behind")
    for name in ["new", "behind", "d"]:
        for again in [file, "old.csv"]:
            ktlab("import", again, "--name", name, "--append")
            assert moves(ktlab, name) == expected


@pytest.mark.parametrize("with_bank", [[], ["--questions", "bank.csv"]])
def test_predicted_concepts_stay_predicted_and_give_way_to_a_persons(ktlab, with_bank):
    load(ktlab, "Name,Q1,Q2\nConcepts,ratio,area\nA,1,0\nB,0,1\n", file="t.csv")
    assert "concepts_predicted" not in ktlab.csv("dataset", "export", "d")[0]
    with closing(sqlite3.connect(ktlab.db)) as db, db:
        db.execute("UPDATE questions SET concepts_predicted = 1 WHERE id = 't / Q2'")
    export(ktlab, "all.csv")
    export(ktlab, "bank.csv", "--format", "questions")
    ktlab("import", "all.csv", "--name", "new", *with_bank)
    flags = "SELECT concepts_predicted FROM questions ORDER BY dataset, number"
    assert query(ktlab, flags) == [(0,), (1,), (0,), (1,)]
    assert query(ktlab, "SELECT * FROM question_attributes") == []
    ktlab("dataset", "concepts", "new", "t / Q2", "volume")
    ktlab("import", "all.csv", "--name", "new", "--append", *with_bank)
    assert concepts(ktlab, "new") == {"t / Q1": ["ratio"], "t / Q2": ["volume"]}
    assert query(ktlab, flags) == [(0,), (1,), (0,), (0,)]
