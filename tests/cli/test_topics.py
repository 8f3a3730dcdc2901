"""Topics and knowledge points, trees of one's own, and the data that teaches them."""

import json
import random
import sys
from collections import Counter

import pytest
from conftest import ROOT

sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "data" / "recipe"))
import answers  # noqa: E402
import sources  # noqa: E402
import syllabus  # noqa: E402
import tables  # noqa: E402
import topics as topic_rows  # noqa: E402

FILES = ROOT / "tests" / "cli" / "tagging"
TAXONOMY = json.loads(syllabus.TAXONOMY.read_text())
QUESTIONS = [row for _, row in syllabus.questions()]
TREE = """Number
  Fractions
    Adding fractions
    Problems
  Percentages
    Problems
Shape
  Volume of a cylinder
  Pythagoras
"""
LEAVES = {
    "Work out 2/7 + 3/5.": "Number > Fractions > Adding fractions",
    "A tin has radius 4 cm and height 9 cm. How much does it hold?": "Shape > Volume of a cylinder",
    "The legs of a right triangle are 9 and 12. Find the hypotenuse.": "Shape > Pythagoras",
    "What is 35% of 80?": "Number > Percentages > Problems",
}


def lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def tag(ktlab, texts, *options):
    return ktlab.json("tag", *options, stdin=lines({"text": text} for text in texts))


def train(ktlab, *words):
    ktlab("tagger", "train", *words, "--output", "own.tagger", "--force")
    return "--model", ktlab.folder / "own.tagger"


def summary(ktlab, *words):
    return {row["measure"]: row["value"] for row in ktlab.json("tagger", "evaluate", *words)}


@pytest.mark.parametrize(
    ("name", "topics"),
    [
        (
            "ordinary-zh.txt",
            "decimals units|time perimeter_area coordinates linear_equations probability decimals "
            "decimals|mixed_operations linear_equations fractions decimals decimals perimeter_area "
            "mixed_operations|multiply_divide|sequences mixed_operations|linear_equations decimals "
            "factors_multiples fractions linear_equations decimals",
        ),
        (
            "ordinary-en.txt",
            "fractions linear_equations polynomials perimeter_area|circles units ratio_proportion "
            "percentages ratio_proportion|decimals triangles probability sequences triangles",
        ),
    ],
)
def test_every_ordinary_question_gets_its_topic(ktlab, name, topics):
    for row, right in zip(ktlab.json("tag", FILES / name), topics.split(), strict=True):
        assert set(row["topics"]) & set(right.split("|")), row


def test_a_calculation_is_shown_by_its_point_form_and_grade(ktlab):
    (row,) = tag(ktlab, ["列竖式计算：9.36÷2.4"])
    assert (row["points"], row["form"], row["grade"]) == (["decimal_division"], "calculation", 5)
    shown = ktlab("tag", stdin="Work out 3/4 + 2/5.")
    assert "Fractions > Adding and subtracting fractions" in shown
    assert "Verdict" not in shown and "Categories" not in shown


def test_none_is_an_answer(ktlab):
    for row in tag(ktlab, ["今天天气怎么样", "Who wrote Hamlet?"]):
        assert (row["topics"], row["points"], row["form"], row["grade"]) == ([], [], None, None)
    assert [row["categories"] for row in ktlab.json("tag", FILES / "no-category.txt")] == [[], []]


def test_plain_english_sums_take_one_step(ktlab):
    assert all("one_step" in row["labels"] for row in ktlab.json("tag", FILES / "one-step-en.txt"))


def test_an_answer_changes_nothing_and_a_statement_is_no_problem(ktlab):
    story = "小明有12个苹果，平均分给3个朋友"
    asked = story + "，每人分到几个？"
    endings = ["", "【答案】4【解析】12÷3=4（个）", " 答案：4", "\n【解析】够分吗？"]
    plain, *others, statement = tag(ktlab, [*(asked + end for end in endings), story], "--all")
    assert others == [plain] * 3 and plain["verdict"] == "awp" != statement["verdict"]


def test_no_term_is_given_under_its_threshold_or_beside_one_that_it_excludes(ktlab):
    draw = random.Random(0)
    texts = [row["text"] for row in QUESTIONS]
    muddled = [draw.choice(texts)[:25] + draw.choice(texts)[-25:] for _ in range(1500)]
    terms = {row["id"]: row for row in ktlab.json("tagger", "terms")}
    for row in tag(ktlab, muddled):
        for kind in "categories", "labels", "topics":
            for place, name in enumerate(row[kind]):
                least = terms[name]["further" if place else "threshold"]
                assert row["probabilities"][name] >= least - 0.006 > 0.04
        assert {terms[point]["parent"] for point in row["points"]} <= set(row["topics"])
        assert not {"one_step", "mixed_ops"} <= set(row["labels"])
        assert row["verdict"] != "not_math" or not row["topics"]


def test_held_out_syllabus_questions_are_tagged_above_a_floor(ktlab):
    """A small model, to be quick. Guessing would get about 0.05, 0.01 and 0.3."""
    rows = [{"text": r["text"], "topics": r["point"], "form": r["form"]} for r in QUESTIONS]
    random.Random(0).shuffle(rows)
    options = ["--from-scratch", "--epochs", 4, "--tuning-folds", 0, "--megabytes", 5]
    model = train(ktlab, ktlab.write("some.jsonl", lines(rows[:5000])), *options)
    got = summary(ktlab, ktlab.write("rest.jsonl", lines(rows[5000:6500])), *model)
    assert got["topic_top1"] > 0.7 and got["point_top1"] > 0.5 and got["form_top1"] > 0.75
    assert got["strand_top1"] > got["topic_top1"] > got["point_top1"]


def test_held_out_word_problems_are_tagged_above_a_floor(ktlab):
    """Whole files are held out. The commonest verdict and category would get 0.6 and 0.3."""
    rows = [vars(row) for row in sources.corpus_rows([]) if "borders" not in row.source]
    held = [row for row in rows if row["source"].endswith("-03")]
    rest = random.Random(0).sample([row for row in rows if not row["source"].endswith("-03")], 6000)
    options = ["--from-scratch", "--epochs", 4]
    model = train(ktlab, ktlab.write("some.jsonl", lines(rest)), *options)
    got = summary(ktlab, ktlab.write("held.jsonl", lines(held)), *model)
    assert got["verdict"] > 0.8 and got["category_f1"] > 0.7 and got["label_f1"] > 0.8


def test_a_tree_works_from_its_names_alone_and_scores_roll_up(ktlab):
    model = train(ktlab, "--taxonomy", ktlab.write("tree.txt", TREE))
    assert [row["categories"][:1] for row in tag(ktlab, LEAVES, *model)] == [
        [x] for x in LEAVES.values()
    ]
    rows = [{"text": text, "categories": leaf} for text, leaf in LEAVES.items()]
    rows[0]["categories"] = "Number > Fractions > Problems"  # right down to level 2
    rows[1]["categories"] = "Pythagoras"  # right at level 1
    rows[2]["categories"] = "Number"  # wrong, and says nothing of the lower levels
    got = summary(ktlab, ktlab.write("held.jsonl", lines(rows)), *model)
    by_level = [got[key] for key in ("category_level_1_top1", "category_level_2_top1", "top1")]
    assert by_level == pytest.approx([3 / 4, 2 / 3, 1 / 3], abs=1e-3)


def test_one_example_leaves_the_other_names_working(ktlab):
    text, leaf = next(iter(LEAVES.items()))
    one = ktlab.write("one.jsonl", lines([{"text": text, "categories": leaf}]))
    model = train(ktlab, one, "--taxonomy", ktlab.write("tree.txt", TREE))
    found = [row["categories"][:1] for row in tag(ktlab, LEAVES, *model)]
    assert found == [[leaf] for leaf in LEAVES.values()]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.md", "# 数\n## 分数\n- 加法\n- 应用\n## 小数\n- 应用\n# 图形\n"),
        (
            "t.txt",
            "\ufeff一、数\r\n1. 分数\r\n1.1 加法\r\n1.2 应用\r\n"
            "2. 小数\r\n2.1 应用\r\n二、图形\r\n",
        ),
        ("t.txt", "数>分数>加法\n数 > 分数 > 应用\n数 > 小数 > 应用\n图形\n"),
        (
            "t.csv",
            "序号,一级,二级,三级知识点,备注\n1,数,分数,加法,x\n2,,,应用,\n3,,小数,应用,\n4,图形,,,\n",
        ),
        ("t.csv", "数,分数,加法\n数,分数,应用\n数,小数,应用\n图形,,\n"),
        (
            "t.csv",
            "id,name,parent\n1,数,\n2,分数,1\n3,加法,2\n4,应用,2\n5,小数,1\n6,应用,5\n7,图形,\n",
        ),
    ],
)
def test_a_tree_is_read_from_an_outline_or_a_sheet(ktlab, name, content):
    model = train(ktlab, "--taxonomy", ktlab.write(name, content), "--from-scratch")
    terms = ktlab.json("tagger", "terms", *model)
    paths = ["数", "数>分数", "数>分数>加法", "数>分数>应用", "数>小数", "数>小数>应用", "图形"]
    assert [row["id"].replace(" ", "") for row in terms] == paths
    assert [row["chinese"] for row in terms] == [path.split(">")[-1] for path in paths]


def test_a_faulty_tree_is_refused(ktlab):
    for terms, message in [
        ([{"id": "a", "parent": "b"}, {"id": "b", "parent": "a"}], "circle"),
        ([{"id": "a"}, {"id": "b", "parent": "c"}], "entry 2: the parent 'c'"),
        ([{"id": "a"}, {"id": "a"}], "two different terms"),
    ]:
        path = ktlab.write("t.json", json.dumps({"categories": terms}))
        assert message in ktlab.fails("tagger", "train", "--taxonomy", path, "--output", "m")
    shared = ktlab.write("q.csv", "text,categories\nWhat is 5% of 20?,Problems\n")
    words = [shared, "--taxonomy", ktlab.write("tree.txt", TREE), "--output", "m"]
    assert "'Problems'" in ktlab.fails("tagger", "train", *words)


def test_three_examples_teach_a_term_and_other_questions_get_none(ktlab):
    kinds = {"travel": "甲", "work": "乙", "profit": "丙", "age": "丁"}
    corpus = [row for row in sources.corpus_rows([]) if row.source.startswith("zh-papers")]
    random.Random(1).shuffle(corpus)
    own = {name: [r.text for r in corpus if r.categories == kind] for kind, name in kinds.items()}
    taught = [{"text": text, "categories": name} for name in own for text in own[name][:3]]
    asked = [{"text": text, "categories": name} for name in own for text in own[name][3:23]]
    model = train(ktlab, ktlab.write("few.jsonl", lines(taught)))
    assert summary(ktlab, ktlab.write("more.jsonl", lines(asked)), *model)["top1"] > 0.7
    assert not any(row["categories"] for row in ktlab.json("tag", FILES / "off-topic.txt", *model))


def test_a_new_term_takes_only_its_own_questions_and_evaluation_would_show_a_flood(ktlab):
    term = {"id": "matching", "en": "Matching parts", "zh": "配套问题"}
    extended = TAXONOMY | {"categories": [*TAXONOMY["categories"], term]}
    words = [FILES / "new-category.csv", "--taxonomy", ktlab.write("t.json", json.dumps(extended))]
    model = train(ktlab, *words)
    own = ktlab.json("tag", FILES / "new-category-test.csv", *model)
    assert sum("matching" in row["categories"] for row in own) >= 4
    others = ["36+47=", *(FILES / "ordinary-zh.txt").read_text().splitlines()]
    before, after = tag(ktlab, others), tag(ktlab, others, *model)
    for key in "categories", "points", "verdict":
        assert [row[key] for row in after] == [row[key] for row in before]
    assert summary(ktlab, FILES / "new-category-test.csv", *model)["new_terms_on_sample"] < 0.01

    flooding = train(ktlab, *words, "--background", "no", "--rate", 30)
    assert summary(ktlab, FILES / "new-category-test.csv", *flooding)["new_terms_on_sample"] > 0.1
    sums = ktlab.write("sums.csv", "text,verdict,categories\n" + f"{others[-1]},no_scenario,-\n")
    wrong = ktlab.json("tagger", "evaluate", sums, *model, "--show", "terms")
    assert [row["precision"] for row in wrong if row["id"] == "profit"] == [0]


def test_the_checker_finds_wrong_answers():
    assert answers.holds("3/4+0.1", "17/20") and answers.holds("(x+2)*(x-2)==x**2-4", "A")
    assert answers.holds("sqrt(8)==2*sqrt(2)", "2√2") and answers.holds("(1/4,6*2)", "25%，12个")
    assert not answers.holds("3/4+0.1", "0.84") and not answers.holds("(x+2)**2==x**2+4", "A")


def test_the_syllabus_is_sound_and_complete():
    assert [*answers.mistakes()] == []
    assert syllabus.TAXONOMY.read_text() == syllabus.taxonomy_text()
    points = [term["id"] for term in TAXONOMY["topics"] if "grade" in term]
    counts = Counter((row["point"], row["language"]) for row in QUESTIONS)
    assert len(points) >= 180
    assert [p for p in points if counts[p, "zh"] < 40 or counts[p, "en"] < 25] == []


def test_the_wordings_and_the_labelled_points_name_known_terms():
    known = {term["id"] for term in TAXONOMY["topics"]}
    wordings = [*topic_rows.wording_rows()]
    assert len({row.text for row in wordings}) == len(wordings) > 20000
    assert {name for row in wordings for name in row.topics.split(",")} <= known
    labels = [row for path in tables.DATA.glob("labels/points/*") for row in tables.read_tsv(path)]
    assert {name for row in labels for name in row["topics"].split("|")} <= known | {"-"}
