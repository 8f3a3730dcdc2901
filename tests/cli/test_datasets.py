"""Exporting, correcting and removing data."""

import csv
import io
import json
import random
import sqlite3
from contextlib import closing

import pytest
from cli.datasets import answers, concepts, counts, load, query
from conftest import ROOT

SHEET = """Quiz 2026-09-07
Student ID,Name,Class,Q1,Q2,Q3
Topic,,,x,x;y,y
Out of,,,2,5,1
001,Zebedee,5A,2,1,
002,Quillon,5B,0,3,
003,Absentia,5B,,,
"""
AWKWARD = ["007", "7", "a,b", 'say "x"', "=1+1", "'@x", "two\nlines", "王 芳", "a;b", "x\\", "-"]


def random_table(seed):
    rng = random.Random(seed)
    students = {s: (f"name {s}", rng.choice("AB"), rng.randint(-1, 4)) for s in AWKWARD[:-1]}
    topics = ["a\\;b", "分数", "=x", "c, d", "1_2", "[e]"]
    questions = {q: ";".join(rng.sample(topics, rng.randint(0, 3))) for q in AWKWARD}
    rows = [["student", "name", "class", "fold", "question", "concepts", "points", "maximum"]]
    rows[0] += ["time", "assessment"]
    for _ in range(rng.randint(1, 200)):
        student, question = rng.choice(list(students)), rng.choice(AWKWARD)
        maximum = rng.choice([1, 2.5, 10])
        points = rng.choice(["", 0, maximum, round(rng.uniform(0, maximum), 3)])
        time = rng.choice(["", 1.7e9 + rng.randrange(5000) / 8]) if seed % 2 else ""
        test = rng.choice(["", "week 1", "week 2"]) if seed % 3 else ""
        rows.append([student, *students[student], question, questions[question]])
        rows[-1] += [points, maximum, time, test]
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


def content(ktlab, name):
    people = "SELECT s.id, s.name, class, fold FROM students s JOIN datasets d ON d.id = dataset"
    return (
        answers(ktlab, "student, question, assessment, correct, time, points, maximum", name),
        concepts(ktlab, name),
        sorted(query(ktlab, people + " WHERE d.name = ?", name)),
    )


@pytest.mark.parametrize("text", [SHEET, *map(random_table, range(12))], ids=range(13))
def test_export_then_import_gives_the_same_dataset(ktlab, text):
    load(ktlab, text)
    ktlab("dataset", "export", "d", "--format", "questions", "--output", "bank.csv")
    load(ktlab, ktlab("dataset", "export", "d"), "--questions", "bank.csv", name="again")
    assert content(ktlab, "again") == content(ktlab, "d")


def test_pykt_export(ktlab):
    load(ktlab, SHEET)
    text = ktlab("dataset", "export", "d", "--format", "pykt")
    lists = ["0,1", "0,0_1", "1,0", "1788739200000,1788739200000", "1,1"]
    assert text.splitlines()[:2] == [
        "fold,uid,questions,concepts,responses,timestamps,selectmasks",
        "0,0," + ",".join(f'"{items}{",-1" * 198}"' for items in lists),
    ]
    first = ktlab.csv("dataset", "export", "d", "--format", "pykt-concepts")[0]
    assert (first["concepts"][:8], first["is_repeat"][:8]) == ("0,0,1,-1", "0,0,1,-1")
    ids = json.loads(ktlab("dataset", "export", "d", "--format", "pykt-ids"))
    assert (ids["uid"], ids["concepts"]) == ({"001": 0, "002": 1}, {"x": 0, "y": 1})
    assert counts(load(ktlab, text, name="again")) == (2, 2, 2, 4, 2)


def test_exports_keep_files_and_can_hide_names(ktlab):
    load(ktlab, SHEET)
    assert "--force" in ktlab.fails("dataset", "export", "d", "--output", "f.csv")
    assert (ktlab.folder / "f.csv").read_text() == SHEET
    rows = ktlab.csv("dataset", "export", "d", "--pseudonyms")
    students = [row["student"] for row in rows if row["correct"] != "NA"]
    assert "name" not in rows[0] and students == sorted(students)
    ids = json.loads(ktlab("dataset", "export", "d", "--format", "pykt-ids", "--pseudonyms"))
    assert set(ids["uid"]) == set(students) and not set(students) & {"001", "002"}


def test_finding_responses(ktlab):
    load(ktlab, SHEET)
    found = ktlab.csv("dataset", "responses", "d", "--find", "5b right")
    assert [(row["name"], row["points"]) for row in found] == [("Quillon", "3/5")]
    assert "Assessment: 'Quiz', on 2026-09-07" in ktlab("dataset", "show", "d")


def test_correcting_marks_and_concepts(ktlab):
    load(ktlab, SHEET)
    ktlab("dataset", "correct", "d", "001", "Quiz / Q2", "4")
    ktlab("dataset", "correct", "d", "002", "Quiz / Q1", "absent")
    assert "above the maximum" in ktlab.fails("dataset", "correct", "d", "001", "Quiz / Q2", "6")
    assert answers(ktlab, "correct, points") == [(1, 2), (1, 4), (1, 3)]
    ktlab("dataset", "concepts", "d", "Quiz / Q1", "new;y")
    assert "no question 'Q9'" in ktlab.fails("dataset", "concepts", "d", "Q9", "x")
    assert concepts(ktlab)["Quiz / Q1"] == ["new", "y"]
    assert counts(ktlab.json("datasets")[0], "concepts responses") == (3, 3)


def test_one_of_several_attempts_must_be_chosen(ktlab):
    load(ktlab, "student,question,correct\ns,q,0\ns,q,0\n")
    assert "--attempt" in ktlab.fails("dataset", "correct", "d", "s", "q", "1", status=2)
    ktlab("dataset", "correct", "d", "s", "q", "1", "--attempt", "2")
    assert answers(ktlab, "correct") == [(0,), (1,)]


def test_a_forgotten_student_is_nowhere_in_the_files(ktlab):
    crowd = "".join(f"{n},Pupil {n},5C,1,1,1\n" for n in range(100, 2000))
    load(ktlab, SHEET + crowd)
    load(ktlab, SHEET.replace("Quiz", "Later"), "--append")
    assert "--yes" in ktlab.fails("dataset", "forget", "d", "001")
    ktlab("dataset", "forget", "d", "001", "--yes")
    assert counts(ktlab.json("datasets")[0], "students responses") == (1902, 5705)
    assert not any(b"Zebedee" in path.read_bytes() for path in ktlab.folder.glob("workspace.db*"))


def long_table():
    """Three full blocks and a rest, with every kind of time and mark. Each row is unique."""
    rng = random.Random(0)
    rows = ["student,question,points,maximum,time"]
    for n in range(13_000):
        time = 1_700_000_000 + 60 * n + rng.choice([0, 0, 0.123, 50_000_001])
        mark = rng.choice(["0,", "1,", "2.5,4"])
        rows.append(f"s{n // 100},q{n % 100},{mark},{time if n % 7 else ''}")
    return "\n".join(rows) + "\n"


@pytest.mark.parametrize(
    "change, blocks",
    [
        ("dataset show d", 3),
        ("dataset correct d s40 q95 absent", 2),  # the last response of the first block
        ("dataset correct d s40 q96 0/9", 2),
        ("dataset forget d s40 --yes", 1),
        ("import corrected.csv --name d --append --yes", 2),
    ],
)
def test_packed_responses_read_as_their_rows_do(ktlab, change, blocks):
    text = long_table()
    load(ktlab, text)
    header, *rows = text.splitlines()
    ktlab.write("corrected.csv", f"{header}\ns0,q1,9,9,{rows[1].split(',')[-1]}\n")
    ktlab(*change.split())
    assert query(ktlab, "SELECT count(*) FROM response_blocks") == [(blocks,)]
    packed = ktlab("dataset", "export", "d")
    with closing(sqlite3.connect(ktlab.db)) as db, db:
        db.execute("UPDATE response_blocks SET packed = substr(packed, 1, length(packed) - 1)")
    assert ktlab("dataset", "export", "d").splitlines() == packed.splitlines()
    ktlab("dataset", "delete", "d", "--yes")
    assert query(ktlab, "SELECT * FROM response_blocks") == []


@pytest.mark.parametrize("ordered", [False, True])
def test_a_file_of_several_transactions_keeps_its_order(ktlab, ordered):
    rows = [(f"s{n // 500}", f"q{n % 499}", n % 3 % 2) for n in range(270_000)]
    lines = [f"{s},{q},{mark},{n}" for n, (s, q, mark) in enumerate(rows)]
    header = "student,question,correct," + ("order_id" if ordered else "remark")
    load(ktlab, "\n".join([header, *lines, ""]))
    assert answers(ktlab) == rows


def test_deleting_asks_and_then_frees_everything(ktlab):
    load(ktlab, SHEET)
    assert "--yes" in ktlab.fails("dataset", "delete", "d")
    ktlab("dataset", "delete", "d", "--yes")
    for table in ["datasets", "imports", "students", "questions", "assessments", "responses"]:
        assert query(ktlab, f"SELECT * FROM {table}") == []


def test_the_documented_query(ktlab):
    load(ktlab, SHEET, name="maths")
    sql = (ROOT / "docs/workspace.md").read_text().split("```sql")[1].split("```")[0]
    assert query(ktlab, sql) == [("5A", "x", 0.5), ("5A", "y", 0), ("5B", "x", 0.5), ("5B", "y", 1)]
