"""Run files, merging workspaces, backups and the integrity check."""

import ctypes
import os
import random
import resource
import signal
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest

from cli.research import load, train, write_experiment

OTHER = ["--db", "other.db"]


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


@pytest.fixture
def exported(ktlab):
    load(ktlab)
    train(ktlab, "a")
    ktlab("run", "export", "a", "a.ktrun")
    return ktlab.folder / "a.ktrun"


def test_an_imported_run_predicts_as_the_original_does(ktlab, exported):
    load(ktlab, "first", *OTHER, seed=3)
    load(ktlab, "log", *OTHER)
    (report,) = ktlab.json("run", "import", exported, *OTHER)
    assert (report["stored_as"], report["result"], report["same_data"]) == ("a", "added", "yes")
    for verb in ("predict", "curves", "slices"):
        assert ktlab(verb, "a", *OTHER) == ktlab(verb, "a")
    assert ktlab.json("run", "import", exported, *OTHER)[0]["result"] == "already here"


def test_an_import_replaces_no_run_and_knows_other_data(ktlab, exported):
    load(ktlab, "log", *OTHER, seed=3)
    train(ktlab, "a", *OTHER)
    own = ktlab("predict", "a", *OTHER)
    (report,) = ktlab.json("run", "import", exported, *OTHER)
    assert (report["stored_as"], report["same_data"]) == ("a-2", "no")
    assert ktlab("predict", "a", *OTHER) == own
    assert "other data" in ktlab.fails("slices", "a-2", *OTHER)


def sealed(image):
    """With its checksum made right again: 16 digits at byte 37, over all that follows them."""
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    xxh3.restype, xxh3.argtypes = ctypes.c_uint64, [ctypes.c_char_p, ctypes.c_size_t]
    return image[:37] + b"%016x" % xxh3(image[53:], len(image) - 53) + image[53:]


def test_a_damaged_run_file_is_refused(ktlab, exported):
    whole, chance = exported.read_bytes(), random.Random(1)
    damaged = [whole[:size] for size in (40, 60, 100, len(whole) // 2, len(whole) - 1)]
    for at in [*chance.sample(range(37, 400), 15), *chance.sample(range(400, len(whole)), 5)]:
        damaged.append(whole[:at] + bytes([whole[at] ^ 0x40]) + whole[at + 1 :])
    cases = [(content, "damaged or cut short") for content in [*damaged, whole + b"\n"]]
    cases += [(b"", "not a ktlab run file"), (b"student,question\n", "not a ktlab run file")]
    cases += [(sealed(whole.replace(b'"version":"2"', b'"version":"3"', 1)), "a newer ktlab")]
    for content, words in cases:
        message = ktlab.fails("run", "import", ktlab.write("bad.ktrun", content), *OTHER)
        assert "bad.ktrun" in message and words in message
    assert not ktlab.json("runs", *OTHER)


def test_nothing_is_overwritten_silently_or_written_read_only(ktlab, exported):
    for words in (["run", "export", "a"], ["backup"]):
        kept = ktlab.write("kept", "mine")
        assert "--force" in ktlab.fails(*words, kept)
        assert "--read-only" in ktlab.fails(*words, kept, "--force", "--read-only", status=2)
        assert kept.read_text() == "mine"
        assert "workspace" in ktlab.fails(*words, ktlab.db, "--force")
    assert len(ktlab.json("runs")) == 1


def test_a_merge_that_is_refused_or_runs_out_of_room_adds_nothing(ktlab):
    load(ktlab)
    ktlab("backup", "other.db")
    ktlab("experiment", write_experiment(ktlab, seeds=list(range(6)), settings={"dim": 32}), *OTHER)
    junk = ktlab.write("junk.db", "not a workspace" * 99)
    assert "junk.db" in ktlab.fails("merge", "other.db", junk)

    # The write that passes the file size limit comes part of the way through.
    for limit in range(40_000, 200_000, 20_000):
        merge = subprocess.run(
            [ktlab.program, "merge", "other.db"],
            env=ktlab.env,
            cwd=ktlab.folder,
            capture_output=True,
            preexec_fn=lambda size=limit: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        )
        assert merge.returncode in (1, -signal.SIGXFSZ)
        ktlab("check")
        assert not ktlab.json("runs")
    assert [row["result"] for row in ktlab.json("merge", "other.db")] == ["added"] * 6


def test_a_merge_killed_while_it_writes_leaves_all_or_nothing(ktlab):
    load(ktlab)
    ktlab("backup", "other.db")
    file = write_experiment(ktlab, seeds=[1, 2, 3, 4], settings={"dim": 256}, epochs=1)
    ktlab("experiment", file, *OTHER)
    for number, written in enumerate([1, 1 << 20, 4 << 20, 7 << 20]):
        target = ktlab.folder / f"target{number}.db"
        journal = target.with_suffix(".db-wal")
        ktlab("backup", target)
        words = [ktlab.program, "merge", "other.db", "--db", target]
        with subprocess.Popen(words, cwd=ktlab.folder, stdout=subprocess.PIPE) as merge:
            with suppress(FileNotFoundError):  # it has finished, and removed the journal
                while merge.poll() is None:
                    if journal.exists() and journal.stat().st_size >= written:
                        break
            merge.kill()
        ktlab("check", "--db", target)
        assert len(ktlab.json("runs", "--db", target)) in (0, 4)
        ktlab("merge", "other.db", "--db", target)
        assert len(ktlab.json("runs", "--db", target)) == 4


def test_a_backup_holds_what_was_committed_while_another_writes(ktlab, exported):
    with closing(sqlite3.connect(ktlab.db)) as writer:
        writer.execute("UPDATE runs SET note = 'in the journal'")
        writer.commit()
        writer.execute("UPDATE runs SET note = 'not committed'")
        ktlab("backup", "other.db")
    copy = ktlab.folder / "other.db"
    assert os.stat(copy).st_mode & 0o777 == 0o600
    assert sql(copy, "SELECT note FROM runs") == [("in the journal",)]
    assert ktlab("predict", "a", *OTHER) == ktlab("predict", "a")
    assert "no problems" in ktlab.run("check", *OTHER).stderr


def test_check_finds_lost_rows_and_damaged_pages(ktlab, exported):
    sql(ktlab.db, "DELETE FROM run_weights")
    sql(ktlab.db, "DELETE FROM students WHERE id = 's3'")
    assert {row["check"] for row in ktlab.json("check", status=1)} == {"runs", "responses"}
    ((page, size),) = sql(
        ktlab.db,
        "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'responses'",
    )
    with open(ktlab.db, "r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * 64)
    done = ktlab.run("check", status=1)
    assert "integrity" in done.stdout and "restore it from a backup" in done.stderr


def test_a_mistyped_workspace_is_not_checked_or_backed_up(ktlab):
    for words in (["check"], ["backup", "copy.db"]):
        assert "typo.db" in ktlab.fails(*words, "--db", "typo.db")
    assert not list(ktlab.folder.glob("*.db"))


def test_a_run_that_came_before_its_data_is_marked_and_linked_later(ktlab):
    load(ktlab)
    train(ktlab, "early")
    expected, new = ktlab.json("slices", "early"), ["--db", "new.db"]
    ktlab("merge", ktlab.db, *new)
    assert ktlab.json("runs", *new)[0]["note"] == "from other data"
    load(ktlab, "log", *new)
    assert ktlab.json("merge", ktlab.db, *new)[0]["same_data"] == "yes"
    assert ktlab.json("slices", "early", *new) == expected
