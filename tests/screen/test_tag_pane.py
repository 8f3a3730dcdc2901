"""The Tag pane."""

import random
import re

import pytest

TRAVEL = "甲乙两车从相距300千米的两地相向而行，每小时共行100千米，几小时后相遇？"
RABBITS = "鸡兔同笼，共有35个头，94只脚，兔有多少只？"


@pytest.fixture
def tag(workbench):
    return lambda *words, **options: workbench(*words, **options).press("F7").wait("Type or paste")


def underlined(screen, row):
    return "".join(
        cell.data for _, cell in sorted(screen.screen.buffer[row].items()) if cell.underscore
    )


def test_a_paste_gets_its_result_with_the_reasons(workbench, look):
    names = ("Arithmetic word problem", "Chickens and rabbits")
    verdict, category = ("算术文字题", "鸡兔同笼") if look.language == "zh" else names
    screen = workbench(*look.options, size=look.size).press("F7").paste(RABBITS)
    screen.wait(re.compile(f"[✓+] {verdict}"), re.compile(f"[✓+] {category}"))
    screen.wait(look("Nearest labelled questions"), re.compile(rf"\d+% {category}"), look("save"))
    assert "兔" in underlined(screen, 2)
    assert not look.ascii or not re.search("[\u2190-\u28ff]", screen.text)
    screen.quit()


def test_the_result_follows_every_key(tag):
    screen = tag().type("如图，求阴影部分的面积").wait("Not an AWP", "Needs a figure")
    screen.wait_until(lambda: screen.cursor == (2 + 22, 2))
    screen.press(*["Backspace"] * 11).wait("Type or paste").wait_gone("Not an AWP")
    screen.type("q17").paste("\tq\x1b[31m").wait("q17")
    screen.press("^U").paste("长" * 11000).wait("longer than")
    screen.press("Esc", "7").wait("No questions to review yet")


def test_several_questions_are_a_list_and_one_key_saves(ktlab, tag):
    screen = tag().paste(TRAVEL).paste(RABBITS)
    screen.wait(
        re.compile("1 甲乙.*AWP +Travel"), re.compile("2 鸡兔.*AWP +Chickens"), "✓ Chickens"
    )
    screen.press("Tab", "Up").wait("✓ Travel").press("^S").wait("Saved to the bank 'saved'")
    (saved,) = ktlab.json("bank", "export", "saved")
    assert (saved["text"], saved["categories"], saved["status"]) == (
        TRAVEL,
        ["travel"],
        "predicted",
    )
    screen.act("save all").wait("wait for review: 1.").press("F8").wait("0 of 2 reviewed")


def test_a_missing_model_says_so_and_the_shipped_one_comes_back(ktlab, workbench):
    ktlab("tagger", "train", ktlab.write("t.csv", "text,label\na b,x\nc d,y\n"), "--output", "m")
    ktlab("tagger", "use", "m")
    ktlab.write("m", "damaged")
    screen = workbench().press("F7").paste(RABBITS).wait("That did not work")
    screen.act("shipped tagger").wait("✓ Chickens and rabbits")


def test_chances_come_through_concepts_that_the_user_can_pick(ktlab, tag):
    draw = random.Random(1)
    rows = [
        f"{student},{concept}{n},{concept},{int(draw.random() < chance)}"
        for student, chance in [("Weak", 0.05), *((f"s{i}", 0.6) for i in range(20))]
        for n in range(10)
        for concept in ("行程问题", "杂题")
    ]
    log = ktlab.write("log.csv", "\n".join(["student,question,concepts,correct", *rows, ""]))
    ktlab("import", log, "--name", "class")
    screen = tag(size=(160, 50)).paste(TRAVEL)
    weakest = ktlab.json("chances", "class", TRAVEL)[0]
    screen.wait("Through 行程问题", re.compile(rf"▸Weak .* {100 * weakest['p']:.0f}% +10"))
    screen.press("^U").paste(RABBITS).wait("No concept of this dataset")
    screen.press("^O").type("杂题").press("Space", "Enter").wait("Through 杂题")
    screen.act("concept map").type("杂题").wait(re.compile(r"杂题 \(chosen\)"))
    screen.press("Esc").act("hide names").wait_gone("Weak")


PAPER = """五年级测试卷
一、选择题（每题2分，共4分）
1. 下面各式中，是方程的是（  ）。
A. 3x+5  B. 2x-1=7
【答案】B
2. 0.6的计数单位是（  ）。
A. 0.1  B. 0.01
二、计算题（每题5分，共5分）
3. 列竖式计算：7.56÷1.8
"""


def test_a_calculation_shows_its_point_as_the_verb_gives_it(ktlab, tag):
    text = "Work out 3/4 + 2/5"
    (tagged,) = ktlab.json("tag", stdin=text)
    point = tagged["points"][0]
    name = next(row["english"] for row in ktlab.json("tagger", "terms") if row["id"] == point)
    screen = tag(size=(160, 50)).paste(text).wait(f"✓ {name[:25]}", "Calculation")
    assert "✗" not in screen.text


def test_one_key_makes_a_paper_a_test_with_concepts(ktlab, tag):
    screen = tag().paste(PAPER).wait("五年级测试卷", re.compile(r"3 列竖式.* 5 +Calculation"))
    screen.press("^N").wait("Make the paper a test").press("Enter").wait("with 3 questions")
    ktlab("paper", ktlab.write("paper.txt", PAPER), "--add-to", "other")
    made, same = (ktlab.json("class", "questions", name) for name in ("my class", "other"))
    assert made == same
    assert [row["question"][-2:] for row in made] == ["Q1", "Q2", "Q3"]
    assert [row["concepts"] for row in made] == [
        row["concepts"] for row in ktlab.json("paper", "paper.txt")
    ]
    assert all(row["concepts"] and row["predicted"] for row in made)
