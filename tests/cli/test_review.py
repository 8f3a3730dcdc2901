"""The review desk's queues, decisions, agreement and retraining."""

import json
import random
import re
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

TOPICS = {
    "bread": "flour yeast dough oven crust loaf knead rise",
    "soup": "broth ladle simmer stock onion bowl carrot pot",
    "tea": "leaves kettle steep cup green milk mint brew",
    "fish": "salmon fillet bones scale grill trout lemon fin",
}
FILLER = "how why when my the best way long should can often keep very with from".split()


def make_bank(ktlab, count=200, wrong=(), extra=()):
    """Questions whose topic shows in their words. Returns the true topics by id."""
    draw, names, truth, rows = random.Random(1), list(TOPICS), {}, []
    for number in range(count):
        topic = truth[f"q{number}"] = names[number % 4]
        words = draw.sample(TOPICS[topic].split(), 4) + draw.sample(FILLER, 4)
        draw.shuffle(words)
        given = names[(number + 1) % 4] if number in wrong else topic
        rows.append({"id": f"q{number}", "text": " ".join(words), "categories": [given]})
    lines = "".join(json.dumps(row) + "\n" for row in [*rows, *extra])
    ktlab("bank", "import", ktlab.write("bank.jsonl", lines), "--name", "b")
    return truth


def queue(ktlab, *options):
    return [row["id"] for row in ktlab.json("review", "queue", "b", *options)]


def exported(ktlab):
    return {row["id"]: row for row in ktlab.json("bank", "export", "b")}


def decide(ktlab, action, question, who, *options):
    return ktlab.json("review", action, "b", question, "--annotator", who, *options)[0]


def test_wrong_labels_come_first_with_the_right_suggestion(ktlab):
    wrong = range(3, 200, 21)
    truth = make_bank(ktlab, wrong=wrong)
    first = ktlab.json("review", "queue", "b", "--limit", len(wrong))
    assert {row["id"]: row["suggested_categories"] for row in first} == {
        f"q{number}": truth[f"q{number}"] for number in wrong
    }
    assert decide(ktlab, "correct", "q3", "ann", "--suggested")["categories"] == truth["q3"]
    assert "q3" not in queue(ktlab)


def test_the_other_orders(ktlab):
    text = "grill the trout fillet with lemon for {} minutes on a very hot plank of cedar"
    extra = [
        {"id": "twin1", "text": text.format(10), "categories": ["fish"]},
        {"id": "twin2", "text": text.format(25), "categories": ["soup"]},
        {"id": "rare", "text": "temper dark chocolate", "categories": ["sweets"]},
        {"id": "mixed", "text": "flour yeast kettle steep"},
        {"id": "plain", "text": "flour yeast dough oven crust"},
    ]
    make_bank(ktlab, extra=extra)
    assert queue(ktlab, "--by", "rare")[0] == "rare"
    uncertain = queue(ktlab, "--by", "uncertain")
    assert uncertain.index("mixed") < 10 < uncertain.index("plain")
    twins = ktlab.json("review", "queue", "b", "--by", "duplicates")
    assert [(row["id"], row["twin"]) for row in twins] == [("twin1", "twin2"), ("twin2", "twin1")]
    decide(ktlab, "correct", "twin2", "ann", "--categories", "fish")
    (left,) = ktlab.json("review", "queue", "b", "--by", "duplicates")
    assert (twins[0]["conflict"], left["id"], left["conflict"]) == (1, "twin1", 0)
    assert decide(ktlab, "accept", "plain", "ann")["categories"] == "bread"


def test_an_unlabelled_bank_gets_the_shipped_models_suggestions(ktlab):
    text = "鸡兔同笼，共有35个头，94只脚，鸡有多少只？"
    ktlab("bank", "import", ktlab.write("new.txt", text), "--name", "b")
    (row,) = ktlab.json("review", "queue", "b")
    assert (row["categories"], row["suggested_categories"]) == (None, "chicken_rabbit")
    decide(ktlab, "accept", row["id"], "ann")
    against = decide(ktlab, "correct", row["id"], "ann", "--verdict", "需要图表")
    assert [against[kind] for kind in ("verdict", "categories", "labels")] == [
        "needs_figure", "chicken_rabbit", "-"
    ]  # fmt: skip


def test_nothing_is_suggested_of_a_kind_that_nothing_taught(ktlab):
    rows = [
        f"{words} {n},{kind}"
        for n in range(20)
        for words, kind in [("a b", "age"), ("c d", "work")]
    ]
    ktlab(
        "bank", "import", ktlab.write("b.csv", "\n".join(["text,category", *rows])), "--name", "b"
    )
    ktlab("review", "rank", "b", "--from-scratch")
    for row in ktlab.json("review", "queue", "b"):
        assert row["suggested_categories"]
        assert row["suggested_verdict"] is row["suggested_labels"] is None


def test_decisions_keep_who_when_and_the_original_and_undo_in_turn(ktlab):
    make_bank(ktlab, 8)
    made = decide(ktlab, "correct", "q0", "安", "--categories", "tea,soup", "--note", "both")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", made["time"])
    decide(ktlab, "skip", "q1", "安")
    decide(ktlab, "accept", "q2", "bo")
    row = exported(ktlab)["q0"]
    assert (row["categories"], row["original_categories"]) == (["soup", "tea"], ["bread"])
    assert (row["annotator"], row["time"], row["note"]) == ("安", made["time"], "both")
    assert queue(ktlab, "--by", "skipped", "--annotator", "安") == ["q1"]
    assert "q1" in queue(ktlab, "--annotator", "bo")
    (progress,) = ktlab.json("review", "progress", "b", "--annotator", "安")
    counts = {name: count for name, count in progress.items() if count}
    assert counts == dict(questions=8, reviewed=2, skipped=1, unchecked=6, accepted=1, corrected=1)

    undo = ("review", "undo", "b", "--annotator", "安")
    assert [ktlab.json(*undo)[0]["id"] for _ in range(2)] == ["q1", "q0"]
    assert "no decision to undo" in ktlab.fails(*undo)
    rows = exported(ktlab)
    assert (rows["q0"]["categories"], rows["q2"]["status"]) == (["bread"], "accepted")
    history = ktlab.json("review", "history", "b", "q0")
    assert [(row["action"], row["undone"]) for row in history] == [("correct", 1), ("undo", 0)]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["accept", "b", "q99"], 1, "no question with the id 'q99'"),
        (["correct", "b", "q0"], 2, "give --verdict, --categories"),
        (["correct", "b", "q0", "--categories", "cake"], 1, "unknown label 'cake'"),
        (["note", "b", "q0", ""], 2, "the note is empty"),
        (["accept", "b", "q0", "--read-only"], 1, "read-only"),
        (["queue", "b", "--by", "luck"], 2, "unknown queue 'luck'"),
        (["retrain", "b"], 1, "the bank 'b' has 8"),
    ],
)
def test_a_refused_request_stores_nothing(ktlab, words, status, message):
    make_bank(ktlab, 8)
    assert message in ktlab.fails("review", *words, status=status)
    assert ktlab.json("review", "history", "b") == []


def kappa(first, second):
    size = len(first)
    observed = sum(a == b for a, b in zip(first, second, strict=True)) / size
    chance = sum(n * second.count(name) for name, n in Counter(first).items()) / size**2
    return (observed - chance) / (1 - chance)


def test_blind_labels_give_kappa_and_disputes_that_can_be_settled(ktlab):
    truth = make_bank(ktlab, 24)
    assert set(ktlab.json("review", "queue", "b", "--by", "blind")[0]) == {"id", "text"}
    draw = random.Random(2)
    blind = {q: draw.choice([topic, topic, "tea", "soup"]) for q, topic in truth.items()}
    for question, topic in blind.items():
        decide(ktlab, "accept", question, "ann")
        decide(ktlab, "blind", question, "bo", "--categories", topic)
    assert {q: row["categories"][0] for q, row in exported(ktlab).items()} == truth

    rows = ktlab.json("review", "agreement", "b", "--by-term")
    found = {row["term"]: row["kappa"] for row in rows if row["first"] == "ann"}
    first, second = list(truth.values()), list(blind.values())
    expected = {t: kappa([a == t for a in first], [b == t for b in second]) for t in TOPICS}
    assert found == pytest.approx({None: kappa(first, second), **expected}, abs=6e-4)

    disputed = [question for question in truth if truth[question] != blind[question]]
    assert queue(ktlab, "--by", "disputed") == disputed
    question = disputed[0]
    decide(ktlab, "note", question, "bo", "it is boiled")
    opinions = ktlab.json("review", "queue", "b", "--by", "disputed")[0]["opinions"]
    assert opinions == f"ann: {truth[question]} | bo: {blind[question]} | bo: (it is boiled)"
    decide(ktlab, "settle", question, "ann", "--categories", blind[question])
    assert queue(ktlab, "--by", "disputed") == disputed[1:]
    assert exported(ktlab)[question]["categories"] == [blind[question]]
    assert ktlab.json("review", "agreement", "b", "--by-term") == rows
    again = ("review", "blind", "b", "q0", "--categories", "tea", "--annotator", "ann")
    assert "cannot label it blind" in ktlab.fails(*again)


def test_annotators_working_at_once_lose_nothing(ktlab):
    make_bank(ktlab, 12)
    work = [(f"q{number}", who) for number in range(12) for who in ("ann", "bo")]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda job: decide(ktlab, "accept", *job), work))
    history = ktlab.json("review", "history", "b")
    assert sorted((row["id"], row["annotator"]) for row in history) == sorted(work)


def test_another_workspaces_decisions_merge_once(ktlab):
    make_bank(ktlab, 8)
    other = ("--db", "other.db")
    ktlab("bank", "merge", "b", ktlab.db, *other)
    decide(ktlab, "accept", "q0", "ann")
    blind = decide(ktlab, "blind", "q0", "bo", "--categories", "tea", *other)
    decide(ktlab, "correct", "q1", "bo", "--categories", "tea", *other)
    ktlab("review", "undo", "b", "--annotator", "bo", *other)
    assert "New decisions: 3" in ktlab.run("bank", "merge", "b", "other.db").stderr
    assert "New decisions: 0" in ktlab.run("bank", "merge", "b", "other.db").stderr
    assert blind in ktlab.json("review", "history", "b")
    assert queue(ktlab, "--by", "disputed") == ["q0"]
    assert exported(ktlab)["q1"]["categories"] == ["soup"]


def test_ranking_read_only_changes_nothing(ktlab):
    make_bank(ktlab, wrong=[5])
    assert queue(ktlab, "--read-only")[0] == "q5"
    assert sqlite3.connect(ktlab.db).execute("SELECT count(*) FROM bank_scores").fetchone() == (0,)


def test_retraining_shows_what_the_corrections_gained(ktlab):
    wrong = range(0, 120, 4)  # every question on bread is filed under soup
    extra = [{"text": "sourdough starter", "categories": ["bread"]}]
    make_bank(ktlab, 120, wrong, extra)
    for number in wrong:
        decide(ktlab, "correct", f"q{number}", "ann", "--categories", "bread")
    figures = {row["measure"]: row for row in ktlab.json("review", "retrain", "b", "--save", "m")}
    assert figures["top1"]["before"] < 0.9 < figures["top1"]["after"]
    assert "--force" in ktlab.fails("review", "retrain", "b", "--save", "m")

    ktlab("tagger", "use", "m")
    ktlab("bank", "add", "new", "knead the dough")
    assert ktlab.json("bank", "export", "new")[0]["categories"] == ["bread"]
    (ktlab.folder / "m").unlink()
    assert "ktlab tagger use" in ktlab.fails("bank", "add", "new", "a loaf")


def test_a_correction_takes_away_what_it_excludes(ktlab):
    ktlab("bank", "add", "b", "Work out 3/4 + 2/5")
    (question,) = ktlab.json("bank", "export", "b")
    assert question["topics"]
    corrected = decide(ktlab, "correct", question["id"], "ann", "--verdict", "not_math")
    assert (corrected["verdict"], corrected["topics"]) == ("not_math", "-")


def test_suggestions_are_those_of_the_workspaces_tagger(ktlab):
    texts = {"x": "Solve 3x + 4 = 19", "y": "Find the area of a circle of radius 5 cm"}
    tree = ktlab.write("tree.txt", "Unit A\nUnit B\n")
    ktlab(
        "bank",
        "import",
        ktlab.write("q.txt", "\n".join(texts.values())),
        "--name",
        "b",
        "--taxonomy",
        tree,
    )
    for names in (["Unit A", "Unit B"], ["Unit B", "Unit A"]):
        rows = "".join(f"{text},{name}\n" for text, name in zip(texts.values(), names, strict=True))
        own = ktlab.write("own.csv", "text,categories\n" + rows)
        ktlab("tagger", "train", own, "--own-labels", "--output", "own.tagger", "--force")
        ktlab("tagger", "use", "own.tagger")
        said = {row["text"]: row for row in ktlab.json("review", "queue", "b")}
        assert [said[text]["suggested_categories"] for text in texts.values()] == names
        tagged = ktlab.json("tag", "q.txt", "--all")
        for text, name, row in zip(texts.values(), names, tagged, strict=True):
            assert said[text]["sure"] == pytest.approx(row["probabilities"][name], abs=0.011)


@pytest.mark.parametrize("labelled", [0, 2])
def test_unlabelled_questions_get_what_a_tagger_trained_on_the_bank_says(ktlab, labelled):
    kinds = {
        "行程问题": "一辆汽车每小时行{}千米，3小时行多少千米？",
        "周长": "长方形长{}厘米，宽4厘米，周长是多少？",
        "平均数": "求{}、8、13的平均数。",
    }
    rows = [
        f"{name}{n},{text.format(20 + n)},{name if n < labelled else ''}\n"
        for n in range(labelled + 1)
        for name, text in kinds.items()
    ]
    tree = ("--taxonomy", ktlab.write("tree.txt", "\n".join(kinds)))
    file = ktlab.write("b.csv", "id,text,label\n" + "".join(rows))
    ktlab("bank", "import", file, "--name", "b", *tree)
    listed = ktlab.json("review", "queue", "b", "--by", "all")
    assert [row["suggested_categories"] for row in listed[-3:]] == list(kinds)


def test_a_search_for_suggestions_ranks_first(ktlab):
    make_bank(ktlab, 40, extra=[{"id": "new", "text": "flour yeast dough oven crust"}])
    found = ktlab.json("bank", "export", "b", "--search", "suggested:bread status:unlabelled")
    assert [row["id"] for row in found] == ["new"]


def test_a_models_none_is_not_accepted_among_many(ktlab):
    file = ktlab.write("b.csv", "id,text,label\n1,a,age\n2,b,-\n")
    ktlab("bank", "import", file, "--name", "b", "--classifier", "svm", "--own-labels")
    assert "passed over" in ktlab.run("review", "accept", "b", "1", "2").stderr
    assert [row["status"] for row in exported(ktlab).values()] == ["accepted", "predicted"]
    assert decide(ktlab, "accept", "2", "ann")["categories"] == "-"
