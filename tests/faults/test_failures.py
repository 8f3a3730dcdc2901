"""The Nth allocation or write fails. The outcome is the right result, or an error and no harm."""

import re

import openpyxl
import pytest
import specimens
from conftest import ROOT, THOROUGH
from faults.rig import Rig, some, visible

pytestmark = pytest.mark.usefixtures("furnished")

FORMATS = ROOT / "examples" / "formats"
COMPANIONS = ["--questions", FORMATS / "questions.csv", "--students", FORMATS / "students.csv"]


def import_workbook(ktlab):
    book = openpyxl.Workbook()
    for line in (FORMATS / "sheet-zh.csv").read_text().splitlines():
        book.active.append(line.split(","))
    book.save(ktlab.folder / "marks.xlsx")
    return ["import", "marks.xlsx", "--name", "new"]


def import_file(name):
    return lambda _: ["import", ROOT / "tests" / "cli" / "files" / name, "--name", "new"]


def append(ktlab):
    more = specimens.simulate(ktlab, "more.csv", students=30)
    return ["import", more, "--name", "school", "--append"]


def on_sheet(*words):
    """The command, on a dataset whose one test has been corrected by hand."""

    def prepare(ktlab):
        specimens.mark_book(ktlab)
        return list(words)

    return prepare


def import_run(ktlab):
    ktlab("run", "export", "first", "first.ktrun")
    ktlab("run", "delete", "first", "--yes")
    return ["run", "import", "first.ktrun"]


def start_from(ktlab, model):
    ktlab(*specimens.training(ktlab, model, "origin", epochs=1))
    return ["--from", "origin", "--freeze", "positions"]


def import_tasks(ktlab):
    ktlab(
        "bank", "import", ktlab.write("own.csv", "text,label,page\n1+1,A > B,7\n"), "--name", "own"
    )
    ktlab("bank", "export", "own", "--for", "label-studio", "--output", "tasks.json")
    return ["bank", "import", "tasks.json", "--name", "b"]


def after_renaming(*words):
    def prepare(ktlab):
        ktlab("term", "rename", "bank", "travel", "trips")
        return words

    return prepare


def import_predictions(ktlab):
    ktlab("predict", "first", "--output", "other.csv")
    return ["predictions", "import", "school", "other.csv", "--model", "other"]


def quiz(ktlab):
    """Its mark sheet is a CSV file, since a workbook holds the time at which it was made."""
    ktlab("dataset", "concepts", "school", "q2", "basic")
    words = "handout quiz school --bank bank --concepts basic --date 2026-09-18"
    return [*words.split(), "--output", "out.html", "--sheet", "out.csv"]


COMMANDS = {
    "import-log": lambda _: ["import", FORMATS / "native.csv", "--name", "new", *COMPANIONS],
    "import-workbook": import_workbook,
    "import-old-workbook": import_file("formulas.xls"),
    "import-sheets": import_file("kahoot.xlsx"),
    "import-form": import_file("microsoft-anonymous.csv"),
    "import-nested": import_file("neuralcd.json"),
    "import-blanks": lambda _: ["import", FORMATS / "sheet.csv", "--name", "new"],
    "import-folder": lambda _: ["import", FORMATS / "ednet", "--name", "new"],
    "import-append": append,
    "import-merge": on_sheet("import", "corrected.csv", "--name", "d", "--append", "--yes"),
    "fix-key": on_sheet("dataset", "key", "d", "Quiz / Q1", "B"),
    "undo": on_sheet("dataset", "undo", "d", "--yes"),
    "forget": on_sheet("dataset", "forget", "d", "2", "--yes"),
    "import-bank": lambda _: ["bank", "import", "bank.tsv", "--name", "b", "--taxonomy=terms.json"],
    "import-tasks": import_tasks,
    "change-terms": after_renaming("term", "move", "bank", "basic", "--under", "trips"),
    "decide-many": after_renaming("review", "correct", "bank", "--search=pens", "--add=trips"),
    "import-run": import_run,
    "import-predictions": import_predictions,
    "train": lambda ktlab: specimens.training(ktlab, "evidence-irt", "second", epochs=5),
    "train-from": lambda ktlab: [
        *specimens.training(ktlab, "sakt", "second", epochs=1),
        *start_from(ktlab, "sakt"),
    ],
    "tune": lambda _: "tune school --model bkt --epochs 2 --threads 1".split(),
    "export-dataset": lambda _: ["dataset", "export", "school", "--output", "out.csv"],
    "export-pykt": lambda _: ["dataset", "export", "school", "--format=pykt", "--output=out.csv"],
    "export-predictions": lambda _: ["predict", "first", "--output", "out.csv"],
    "export-report": lambda _: ["report", "first", "--output", "out.html"],
    "export-reports": lambda _: ["report", "school", "--each-student", "--output", "out.html"],
    "export-quiz": quiz,
    "export-bank": lambda _: ["bank", "export", "bank", "--output", "out.jsonl"],
    "export-figure": lambda _: ["curves", "first", "--output", "out.svg"],
    "export-table": lambda _: ["table", "--output", "out.tex"],
    "export-run": lambda _: ["run", "export", "first", "out.ktrun"],
    "backup": lambda _: ["backup", "out.db"],
}


@pytest.fixture(params=COMMANDS)
def rig(request, ktlab):
    return Rig(ktlab, *COMMANDS[request.param](ktlab))


def finish_training(ktlab, words):
    run = ktlab.json("runs")[-1]
    if run["run"] != "second":
        ktlab(*words)
    elif run["state"] != "done":
        ktlab("run", "resume", "second")


def check_outcome(rig, done, complaint):
    """Returns whether the command failed."""
    ktlab, words = rig.ktlab, rig.command[1:]
    assert done.returncode in (0, 1), done.stderr
    if done.returncode == 0:
        assert rig.new_files() == rig.outputs
        assert visible(ktlab.db) == rig.after
        return False
    assert re.search(f"^ktlab: .*({complaint})", done.stderr, re.M), done.stderr
    assert not rig.new_files()
    if words[0] == "train":
        finish_training(ktlab, words)
        assert visible(ktlab.db) == rig.after
    elif "ktlab concepts tag" in done.stderr:  # the import stands, and says how to finish it
        ktlab("concepts", "tag", words[words.index("--name") + 1])
        assert visible(ktlab.db) == rig.after
    elif words[0] == "tune":
        ktlab(*words)
        assert visible(ktlab.db) == rig.after
    else:  # the failure may have come while a stored result was being reported
        assert visible(ktlab.db) in (rig.before, rig.after)
    return True


@pytest.mark.parametrize("kind", ["FAIL_OWN", "FAIL_SQLITE"])
def test_an_allocation_fails(rig, kind):
    usual, thorough = (20, None) if kind == "FAIL_OWN" else (5, 200)  # SQLite makes thousands
    failures = 0
    for number in some(rig.allocations(kind), thorough if THOROUGH else usual):
        print(kind, number)
        failures += check_outcome(rig, rig.run(**{kind: str(number)}), "memory")
    assert failures or kind == "FAIL_SQLITE"  # which does without many of its own


@pytest.mark.parametrize("error, onwards", [("EIO", ""), ("ENOSPC", "+")], ids=["once", "full"])
def test_a_write_fails(rig, error, onwards):
    failures = 0
    for call, number in some(rig.changes(), None if THOROUGH else 8):
        print(call, number)
        when = f"{number}{onwards * (call != 'write')}"  # messages need `write` too
        done = rig.inject(call, when, f"error={error}")
        failures += check_outcome(rig, done, "space" if onwards else "space|Input/output error")
    assert failures
