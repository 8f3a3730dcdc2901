"""The join of tagging to tracing."""

import sqlite3

import pytest

TRAINS = [
    f"甲乙两车从相距{km}千米的两地同时出发，相向而行，甲车每小时行40千米，乙车每小时行60千米，几小时后相遇？"
    for km in (200, 300, 400, 500)
]
CAGES = [f"鸡兔同笼，共有{n}个头，94只脚，鸡和兔各有多少只？" for n in (30, 35, 40)]
TREES = "在一条长100米的小路一边植树，每隔5米栽一棵，两端都栽，一共要栽多少棵树？"
QUESTIONS = {
    "t1": ("相遇问题", TRAINS[0]),
    "t2": ("相遇问题", TRAINS[1]),
    "c1": ("Unit 7", CAGES[0]),
    "c2": ("Unit 7", CAGES[1]),
    "new-train": ("", TRAINS[2]),
    "new-cage": ("", CAGES[2]),
    "new-trees": ("", TREES),
}


@pytest.fixture(autouse=True)
def dataset(ktlab):
    """Even students solve only the questions about trains, and odd ones only the others."""
    lines = ["student,question,concepts,text,correct\n"]
    for s in range(30):
        for question, (concept, text) in [*QUESTIONS.items()] * 3:
            right = (text in TRAINS) == (s % 2 == 0)
            lines.append(f"{s},{question},{concept},{text},{int(right)}\n")
    ktlab("import", ktlab.write("class.csv", "".join(lines)), "--name", "class")


def concepts(ktlab):
    rows = ktlab.json("class", "questions", "class")
    return {row["question"]: (row["concepts"], row["predicted"]) for row in rows}


def points_of(ktlab, text):
    """The names of the knowledge points that the tagger gives, as a list of concepts."""
    names = {row["id"]: row["english"] for row in ktlab.json("tagger", "terms")}
    return ";".join(names[point] for point in ktlab.json("tag", stdin=text)[0]["points"])


def links(ktlab):
    made = points_of(ktlab, TREES).split(";")
    rows = ktlab.json("concepts", "links", "class")
    rows = [r for r in rows if r["source"] != "none" and r["concepts"] not in made]
    return {r["category"]: (r["source"], r["concepts"]) for r in rows}


def test_the_map_fills_itself_and_can_be_edited(ktlab):
    automatic = {"travel": ("alias", "相遇问题"), "chicken_rabbit": ("questions", "Unit 7")}
    assert links(ktlab) == automatic
    ktlab("concepts", "link", "class", "行程问题", "Unit 7")
    ktlab("concepts", "link", "class", "chicken_rabbit", "--none")
    assert links(ktlab) == {"travel": ("chosen", "Unit 7"), "chicken_rabbit": ("chosen", "")}
    for category in automatic:
        ktlab("concepts", "link", "class", category, "--automatic")
    assert links(ktlab) == automatic
    assert "no concept 'Unit 9'" in ktlab.fails("concepts", "link", "class", "travel", "Unit 9")


def test_fitting_tags_the_questions_and_sends_them_to_review(ktlab):
    ktlab("fit", "class")
    found = concepts(ktlab)
    assert found["t1"] == ("相遇问题", 0)
    assert found["new-train"] == ("相遇问题", 1) and found["new-cage"] == ("Unit 7", 1)
    assert found["new-trees"] == (points_of(ktlab, TREES), 1)
    waiting = ktlab.json("review", "queue", "class", "--by", "all")
    assert {row["id"] for row in waiting} == {"new-train", "new-cage", "new-trees"}
    before = ktlab.json("datasets")
    assert "waiting for review" not in ktlab.run("concepts", "tag", "class").stderr
    assert ktlab.json("datasets") == before


def test_decisions_reach_the_next_training_run(ktlab):
    ktlab("concepts", "tag", "class")
    ktlab("review", "accept", "class", "new-cage")
    ktlab("review", "correct", "class", "new-trees", "--categories", "travel")
    ktlab("train", "class", "--epochs", 1)
    found = concepts(ktlab)
    assert (found["new-cage"], found["new-trees"]) == (("Unit 7", 0), ("相遇问题", 0))
    ktlab("review", "undo", "class")
    ktlab("concepts", "tag", "class")
    assert concepts(ktlab)["new-trees"] == (points_of(ktlab, TREES), 1)


def test_chances_on_a_new_question_follow_its_concepts(ktlab):
    ktlab("fit", "class")
    chances = ktlab.json("chances", "class", TRAINS[3])
    assert [int(row["student"]) % 2 for row in chances] == [1] * 15 + [0] * 15
    assert {(row["concepts"], row["answers"]) for row in chances} == {("相遇问题", 9)}
    untaught = "抛物线y=x²-2x+3的顶点坐标是____。"
    assert "ktlab concepts link class" in ktlab.fails("chances", "class", untaught)


DIVISION, AREA = "列竖式计算：7.56÷1.8", "一个三角形的底是8厘米，高是5厘米，面积是多少平方厘米？"


def import_texts(ktlab, *texts):
    rows = [f"{s},q{i},{text},{s % 2}\n" for s in range(4) for i, text in enumerate(texts)]
    path = ktlab.write("texts.csv", "student,question,text,correct\n" + "".join(rows))
    ktlab("import", path, "--name", "texts")
    ktlab("concepts", "tag", "texts")


def concepts_of_texts(ktlab):
    return [
        (row["concepts"], row["predicted"]) for row in ktlab.json("class", "questions", "texts")
    ]


def test_texts_get_knowledge_points_and_their_strands(ktlab):
    import_texts(ktlab, DIVISION, AREA)
    names = {row["id"]: row["english"] for row in ktlab.json("tagger", "terms")}
    points = [row["points"] for row in ktlab.json("tag", stdin=f"{DIVISION}\n{AREA}\n")]
    assert concepts_of_texts(ktlab) == [(";".join(names[p] for p in ids), 1) for ids in points]
    with sqlite3.connect(ktlab.db) as db:
        strands = dict(db.execute("SELECT concept, strand FROM strands"))
    assert [strands[names[ids[0]]] for ids in points] == [names["number"], names["shape_space"]]


def test_a_new_tagger_tags_again_what_nobody_has_reviewed(ktlab):
    import_texts(ktlab, DIVISION, AREA)
    ktlab("review", "accept", "texts", "q0")
    (accepted, _), shipped = concepts_of_texts(ktlab)
    for names in (("sums", "shapes"), ("shapes", "sums")):  # new terms, and then the same ones
        own = ktlab.write("own.csv", f"text,categories\n{DIVISION},{names[0]}\n{AREA},{names[1]}\n")
        ktlab("tagger", "train", own, "--own-labels", "--output", "own.tagger", "--force")
        ktlab("tagger", "use", "own.tagger")
        assert concepts_of_texts(ktlab) == [(accepted, 0), (names[1], 1)]
    assert {row["concepts"] for row in ktlab.json("chances", "texts", AREA)} == {"sums"}
    ktlab("tagger", "use")
    assert concepts_of_texts(ktlab) == [(accepted, 0), shipped]


def test_a_decision_reaches_the_dataset_at_once_and_only_once(ktlab):
    import_texts(ktlab, DIVISION)
    ktlab("review", "correct", "texts", "q0", "--topics", "percentages")
    assert concepts_of_texts(ktlab) == [("Percentages", 0)]
    ktlab("dataset", "concepts", "texts", "q0", "Decimals")
    ktlab("concepts", "tag", "texts")
    assert concepts_of_texts(ktlab) == [("Decimals", 0)]
