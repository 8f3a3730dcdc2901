"""`ktlab paper`: a pasted test becomes its numbered questions."""

import pytest
from conftest import ROOT

PAPER = ROOT / "tests" / "cli" / "tagging" / "test-paper.txt"


def split(ktlab, text, *keys):
    rows = ktlab.json("paper", stdin=text)
    return [tuple(row[key] for key in keys) for row in rows]


def test_a_paper_has_its_numbers_sections_marks_and_options(ktlab):
    rows = ktlab.json("paper", PAPER)
    assert [row["question"] for row in rows] == [str(n) for n in range(1, 17)]
    sections = ["填空题"] * 4 + ["选择题"] * 2 + ["计算题"] * 4 + ["解决问题"] * 6
    assert [row["section"] for row in rows] == sections
    assert [row["marks"] for row in rows] == [1, 2, 1, 1, 2, 2] + [None] * 10
    assert [rows[4][letter] for letter in "ABCDE"] == ["3x+5", "4+6=10", "2x-1=7", "x>3", None]
    assert [rows[5][letter] for letter in "ABCD"] == ["红球", "白球", "一样大", None]
    assert rows[4]["text"] == "下面各式中，是方程的是（  ）。" and rows[4]["form"] == "choice"
    assert rows[10]["text"].endswith("\n应付多少元？") and "（2）相遇时" in rows[14]["text"]
    assert rows[6]["points"] == "decimal_division" and all(row["concepts"] for row in rows)


def test_an_english_paper_with_a_cover_and_marks_on_its_questions(ktlab):
    paper = """Year 7 Autumn Test
Name: ________
Instructions:
1. Write in black ink.
2. Do not use a calculator.
Section A: Multiple choice (2 marks each)
1. Which of these is prime?
A) 9
B) 11
C) 15
Page 1 of 2
Section B (9 marks)
2 Work out 3/4 + 1/8. [3 marks]
3. A pen costs 40p.
(a) What do 3 pens cost? (1 mark)
(b) How many can you buy with £2? (2 marks)
4. Solve 2x + 1 = 9.
Answer: ________
"""
    assert split(ktlab, paper, "question", "section", "marks", "B", "answer") == [
        ("1", "Multiple choice", 2, "11", None),
        ("2", "Section B", 3, None, None),
        ("3", "Section B", 3, None, None),
        ("4", "Section B", 3, None, None),
    ]
    assert split(ktlab, paper, "text")[1::2] == [("Work out 3/4 + 1/8.",), ("Solve 2x + 1 = 9.",)]


def test_answers_and_explanations_are_told_from_the_question(ktlab):
    paper = """1.（4分）小明有12个苹果，平均分给3个朋友，每人分到几个？【答案】4【解析】12÷3=4（个）
2. 解方程：2x=10
【分析】两边同除以2。
1. 写出2x÷2=10÷2。
【答案】x=5
3.125×8=
"""
    assert split(ktlab, paper, "text", "marks", "answer", "explanation") == [
        ("小明有12个苹果，平均分给3个朋友，每人分到几个？", 4, "4", "12÷3=4（个）"),
        ("解方程：2x=10", None, "x=5", "两边同除以2。\n1. 写出2x÷2=10÷2。"),
        ("125×8=", None, None, None),
    ]


def test_numbers_that_start_again_and_a_key_at_the_end(ktlab):
    paper = """一、选择题
1. 最小的质数是（ ）A.1 B.2 C.3
2. 最小的合数是（ ）A.2 B.3 C.4
二、口算
1. 3+4=  2. 2.5×2=  3. 9-1=
参考答案
一、1-2 BC
二、1. 7  2. 5
3. 8
"""
    assert split(ktlab, paper, "question", "answer") == [
        ("1-1", "B"), ("1-2", "C"), ("2-1", "7"), ("2-2", "5"), ("2-3", "8"),
    ]  # fmt: skip


def test_what_only_looks_like_a_heading_or_a_number_is_a_question(ktlab):
    paper = "一、小明有5本书，又买了3本，一共有多少本？\n二、3.5米长的绳子剪去1米，还剩几米？\n"
    assert split(ktlab, paper, "question", "section") == [("1", None), ("2", None)]
    assert split(ktlab, "7.56÷1.8=\n3.2×5=\n", "text") == [("7.56÷1.8=",), ("3.2×5=",)]
    assert "no question" in ktlab.fails("paper", stdin="姓名：____\n")


def test_a_paper_or_a_list_in_another_encoding(ktlab):
    path = ktlab.folder / "old.txt"
    path.write_bytes(
        "小明有12个苹果，分给3人，每人几个？\r\n\r\n3,4和5的和是多少？\r\n".encode("gb18030")
    )
    for verb in "paper", "tag":
        rows = ktlab.json(verb, path, "--encoding", "GB18030")
        assert [bool(row["topics"]) for row in rows] == [True, True]


@pytest.mark.parametrize(
    ("paper", "texts"),
    [
        ("1．口算4题。\n2.5×4＝\n", ["口算4题。\n2.5×4＝"]),
        ("1. Work out\n2.5 × 4\n3.6 ÷ 6\n", ["Work out\n2.5 × 4\n3.6 ÷ 6"]),
        ("1. 算2题。\n0.5×4=\n2.5×4=\n", ["算2题。\n0.5×4=\n2.5×4="]),
        ("1. 7×8=\n2.5×4=\n3.6÷6=\n2. 9-1=\n", ["7×8=\n2.5×4=\n3.6÷6=", "9-1="]),
        ("1. 7×8=\n2.5×4=\n3. 9-1=\n", ["7×8=", "5×4=", "9-1="]),
    ],
)
def test_a_decimal_is_told_from_a_questions_number(ktlab, paper, texts):
    assert split(ktlab, paper, "text") == [(text,) for text in texts]


@pytest.mark.parametrize(
    ("heading", "marks"),
    [
        ("二、解决问题（第1题5分，第2、3题各9分）", [5, 9, 9]),
        ("二、解决问题（第1，2小题每题4分，共15分）", [4, 4, 7]),
        ("二、解决问题（1~2题每题3分，其余每题6分）", [3, 3, 6]),
        ("二、解决问题（第2题每空2分，第1题和第3题共9分）", [None, 4, None]),
        ("二、解决问题（第1～3题各4分）", [4, 4, 4]),
        ("二、解决问题（共3题，每题2分）", [2, 2, 2]),
        ("二、解决问题（3小题，每小题2分，共6分）", [2, 2, 2]),
        ("Section B: 解决问题 (Questions 1-2: 2 marks each, Q3 5 marks)", [2, 2, 5]),
    ],
)
def test_a_heading_may_give_marks_by_number(ktlab, heading, marks):
    paper = f"{heading}\n1. 3+4=?\n2. 5+( )=( )\n3. 7+8=?\n"
    assert split(ktlab, paper, "section", "marks") == [("解决问题", m) for m in marks]


@pytest.mark.parametrize(
    ("rest", "marks", "answer"),
    [
        ("Answer: ________ [3]", 3, None),
        ("Answer ........ [1 mark]", 1, None),
        ("Answer: x = ______ cm (2 marks)", 2, None),
        ("[2]\nAnswer: £______", 2, None),
        ("………… (2)", 2, None),
        ("答：______（4分）", 4, None),
        ("Answer: 11 [3]", 3, "11"),
        ("Answer: __11__", None, "__11__"),
    ],
)
def test_a_space_for_the_answer_is_no_answer(ktlab, rest, marks, answer):
    paper = f"1. Find the sum of 5 and 6.\n{rest}\n2. Find 1 + 8.\n"
    assert split(ktlab, paper, "text", "marks", "answer") == [
        ("Find the sum of 5 and 6.", marks, answer), ("Find 1 + 8.", None, None)
    ]  # fmt: skip


def test_parts_go_on_after_a_space_for_the_answer(ktlab):
    paper = "1. x = 3.\n(a) Find 2x.\nAnswer: ____ [1]\n(b) Find 3x.\nAnswer: ____ [2]\n"
    ((text, marks, answer),) = split(ktlab, paper, "text", "marks", "answer")
    assert text.endswith("(b) Find 3x.") and (marks, answer) == (3, None)


@pytest.mark.parametrize(
    ("question", "option"),
    [
        ("Which number is prime?\n(a) 9\t(b) 15\t(c) 17\t(d) 21", "15"),
        ("What is a shape with 3 sides?\na) square\nb) triangle\nc) kite", "triangle"),
        ("Half of 8 is ____.\na. 2\nb. 4\nc. 6", "4"),
        ("Round to the nearest ten: (a) 34 (b) 56 (c) 78", None),
        ("What is half of each number? (a) 34 (b) 56 (c) 78", None),
        ("Which is longer? (a) Measure it. (b) Find its half. (c) Draw it.", None),
    ],
)
def test_small_letters_mark_options_or_parts(ktlab, question, option):
    assert split(ktlab, f"1. {question}\n", "B") == [(option,)]
