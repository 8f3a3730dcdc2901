"""SIGKILL just before a seeded choice of the system calls that change a file.

KTLAB_THOROUGH makes 200 kills in all, and the usual run half as many.
"""

import gzip
import random
import signal
import sqlite3
from contextlib import closing

import pytest
import specimens
from conftest import ROOT, THOROUGH
from faults.rig import Rig, some, visible
from faults.test_failures import COMMANDS

pytestmark = pytest.mark.usefixtures("furnished")


def kills(rig, count):
    """Yields after each kill, once `ktlab check` has passed."""
    for call, number in random.Random(1).sample(rig.changes(), count if THOROUGH else count // 2):
        print("killed at", call, number)
        assert rig.inject(call, number, "signal=KILL").returncode == -signal.SIGKILL
        rig.ktlab("check")
        yield


def check_all_or_nothing(ktlab, words, count):
    rig = Rig(ktlab, *words)
    assert rig.before != rig.after
    for _ in kills(rig, count):
        if visible(ktlab.db) == rig.before:
            ktlab(*words)
        assert visible(ktlab.db) == rig.after


@pytest.mark.parametrize("target", [["new"], ["school", "--append"]], ids=["new", "append"])
def test_import(ktlab, target):
    files = [specimens.simulate(ktlab, f"{seed}.csv", 40, 30, seed) for seed in (2, 3)]
    for file in files:  # without the columns in which two simulations disagree
        rows = [line.split(",") for line in file.read_text().splitlines()]
        file.write_text("".join(f"{row[0]},{row[1]},{row[3]},{row[4]}\n" for row in rows))
    check_all_or_nothing(ktlab, ["import", *files, "--name", *target], 25)


@pytest.mark.parametrize(
    "model, options",
    [
        ("evidence-irt", ["--threads", 2, "--set=batch=32"]),
        ("evidence-irt", ["--whole-class"]),
        ("gakt-irt", []),
        ("qat", []),
        ("akt", ["--threads", 2]),
        ("bkt", []),
    ],
)
def test_training(ktlab, model, options):
    words = [*specimens.training(ktlab, model, "second", epochs=25), *options]
    rig = Rig(ktlab, *words)
    resumed_midway = 0
    for _ in kills(rig, 10):
        run = ktlab.json("runs")[-1]
        if run["run"] != "second":
            assert visible(ktlab.db) == rig.before
            ktlab(*words)
        elif run["state"] != "done":
            assert run["state"] in ("paused", "queued")
            resumed_midway += bool(run["epochs"])
            ktlab("run", "resume", "second")
        assert visible(ktlab.db) == rig.after  # the weights, byte for byte, and the curve
    assert resumed_midway


@pytest.mark.parametrize(
    "words",
    [
        ["review", "accept", "bank", "q2", "--annotator", "second"],
        ["review", "correct", "bank", "q0", "--categories", "travel", "--annotator", "second"],
        ["review", "undo", "bank", "--annotator", "first"],
        ["bank", "import", "more.txt", "--name", "bank"],
        ["bank", "delete", "spare", "--yes"],
        ["review", "skip", "spare", "--search", "more", "--yes"],
        ["term", "merge", "bank", "travel", "basic"],
    ],
    ids=lambda words: words[1],
)
def test_review(ktlab, words):
    ktlab.write("more.txt", "".join(f"What is {number} and 5 more?\n" for number in range(200)))
    ktlab("bank", "import", "more.txt", "--name", "spare")
    check_all_or_nothing(ktlab, words, 10)


@pytest.mark.parametrize(
    "words",
    [
        ["import", "corrected.csv", "--name", "d", "--append", "--yes"],
        ["test", "remove", "d", "Quiz"],
        ["dataset", "undo", "d", "--yes"],
        ["dataset", "forget", "d", "2", "--yes"],
    ],
    ids=lambda words: words[1],
)
def test_editing(ktlab, words):
    specimens.mark_book(ktlab)
    check_all_or_nothing(ktlab, words, 8)


def test_a_migration_leaves_the_old_file_or_the_new(ktlab):
    def contents():
        with closing(sqlite3.connect(ktlab.db)) as db:
            return db.execute("PRAGMA user_version").fetchone(), list(db.iterdump())

    ktlab.db.write_bytes(gzip.decompress((ROOT / "tests/format-1/workspace.db.gz").read_bytes()))
    old, seen = contents(), set()
    rig = Rig(ktlab, "datasets")
    new = contents()
    for call, number in some(rig.changes(), 60 if THOROUGH else 12):
        assert rig.inject(call, number, "signal=KILL").returncode == -signal.SIGKILL
        assert (found := contents()) in (old, new)
        seen.add(found[0])
        ktlab("check")
        ktlab("datasets")
        assert contents() == new
    assert seen == {(1,), (2,)}


def test_a_backup_leaves_no_draft(ktlab):
    rig = Rig(ktlab, "backup", "out.db")
    for _ in kills(rig, 8):
        assert rig.new_files() in ({}, rig.outputs)


@pytest.mark.parametrize("command", ["export-reports", "export-quiz"])
def test_handouts_are_whole_or_absent(ktlab, command):
    rig = Rig(ktlab, *COMMANDS[command](ktlab))
    for _ in kills(rig, 4):
        assert rig.new_files().items() <= rig.outputs.items()
        assert "out.html" not in rig.new_files() or rig.new_files() == rig.outputs


def test_merging_runs(ktlab):
    ktlab("backup", "other.db")
    for model in ("dkt", "evidence-irt", "irt"):
        ktlab(*specimens.training(ktlab, model, run=model, epochs=30), "--db", "other.db")
    check_all_or_nothing(ktlab, ["merge", "other.db"], 30)


def test_merging_decisions(ktlab):
    ktlab("backup", "other.db")
    for number in range(12):
        ktlab("review", "note", "bank", f"q{number}", "long " * 150, "--db", "other.db")
    check_all_or_nothing(ktlab, ["bank", "merge", "bank", "other.db"], 20)
