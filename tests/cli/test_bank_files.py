"""A bank's own columns, its predictions, and the files of doccano and Label Studio."""

import json
import xml.etree.ElementTree as xml

import pytest

PEN = "A pen costs 2 pence. What do 3 cost?"
PLANK = "A plank is 3 m long. How long are 4?"
RIBBON = "Ribbon costs 2 pence a metre. What do 5 m cost?"
TRAIN = "一列火车3小时行240千米，每小时行多少千米？"


def load(ktlab, file, content, *options, name="b"):
    if not isinstance(content, str):
        content = json.dumps(content, indent=1)
    return ktlab.run("bank", "import", ktlab.write(file, content), "--name", name, *options).stderr


def stored(ktlab, *keys, name="b"):
    return [tuple(row.get(key) for key in keys) for row in ktlab.json("bank", "export", name)]


SHEET = (
    "题号,题干,题型,年级,答案,source,form,status,备注,备注,\n"
    f"w1,{TRAIN},word,五年级,80,期中卷,7B,draft,一,二,\n"
    f"w2,{PEN},english,,=3*2,,7C,done,,,stray\n"
)
OWN = {
    "题型": ["word", "english"],
    "年级": ["五年级", ""],
    "答案": ["80", "=3*2"],
    "imported_source": ["期中卷", ""],
    "imported_form": ["7B", "7C"],
    "imported_status": ["draft", "done"],
    "备注": ["一", ""],
    "备注 (2)": ["二", ""],
    "column 11": ["", "stray"],
}


def own_columns(ktlab, name):
    rows = ktlab.json("bank", "export", name)
    return {key: [row[key] for row in rows] for key in OWN}


FORMATS = [
    ["o.csv"],
    ["o.xlsx"],
    ["o.jsonl"],
    ["o.jsonl", "--for", "doccano"],
    ["o.json", "--for", "label-studio"],
]


@pytest.mark.parametrize("how", FORMATS, ids=" ".join)
def test_every_column_survives_a_round_trip(ktlab, how):
    load(ktlab, "sheet.csv", SHEET)
    assert own_columns(ktlab, "b") == OWN
    ktlab("bank", "export", "b", "--output", *how)
    ktlab("bank", "import", how[0], "--name", "copy")
    assert own_columns(ktlab, "copy") == OWN
    assert stored(ktlab, "id", "status", name="copy") == [
        ("w1", "unlabelled"),
        ("w2", "unlabelled"),
    ]
    assert list(ktlab.csv("bank", "export", "copy")[0]) == list(ktlab.csv("bank", "export", "b")[0])


def test_importing_again_brings_new_cells_to_old_questions(ktlab):
    load(ktlab, "a.csv", f"id,text,answer,grade\n1,{PEN},5,3\n2,{PLANK},12,4\n")
    load(ktlab, "b.csv", f"id,text,page,answer\n1,{PEN},17,6\n3,{RIBBON},18,10\n")
    assert stored(ktlab, "answer", "grade", "page") == [
        ("6", "3", "17"),
        ("12", "4", ""),
        ("10", "", "18"),
    ]


@pytest.mark.parametrize("header", ["Wording,Kind,Ref\n", ""])
def test_a_map_may_number_its_columns(ktlab, header):
    load(
        ktlab,
        "a.csv",
        f"{header}{PEN},basic,p1\n{TRAIN},travel,p2\n",
        "--map",
        "text=1,categories=2,id=3",
    )
    assert stored(ktlab, "id", "categories") == [("p1", ["basic"]), ("p2", ["travel"])]


@pytest.mark.parametrize(
    "how",
    [["o.csv"], ["o.jsonl"], ["o.jsonl", "--for", "doccano"], ["o.json", "--for", "label-studio"]],
    ids=" ".join,
)
def test_a_predicted_label_is_still_predicted_after_a_round_trip(ktlab, how):
    load(
        ktlab,
        "a.csv",
        f"id,text,categories\n1,{PEN},basic\n2,{TRAIN},travel;ratio\n3,{PLANK},\n",
        "--classifier",
        "svm",
    )
    ktlab("bank", "add", "b", RIBBON)
    ktlab("review", "accept", "b", "1")
    ktlab("bank", "export", "b", "--output", *how)
    ktlab("bank", "import", how[0], "--name", "copy")
    assert stored(ktlab, "status", "source", name="copy") == [
        ("unchecked", how[0]), ("predicted", "svm"), ("unlabelled", how[0]), ("predicted", "tagger")
    ]  # fmt: skip
    kinds = ("id", "verdict", "categories", "topics", "form")
    assert stored(ktlab, *kinds, name="copy") == stored(ktlab, *kinds)


def test_a_prediction_changed_in_the_file_is_a_persons_and_the_rest_teach_nothing(ktlab):
    load(
        ktlab,
        "a.csv",
        f"id,text,categories\n1,{PEN},age\n2,{TRAIN},travel\n",
        "--classifier",
        "svm",
    )
    changed = ktlab("bank", "export", "b").replace(",age,", ",basic,", 1)
    load(ktlab, "changed.csv", changed, name="copy")
    assert stored(ktlab, "status", name="copy") == [("unchecked",), ("predicted",)]
    evaluated = ktlab.run("tagger", "evaluate", "changed.csv", "--json")
    assert "only predicted, and are not used: 1" in evaluated.stderr
    assert {json.loads(line)["rows"] for line in evaluated.stdout.splitlines()} == {1}


def test_the_taggers_own_output_is_predicted(ktlab):
    ktlab("tag", ktlab.write("q.txt", TRAIN + "\n"), "--output", "tagged.csv")
    ktlab("bank", "import", "tagged.csv", "--name", "b")
    assert stored(ktlab, "status", "source") == [("predicted", "tagger")]


DOCCANO = {
    "a.csv": f"id,text,label,Comments\n1,{PEN},Money,\n2,{RIBBON},Length#Money,\n3,{PLANK},,\n",
    "old.csv": f"id,data,label\n1,{PEN},Money\n2,{RIBBON},Length#Money\n3,{PLANK},\n",
    "a.jsonl": "".join(
        json.dumps({"id": i, "text": text, "label": label, "Comments": []}) + "\n"
        for i, (text, label) in enumerate(
            [(PEN, ["Money"]), (RIBBON, ["Length", "Money"]), (PLANK, [])]
        )
    ),
    "a.txt": f"__label__Money {PEN} __comment__check this\n"
    f"__label__Length __label__Money {RIBBON}\n{PLANK}\n",
}


@pytest.mark.parametrize("file", DOCCANO)
def test_doccanos_files_are_read(ktlab, file):
    load(ktlab, file, DOCCANO[file])
    assert stored(ktlab, "text", "categories") == [
        (PEN, ["Money"]),
        (RIBBON, ["Money", "Length"]),
        (PLANK, None),
    ]
    written = ktlab("bank", "export", "b", "--for", "doccano").splitlines()
    assert [json.loads(line)["label"] for line in written] == [["Money"], ["Money", "Length"], []]


def result(**value):
    (kind,) = value
    return {"result": [{"from_name": "c", "to_name": "text", "type": kind, "value": value}]}


def test_label_studios_tasks_are_read(ktlab):
    money, length = ["Measures", "Money"], ["Measures", "Length, in m"]
    tasks = [
        {"annotations": [result(taxonomy=[length]), result(taxonomy=[money])], "predictions": [7]},
        {
            "annotations": [
                {**result(taxonomy=[length]), "ground_truth": True},
                result(taxonomy=[money]),
            ]
        },
        {
            "annotations": [{**result(taxonomy=[length]), "was_cancelled": True}],
            "predictions": [{**result(taxonomy=[money, length]), "model_version": "v2"}],
        },
        {"annotations": []},
    ]
    for i, (task, text) in enumerate(zip(tasks, [PEN, PLANK, RIBBON, TRAIN], strict=True)):
        task.update(id=i + 11, data={"grade": 3, "my_text": text, "label": "old"}, project=2)
    load(ktlab, "project.json", tasks)
    money, length = "Measures > Money", "Measures > Length  in m"
    assert stored(ktlab, "id", "text", "categories", "status", "grade", "imported_label") == [
        ("11", PEN, [money], "unchecked", "3", "old"),
        ("12", PLANK, [length], "unchecked", "3", "old"),
        ("13", RIBBON, [money, length], "predicted", "3", "old"),
        ("14", TRAIN, None, "unlabelled", "3", "old"),
    ]
    assert stored(ktlab, "source")[2] == ("v2",)
    assert len(json.loads(stored(ktlab, "annotations")[0][0])) == 2


@pytest.mark.parametrize("file", ["min.json", "min.csv"])
def test_label_studios_tables_are_read(ktlab, file):
    rows = [
        {
            "text": TRAIN,
            "id": 1,
            "kind": {"choices": ["travel", "ratio"]},
            "annotator": 1,
            "annotation_id": 5,
        },
        {"text": PEN, "id": 2, "kind": "basic", "annotator": 1, "annotation_id": 6},
    ]
    both = '"{""choices"": [""travel"", ""ratio""]}"'
    table = f"annotation_id,id,kind,text\n5,1,{both},{TRAIN}\n6,2,basic,{PEN}\n"
    load(ktlab, file, rows if file == "min.json" else table)
    assert stored(ktlab, "categories") == [(["travel", "ratio"],), (["basic"],)]


def test_tasks_for_label_studio_fit_their_configuration(ktlab):
    load(
        ktlab, "a.csv", f'text,level 1,level 2\n{PEN},Measures,"Money & <coins>"\n{TRAIN},Rates,\n'
    )
    tasks = json.loads(ktlab("bank", "export", "b", "--for", "label-studio"))
    results = [task["annotations"][0]["result"][0] for task in tasks]
    assert [r["value"] for r in results] == [
        {"taxonomy": [["Measures", "Money & <coins>"]]},
        {"taxonomy": [["Rates"]]},
    ]
    view = xml.fromstring(ktlab("bank", "export", "b", "--for", "label-studio-config"))
    assert view.find("Text").attrib == {"name": results[0]["to_name"], "value": "$text"}
    control = view.find(f"Taxonomy[@name='{results[0]['from_name']}']")
    tree = {top.get("value"): [leaf.get("value") for leaf in top] for top in control}
    assert tree == {"Measures": ["Money & <coins>"], "Rates": []}


@pytest.mark.parametrize("how", FORMATS, ids=" ".join)
def test_decisions_on_the_taggers_output_are_a_persons_after_a_round_trip(ktlab, how):
    ktlab("tag", ktlab.write("q.txt", f"{TRAIN}\n{PEN}\n{PLANK}\n"), "--output", "tagged.csv")
    ktlab("bank", "import", "tagged.csv", "--name", "b")
    (train,), (pen,), _ = stored(ktlab, "id")
    ktlab("review", "accept", "b", train)
    ktlab("review", "correct", "b", pen, "--categories", "age")
    ktlab("bank", "export", "b", "--output", *how)
    ktlab("bank", "import", how[0], "--name", "copy")
    assert stored(ktlab, "status", name="copy") == [("unchecked",), ("unchecked",), ("predicted",)]


@pytest.mark.parametrize("file", ["o.csv", "o.jsonl"])
def test_a_split_paper_is_predicted(ktlab, file):
    ktlab("paper", "--output", file, stdin=f"1. {TRAIN}\n2. {PEN}\n")
    ktlab("bank", "import", file, "--name", "b")
    assert stored(ktlab, "status") == [("predicted",)] * 2
    evaluated = ktlab.run("tagger", "evaluate", file, "--json")
    assert "only predicted, and are not used: 2" in evaluated.stderr and not evaluated.stdout


def test_labels_and_edits_made_elsewhere_return_as_one_decision(ktlab):
    load(ktlab, "a.csv", f"id,text,categories\n1,{PEN},\n2,{TRAIN},travel\n")
    load(ktlab, "p.csv", f"id,text,categories\n3,{PLANK},age\n", "--classifier", "svm")
    before = stored(ktlab, "text", "categories", "status")
    done = f"id,text,categories\n1,{RIBBON},basic\n2,{TRAIN},ratio\n3,{PLANK},basic\n"
    again = ("bank", "import", ktlab.write("done.csv", done), "--name", "b", "--annotator", "mei")
    (report,) = ktlab.json(*again)
    assert [report[key] for key in ("added", "taken", "not_taken", "edited")] == [0, 2, 1, 1]
    assert stored(ktlab, "text", "categories", "status", "annotator") == [
        (RIBBON, ["basic"], "labelled", "mei"),
        (TRAIN, ["travel"], "unchecked", None),
        (PLANK, ["basic"], "corrected", "mei"),
    ]
    assert "others in the bank: 1, the first with the id '2'" in ktlab.run(*again).stderr
    ktlab("review", "undo", "b", "--annotator", "mei")
    assert stored(ktlab, "text", "categories", "status") == before
    guesses = f"id,text,categories\n1,{PEN},age\n"
    assert "predicted or disputed: 1" in load(ktlab, "g.csv", guesses, "--classifier", "svm")
    assert stored(ktlab, "text", "categories", "status") == before


def test_a_question_without_an_id_gets_its_labels_back(ktlab):
    load(ktlab, "a.txt", f"{PEN}\n{TRAIN}\n")
    load(ktlab, "a.csv", f"text,categories\n{TRAIN},travel\n")
    assert stored(ktlab, "categories") == [(None,), (["travel"],)]


@pytest.mark.parametrize("how", FORMATS, ids=" ".join)
def test_an_export_changes_nothing_in_its_bank_and_stays_disputed_in_another(ktlab, how):
    load(ktlab, "a.csv", f"id,text,categories\n1,{PEN},age\n2,{TRAIN},travel\n")
    ktlab("review", "correct", "b", "1", "--categories", "basic", "--note", "no ages")
    ktlab("review", "edit", "b", "1", RIBBON)
    ktlab("review", "blind", "b", "2", "--categories", "work", "--annotator", "bo")
    before = ktlab("bank", "export", "b")
    ktlab("bank", "export", "b", "--output", *how)
    ktlab("bank", "import", how[0], "--name", "b")
    assert ktlab("bank", "export", "b") == before
    ktlab("bank", "import", how[0], "--name", "copy")
    assert stored(ktlab, "status", name="copy") == [("unchecked",), ("disputed",)]
    assert len(ktlab.json("bank", "export", "copy", "--trusted")) == 1
    ktlab("review", "settle", "copy", "2")
    assert stored(ktlab, "status", name="copy")[1] == ("accepted",)


@pytest.mark.parametrize(
    ("cell", "ids"),
    [
        ("Mean, median and mode", ["Data > Mean  median and mode"]),
        ("Data > Mean, median and mode, Angles", ["Data > Mean  median and mode", "Angles"]),
        ("['Angles', 'Mean, median and mode']", ["Data > Mean  median and mode", "Angles"]),
        ("Angles、中位数、众数", ["Data > 中位数、众数", "Angles"]),
        ("Data > 中位数、众数、Data > Mean", ["Data > Mean", "Data > 中位数、众数"]),
        ("Data > 中位数、众数#Data > Mean", ["Data > Mean", "Data > 中位数、众数"]),
        ("Mean, Angles", ["Data > Mean", "Angles"]),
    ],
)
def test_a_name_may_hold_a_lists_separators(ktlab, cell, ids):
    tree = ktlab.write("t.txt", "Data\n Mean\n Mean, median and mode\n 中位数、众数\nAngles\n")
    load(ktlab, "a.csv", f'id,text,label\n1,{PEN},"{cell}"\n2,{PLANK},\n', "--taxonomy", tree)
    ktlab("review", "correct", "b", "2", "--categories", cell)
    assert stored(ktlab, "categories") == [(ids,)] * 2


@pytest.mark.parametrize("how", FORMATS, ids=" ".join)
def test_such_a_name_makes_one_term_of_a_files_own(ktlab, how):
    path = "统计 > 中位数、众数 > 求法"
    load(ktlab, "a.csv", f"text,label\n{PEN},{path}\n")
    ktlab("term", "add", "b", "因数、倍数")
    ktlab("review", "correct", "b", stored(ktlab, "id")[0][0], "--add", "因数、倍数")
    ktlab("bank", "export", "b", "--output", *how)
    ktlab("bank", "import", how[0], "--name", "copy")
    assert stored(ktlab, "categories", name="copy") == [([path, "因数、倍数"],)]
