"""The files of tests/format-N open, and give what they gave when they were written."""

import csv
import gzip
import json

import pytest
import specimens
from conftest import ROOT

FORMAT = 2
only_format_1 = pytest.mark.parametrize("kept", [1], indirect=True)
only_format_2 = pytest.mark.parametrize("kept", [2], indirect=True)


@pytest.fixture(params=range(1, FORMAT + 1))
def kept(request):
    return ROOT / "tests" / f"format-{request.param}"


@pytest.fixture
def expected(kept):
    return json.loads((kept / "expected.json").read_text())


@pytest.fixture
def old(ktlab, kept):
    ktlab.db.write_bytes(gzip.decompress((kept / "workspace.db.gz").read_bytes()))
    assert specimens.sql(ktlab.db, "PRAGMA user_version") == [(int(kept.name[-1]),)]


def test_the_workspace_holds_its_answers_and_decisions(ktlab, kept, old):
    def answers(rows):
        keys = ["student", "class", "question", "concepts", "correct"]
        return [[row[key] for key in keys] for row in rows]

    source = csv.DictReader((kept / "school.csv").read_text().splitlines())
    assert answers(ktlab.csv("dataset", "export", "school")) == answers(source)
    history = ktlab.json("review", "history", "bank")
    assert [(row["id"], row["action"], row["annotator"]) for row in history] == [
        ("q0", "accept", "first"),
        ("q1", "correct", "first"),
    ]
    assert history[1]["categories"] == "basic"
    texts = [row["text"] for row in ktlab.csv("bank", "export", "bank")]
    assert texts == [question[0] for question in specimens.QUESTIONS]
    ktlab("check")


def test_it_is_read_under_read_only_and_stays_as_it_is(ktlab, old):
    before = ktlab.db.read_bytes()
    verbs = [("dataset", "export", "school"), ("predict", "evidence-irt"), ("runs",)]
    unmigrated = [ktlab(*words, "--read-only") for words in verbs]
    assert ktlab.db.read_bytes() == before
    assert unmigrated == [ktlab(*words) for words in verbs]
    assert specimens.sql(ktlab.db, "PRAGMA user_version") == [(FORMAT,)]


def test_it_has_the_tables_of_a_new_workspace_once_opened(ktlab, old):
    """Fails when a table changes without a migration."""
    for path in (ktlab.db, "new.db"):
        ktlab("datasets", "--db", path)
    tables = "SELECT name, sql FROM sqlite_schema ORDER BY name"
    assert specimens.sql(ktlab.db, tables) == specimens.sql(ktlab.folder / "new.db", tables)


def test_each_model_predicts_as_it_did(ktlab, expected, old):
    for run, chances in expected["chances"].items():
        assert specimens.chances(ktlab, run) == pytest.approx(chances, abs=1e-4), run


def test_the_paused_run_resumes(ktlab, old):
    assert 0 < ktlab.json("run", "show", "paused")[0]["epochs"] < 40
    ktlab("run", "resume", "paused")
    assert ktlab.json("run", "show", "paused")[0]["epochs"] == 40


def test_the_run_file_predicts_as_it_did(ktlab, kept, expected):
    ktlab("import", kept / "school.csv", "--name", "school")
    ktlab("run", "import", kept / "evidence-irt.ktrun", "--run", "old")
    wanted = expected["chances"]["evidence-irt"]
    assert specimens.chances(ktlab, "old") == pytest.approx(wanted, abs=1e-4)


def test_the_tagger_tags_as_it_did(ktlab, kept, expected):
    tags = specimens.tags(ktlab, kept / "tiny.tagger")
    assert tags == [pytest.approx(each, abs=2e-3) for each in expected["tags"]]


def test_a_layer_on_top_of_the_tagger_leaves_its_other_kinds_alone(ktlab, kept, expected):
    rows = ktlab.write("more.csv", "text,labels\nAdd 3 and 4.,add_sub\nDouble 6.,mul_div\n")
    ktlab("tagger", "train", rows, "--base", kept / "tiny.tagger", "--output", "more.tagger")
    verdicts = [each["awp"] for each in specimens.tags(ktlab, "more.tagger")]
    assert verdicts == pytest.approx([each["awp"] for each in expected["tags"]], abs=2e-3)


@only_format_1
def test_its_bank_exports_as_it_did_and_takes_new_work(ktlab, old):
    exported = ktlab("bank", "export", "bank")
    header, accepted, corrected, *_ = (line.split(",") for line in exported.splitlines())
    assert (len(header), header[-1]) == (13, "source")
    assert accepted[2:7] == ["awp", "basic", "add_sub", "accepted", "first"]
    assert corrected[2:6] + corrected[9:12] == [
        "awp",
        "basic",
        "mul_div",
        "corrected",
        "awp",
        "travel",
        "mul_div",
    ]
    ktlab("term", "rename", "bank", "travel", "trips")
    assert ktlab("bank", "export", "bank") == exported.replace("travel", "trips")
    ktlab("review", "undo", "bank", "--annotator", "first")
    assert ktlab.json("bank", "export", "bank")[1]["categories"] == ["trips"]


@only_format_2
def test_it_lists_what_it_did(ktlab, expected, old):
    for words, rows in expected["listings"].items():
        assert [{key: row[key] for key in rows[0]} for row in ktlab.csv(*words.split())] == rows


@only_format_2
def test_its_edits_can_be_undone(ktlab, old):
    def marks():
        return [row["points"] for row in ktlab.csv("dataset", "export", "d")]

    assert marks() == ["0", "3", "2", "1", "2", "5"]
    ktlab("dataset", "undo", "d", "--yes")  # the key
    ktlab("dataset", "undo", "d", "--yes")  # Ann's second mark
    assert marks() == ["2", "4", "0", "1", "0", "5"]
    ktlab("term", "undo", "bank")
    assert ktlab.json("bank", "export", "bank")[4]["categories"] == ["travel"]
