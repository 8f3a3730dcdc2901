"""Reading question banks as people save them, and writing them back."""

import csv
import gzip
import io
import json

import openpyxl
import pytest

TRAIN = "一列火车3小时行240千米，每小时行多少千米？"
PENS = 'Ann has 3 "red" pens, and buys 4. How many has she now?'
CLEAN = [
    {"id": "007", "text": TRAIN, "verdict": "awp", "categories": ["travel", "ratio"]},
    {"id": "q2", "text": PENS, "verdict": "awp", "categories": ["basic"]},
    {"id": "q3", "text": "今天天气怎么样", "verdict": "not_math", "categories": []},
    {"id": "q4", "text": "爸爸今年36岁"},
]
HEADER = ["id", "text", "verdict", "categories"]
ROWS = [
    ["007", TRAIN, "awp", "travel;ratio"],
    ["q2", PENS, "awp", "basic"],
    ["q3", "今天天气怎么样", "not_math", "-"],
    ["q4", "爸爸今年36岁", "", ""],
]


def as_csv(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def as_xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def with_categories(*cells):
    return [[*row[:3], cell] for row, cell in zip(ROWS, cells, strict=True)]


def stored(ktlab, name="b", keys=("id", "text", "verdict", "categories", "labels")):
    return [{k: row[k] for k in keys if k in row} for row in ktlab.json("bank", "export", name)]


def load(ktlab, content, *options, file="bank.csv", name="b"):
    return ktlab.run("bank", "import", ktlab.write(file, content), "--name", name, *options).stderr


def refusal(ktlab, content, *options, file="bank.csv"):
    message = ktlab.fails("bank", "import", ktlab.write(file, content), "--name", "b", *options)
    assert ktlab.json("banks") == []
    return message


JSON_LINES = "".join(json.dumps(row) + "\n" for row in CLEAN)
SAME_BANK = {
    "csv": as_csv([HEADER, *ROWS]),
    "question is the id": as_csv([["question", "Question Text", "Verdict", "Category"], *ROWS]),
    "excel": "\ufeff" + as_csv([HEADER, *ROWS, ["", "", "", ""]], delimiter=";"),
    "titled": as_csv([["三年级题库"], [], ["编号", "题干", "判定", "类别"], *ROWS], delimiter="\t"),
    "joined": as_csv([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "names": as_csv([HEADER, *with_categories("相遇问题、比例应用题", "Basic", "无", "N/A")]),
    "pandas": as_csv([HEADER, *with_categories("['ratio', 'travel']", "['basic']", "[]", "nan")]),
    "jsonl": JSON_LINES,
    "gzip": gzip.compress(JSON_LINES.encode()),
    "xlsx": as_xlsx(说明=[["请勿修改"]], 题库=[HEADER, *ROWS]),
}


@pytest.mark.parametrize("form", SAME_BANK)
def test_every_form_gives_the_same_bank(ktlab, form):
    load(ktlab, SAME_BANK[form])
    assert stored(ktlab) == CLEAN


def test_names_count_for_their_own_kind_whatever_the_column(ktlab):
    load(ktlab, "题目,知识点1,知识点2,是否应用题\n甲,行程问题,,是\n乙,小数,多位数的加减法,否\n")
    assert stored(ktlab, keys=["verdict", "categories", "labels"]) == [
        {"verdict": "awp", "categories": ["travel"]},
        {"verdict": "!awp", "labels": ["add_sub", "multi_digit", "decimal"]},
    ]


def test_unusual_headings_need_a_map_and_the_others_are_kept(ktlab):
    content = f"Wording,Topic,Year\n{TRAIN},travel,3\n"
    assert "--map text=COLUMN" in refusal(ktlab, content)
    assert "the column 'Kind'" in refusal(ktlab, content, "--map", "text=Wording,id=Kind")
    assert "as they are: Year" in load(ktlab, content, "--map", "text=Wording,categories=Topic")
    assert stored(ktlab, keys=["text", "categories"]) == [{"text": TRAIN, "categories": ["travel"]}]


def test_a_text_file_is_a_list_or_fasttext(ktlab):
    load(ktlab, f"{PENS}\n\n{TRAIN}\n", file="list.txt")
    assert stored(ktlab, keys=["text", "categories"]) == [{"text": PENS}, {"text": TRAIN}]
    lines = '__label__bread __label__yeast Why, "oh why" no rise?\nhow long __label__eggs\n'
    assert "own 3 labels" in load(ktlab, lines, file="cooking.txt", name="c")
    assert stored(ktlab, "c", ["text", "categories"]) == [
        {"text": 'Why, "oh why" no rise?', "categories": ["bread", "yeast"]},
        {"text": "how long", "categories": ["eggs"]},
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("q5,甲,awp,travle", "line 6: unknown label 'travle'"),
        ("q5,甲,awp,basic;age", "line 6: 'basic' and 'age' exclude each other"),
        ("q5,,awp,age", "line 6: the row has labels and no question"),
        ("q5,one, two,awp,age", "line 6: the row has more cells than the header"),
        ("q5," + "长" * 11000 + ",,", "line 6"),
    ],
    ids=range(5),
)
def test_a_bad_row_is_named_and_need_not_lose_the_others(ktlab, row, message):
    content = SAME_BANK["csv"] + row + "\n"
    assert message in refusal(ktlab, content)
    assert message in load(ktlab, content, "--skip-bad")
    assert stored(ktlab) == CLEAN


def test_ambiguous_and_damaged_files_are_refused(ktlab):
    two = as_xlsx(上册=[HEADER, *ROWS[:2]], 下册=[HEADER, *ROWS[2:]])
    assert "'上册' and '下册'" in refusal(ktlab, two)
    assert "two questions have the id 'q2'" in refusal(ktlab, SAME_BANK["csv"] + "q2,other,,\n")
    assert "holds no question" in refusal(ktlab, "id,text\n")
    assert "cut short" in refusal(ktlab, SAME_BANK["csv"] + "q5,半")
    assert "UTF-8" in refusal(ktlab, SAME_BANK["csv"].encode("gb18030"))
    load(ktlab, two, "--sheet", "下册")
    assert stored(ktlab) == CLEAN[2:]


def test_importing_again_adds_only_what_is_new_and_keeps_decisions(ktlab):
    load(ktlab, as_csv([HEADER, *ROWS[:2]]))
    ktlab("review", "correct", "b", "q2", "--categories", "age")
    assert "Added to 'b': 2" in load(ktlab, SAME_BANK["csv"])
    assert [row.get("categories") for row in stored(ktlab)] == [
        ["travel", "ratio"], ["age"], [], None
    ]  # fmt: skip
    path = ktlab.write("other.csv", "id,text\nnew,丙\nq2,another text\n")
    assert "another question with the id 'q2'" in ktlab.fails("bank", "import", path, "--name", "b")
    assert len(stored(ktlab)) == 4


@pytest.mark.parametrize("file", ["out.csv", "out.jsonl"])
def test_an_export_reads_back_and_runs_no_formula(ktlab, file):
    extra = {"id": "=1+1", "text": "=HYPERLINK(1)\n\x1b[2J", "categories": ["age", "?"]}
    load(ktlab, JSON_LINES + json.dumps(extra) + "\n")
    ktlab("bank", "export", "b", "--output", file)
    assert "--force" in ktlab.fails("bank", "export", "b", "--output", file)
    ktlab("bank", "import", file, "--name", "copy")
    assert stored(ktlab, "copy") == [*CLEAN, extra]
    assert ktlab.csv("bank", "export", "b")[-1]["text"].startswith("'=")


def test_another_classifiers_labels_wait_to_be_confirmed(ktlab):
    load(ktlab, JSON_LINES, "--classifier", "svm")
    ktlab("review", "accept", "b", "q2")
    statuses = [row["status"] for row in ktlab.json("bank", "export", "b")]
    assert statuses == ["predicted", "accepted", "predicted", "unlabelled"]
    (trusted,) = ktlab.json("bank", "export", "b", "--trusted")
    assert (trusted["id"], trusted["source"]) == ("q2", "svm")


def test_a_saved_question_is_near_only_once_a_person_confirms_it(ktlab):
    ktlab("bank", "add", "saved", TRAIN)
    ktlab("bank", "add", "saved", TRAIN)
    (saved,) = ktlab.json("bank", "export", "saved")
    assert (saved["status"], saved["verdict"]) == ("predicted", "awp")
    assert {row["bank"] for row in ktlab.json("nearest", TRAIN)} == {None}
    only_ages = ["--categories", "age", "--labels", "-", "--topics", "-"]
    ktlab("review", "correct", "saved", saved["id"], *only_ages)
    nearest = ktlab.json("nearest", TRAIN.replace("240", "999"))[0]
    assert nearest == {"similarity": 1, "bank": "saved", "terms": "Ages", "text": TRAIN}


def test_deleting_asks_first(ktlab):
    load(ktlab, JSON_LINES)
    assert "4 questions" in ktlab.fails("bank", "delete", "b")
    ktlab("bank", "delete", "b", "--yes")
    assert "no bank named 'b'" in ktlab.fails("review", "queue", "b")
