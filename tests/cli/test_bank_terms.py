"""A live bank: changing its terms, searching it, editing texts and deciding on many at once."""

import shutil

import pytest

ADD, TAKE, AREA = "Number > Fractions > Adding", "Number > Fractions > Subtracting", "Shape > Area"
OUTLINE = "Number\n  Fractions\n    Adding\n    Subtracting\n  Decimals\nShape\n  Area\n"
BANK = f"""id,text,categories,grade
a,Work out $\\frac{{3}}{{4}}$ + 2/5,{ADD},5
b,Ann ate 1/3 of a cake and Bo 1/4. How much is left?,{ADD};{TAKE},5
c,What is 7/8 less 1/2?,{TAKE},4
d,A garden is 9 m by 4 m. What is its AREA?,{AREA},4
e,Round 3.47 to one place,,
"""


@pytest.fixture(autouse=True)
def bank(ktlab):
    tree = ktlab.write("tree.txt", OUTLINE)
    ktlab("bank", "import", ktlab.write("b.csv", BANK), "--name", "b", "--taxonomy", tree)


def labels(ktlab, name="b"):
    return {row["id"]: row.get("categories") for row in ktlab.json("bank", "export", name)}


def counts(ktlab, *options):
    return {row["id"]: row["questions"] for row in ktlab.json("bank", "terms", "b", *options)}


def found(ktlab, search):
    return "".join(row["id"] for row in ktlab.json("bank", "export", "b", "--search", search))


def test_counts_roll_up_and_count_a_question_once(ktlab):
    assert counts(ktlab, "--level", 1) == {"Number": 3, "Shape": 1}
    assert [counts(ktlab)[term] for term in ("Number > Fractions", ADD, TAKE)] == [3, 2, 2]


def test_each_change_reaches_the_labels_and_can_be_undone(ktlab):
    states = [ktlab("bank", "export", "b")]
    for change, expected in [
        (
            ["rename", "b", "Fractions", "Parts"],
            ["Number > Parts > Adding", "Number > Parts > Subtracting"],
        ),
        (
            ["move", "b", "Subtracting", "--under", "Shape"],
            ["Number > Parts > Adding", "Shape > Subtracting"],
        ),
        (["merge", "b", "Subtracting", "Adding"], ["Number > Parts > Adding"]),
        (["move", "b", "Parts"], ["Parts > Adding"]),
    ]:
        ktlab("term", *change, "--annotator", "mei")
        assert labels(ktlab)["b"] == expected
        states.append(ktlab("bank", "export", "b"))
    assert {row["status"] for row in ktlab.json("bank", "export", "b")} == {
        "unchecked",
        "unlabelled",
    }
    for state in reversed(states[:-1]):
        ktlab("term", "undo", "b")
        assert ktlab("bank", "export", "b") == state
    assert "no change" in ktlab.fails("term", "undo", "b")
    first, *rest = ktlab.json("term", "history", "b")
    assert [first[key] for key in ("annotator", "was", "became", "undone")] == [
        "mei",
        "Number > Fractions",
        "Number > Parts",
        1,
    ]
    assert [row["action"] for row in rest] == ["move", "merge", "move", *["undo"] * 4]


def test_decisions_follow_their_term_and_not_its_name(ktlab):
    ktlab("term", "rename", "b", "Area", "Surface")
    ktlab("review", "correct", "b", "a", "--categories", "Surface")
    ktlab("term", "add", "b", "Area", "--under", "Shape")
    ktlab("review", "correct", "b", "e", "--categories", "Area")
    assert [labels(ktlab)[q] for q in "ade"] == [["Shape > Surface"], ["Shape > Surface"], [AREA]]
    assert "undo those decisions first" in ktlab.fails("term", "undo", "b")
    ktlab("review", "undo", "b")
    ktlab("term", "undo", "b")
    ktlab("term", "undo", "b")
    assert [labels(ktlab)[q] for q in "ade"] == [[AREA], [AREA], None]
    assert len(ktlab.json("review", "history", "b")) == 3


def test_a_file_with_former_names_still_reads(ktlab):
    ktlab("term", "rename", "b", "Number", "Arithmetic")
    ktlab("term", "merge", "b", "Subtracting", "Adding")
    ktlab(
        "bank",
        "import",
        ktlab.write("more.csv", f"id,text,categories\nf,1 - 1/9,{TAKE}\n"),
        "--name",
        "b",
    )
    assert labels(ktlab)["f"] == ["Arithmetic > Fractions > Adding"]
    ktlab("bank", "export", "b", "--for", "taxonomy", "--output", "terms.json")
    ktlab("bank", "export", "b", "--output", "out.csv")
    ktlab("bank", "import", "out.csv", "--name", "given", "--taxonomy", "terms.json")
    ktlab("bank", "import", "out.csv", "--name", "own")
    assert labels(ktlab, "given") == labels(ktlab, "own") == labels(ktlab)


def test_merging_branches_merges_their_namesakes(ktlab):
    ktlab("term", "add", "b", "Adding", "--under", "Decimals")
    ktlab("review", "correct", "b", "e", "--categories", "Number > Decimals > Adding")
    ktlab("term", "merge", "b", "Decimals", "Fractions")
    assert labels(ktlab)["e"] == [ADD] and counts(ktlab)[ADD] == 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (["move", "b", "Number", "--under", "Adding"], "lies under it"),
        (["merge", "b", "Area", "Area"], "lies under it"),
        (["rename", "b", "Adding", "subtracting"], "already has"),
        (["add", "b", "Shape"], "already has"),
        (["add", "b", "a;b"], "one line"),
        (["rename", "b", "Volume", "Size"], "names no term"),
    ],
)
def test_a_change_that_makes_no_tree_is_refused(ktlab, change, message):
    assert message in ktlab.fails("term", *change, status=None)
    assert ktlab.json("term", "history", "b") == []


def test_the_shipped_terms_keep_their_ids_and_exclusions(ktlab):
    ktlab(
        "bank",
        "import",
        ktlab.write("s.csv", "id,text,categories\nq,甲乙,travel;age\n"),
        "--name",
        "s",
    )
    assert "correct it first" in ktlab.fails("term", "merge", "s", "age", "basic")
    ktlab("term", "rename", "s", "travel", "Journeys")
    ktlab("term", "merge", "s", "age", "work")
    assert labels(ktlab, "s") == {"q": ["work", "travel"]}
    assert len(ktlab.json("bank", "export", "s", "--search", "term:Journeys term:行程问题")) == 1


def test_two_annotators_changes_merge(ktlab):
    shutil.copy(ktlab.db, ktlab.folder / "other.db")
    for where, question in ((["--db", "other.db"], "e"), ([], "d")):
        ktlab("term", "add", "b", "Rounding", "--under", "Decimals", *where)
        ktlab("review", "correct", "b", question, "--categories", "Rounding", *where)
    ktlab("term", "rename", "b", "Number", "数", "--db", "other.db")
    ktlab("review", "edit", "b", "a", "Add 3/4 and 2/5", "--db", "other.db")
    for _ in range(2):
        ktlab("bank", "merge", "b", "other.db")
        assert counts(ktlab)["数 > Decimals > Rounding"] == 2
        assert len(ktlab.json("term", "history", "b")) == 3
    assert ktlab.json("bank", "export", "b")[0]["text"] == "Add 3/4 and 2/5"


def test_agreement_rolls_up_by_level(ktlab):
    for question, term in zip("acd", ["Subtracting", "Decimals", "Area"], strict=True):
        ktlab("review", "blind", "b", question, "--categories", term, "--annotator", "bo")
    rows = {
        row["level"]: (row["agreement"], row["kappa"])
        for row in ktlab.json("review", "agreement", "b")
    }
    # By chance they would agree on 2/9 of the leaves, 3/9 at level 2 and 5/9 at level 1.
    assert rows == {None: (0.333, 0.143), 2: (0.667, 0.5), 1: (1, 1)}


@pytest.mark.parametrize(
    ("search", "ids"),
    [
        ("area", "d"),
        ("３/４", "a"),
        ("what is", "cd"),
        ('"is its"', "d"),
        ("term:Fractions", "abc"),
        ("term:Number -term:Adding", "c"),
        ("grade=4", "cd"),
        ("grade=", "e"),
        ("status:unlabelled", "e"),
        ("grade=5 -cake", "a"),
        ("'%", ""),
        ("“is its”", "d"),
        ("‘is its’ 「a garden」", "d"),
        ("Grade＝『4』 TERM：Shape", "d"),
        ("x=3", ""),
    ],
)
def test_search(ktlab, search, ids):
    assert found(ktlab, search) == ids
    assert "".join(row["id"] for row in ktlab.json("bank", "search", "b", search)) == ids


def test_a_decision_on_many_is_one_step(ktlab):
    before = labels(ktlab)
    ktlab("review", "accept", "b", "c", "d", "c")
    changed = ktlab.json(
        "review",
        "correct",
        "b",
        "--search",
        "term:Number",
        "--remove",
        "Adding",
        "--add",
        "Subtracting",
    )
    assert [row["id"] for row in changed] == ["a", "b"]
    assert labels(ktlab) == {**before, "a": [TAKE], "b": [TAKE]}
    assert len(ktlab.json("review", "undo", "b")) == 2
    assert labels(ktlab) == before and found(ktlab, "status:accepted") == "cd"
    assert "no question with the id 'z'" in ktlab.fails("review", "skip", "b", "a", "z")
    ktlab("review", "undo", "b")
    assert "no decision to undo" in ktlab.fails("review", "undo", "b")


def test_an_edited_text_keeps_its_labels_and_its_earlier_wording(ktlab):
    ktlab("review", "edit", "b", "c", "What is 7/8 minus 1/2?")
    row = ktlab.csv("bank", "export", "b")[2]
    assert (row["text"], row["text_before_edit"]) == (
        "What is 7/8 minus 1/2?",
        "What is 7/8 less 1/2?",
    )
    assert (row["categories"], row["status"], found(ktlab, "minus")) == (TAKE, "unchecked", "c")
    ktlab("bank", "export", "b", "--output", "out.csv")
    for file in ("b.csv", "out.csv"):
        assert "Added to 'b': 0" in ktlab.run("bank", "import", file, "--name", "b").stderr
    assert "empty" in ktlab.fails("review", "edit", "b", "c", " ", status=2)
    ktlab("review", "undo", "b")
    assert found(ktlab, "less") == "c"


def test_duplicates_are_listed_together_whatever_their_labels(ktlab):
    more = f"""id,text,categories
d2,A garden is 12 m by 5 m. What is its area?,
c2,2. (3 marks) What is 7/8 less 1/2?,{ADD}
d3,A garden is 9 m by 4 m. What is its AREA?,{AREA}
"""
    ktlab("bank", "import", ktlab.write("more.csv", more), "--name", "b")
    rows = ktlab.json("review", "queue", "b", "--by", "duplicates")
    assert [(row["id"], row["conflict"]) for row in rows] == [
        ("c", 1),
        ("c2", 1),
        ("d", 0),
        ("d2", 0),
        ("d3", 0),
    ]


def test_a_tree_may_come_from_a_sheet(ktlab):
    rows = "一级知识点,二级知识点,三级知识点\nNumber,Fractions,Adding\n,,Subtracting\nShape,Area,\n"
    ktlab("bank", "import", "b.csv", "--name", "s", "--taxonomy", ktlab.write("tree.csv", rows))
    assert labels(ktlab, "s") == labels(ktlab)


def test_a_search_knows_a_renamed_column_and_names_a_missing_one(ktlab):
    more = ktlab.write("more.csv", "id,text,source\nf,If AB=5 then Tom’s “big” side is?,人教版\n")
    ktlab("bank", "import", more, "--name", "b")
    assert [found(ktlab, s) for s in ("source=人教版", "ab=5", "Tom’s“big”")] == ["f"] * 3
    message = ktlab.fails("bank", "search", "b", "year=4")
    assert "'year' is not among your columns: grade, imported_source" in message


def test_a_decision_on_the_whole_bank_asks_first(ktlab):
    everything = ("review", "correct", "b", "--search", "", "--add", "Area")
    assert "all 5 questions" in ktlab.fails(*everything)
    assert found(ktlab, "term:Area") == "d"
    ktlab(*everything, "--yes")
    assert found(ktlab, "term:Area") == "abcde"


def test_a_name_that_two_terms_share_lists_them(ktlab):
    ktlab("term", "add", "b", "Adding", "--under", "Decimals")
    file = ktlab.write("more.csv", "text,label\n0.1+0.2,Adding\n")
    for words in (
        ["review", "correct", "b", "e", "--categories", "Adding"],
        ["bank", "search", "b", "term:Adding"],
        ["bank", "import", file, "--name", "b"],
    ):
        assert f"{ADD}; Number > Decimals > Adding" in ktlab.fails(*words)


def test_terms_count_trusted_and_reviewed_labels_apart(ktlab):
    ktlab("review", "accept", "b", "a")
    top = ktlab.json("bank", "terms", "b")[0]
    assert (top["trusted"], top["reviewed"]) == (3, 1)
