"""What protects a workspace and the files around it."""

import json
import os
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import pytest
import specimens
from conftest import ROOT
from screen.terminal import Terminal

NOBODY = 65534
GRID = {"name": "grid", "datasets": ["school"], "models": ["irt"]}


def other_program(path):
    specimens.sql(path, "CREATE TABLE contacts (name)")


def newer_format(path):
    specimens.sql(path, "PRAGMA application_id = 0x6b746c62")
    specimens.sql(path, "PRAGMA user_version = 99")


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda path: path.write_text("student,question\n" * 40), "not a ktlab workspace"),
        (other_program, "not a ktlab workspace"),
        (newer_format, "has format 99 .* install a newer ktlab"),
    ],
    ids=["text", "sqlite", "newer"],
)
def test_a_foreign_file_is_refused_and_left_alone(ktlab, make, message):
    make(ktlab.db)
    before = specimens.contents(ktlab.folder)
    assert re.search(f"workspace.db: .*{message}", ktlab.fails("datasets"))
    assert specimens.contents(ktlab.folder) == before


def test_a_folder_is_not_a_workspace(ktlab):
    assert "not a ktlab workspace" in ktlab.fails("datasets", "--db", ktlab.folder)


def test_a_workspace_that_was_cut_short_says_so(ktlab, furnished):
    ktlab.db.write_bytes(ktlab.db.read_bytes()[:20000])
    assert "damaged; restore it from a backup" in ktlab.fails("datasets")


def test_a_read_only_folder(ktlab, furnished):
    """Root may write anywhere, so root runs a copy of the program as nobody."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        program = shutil.copy(ktlab.program, folder)
        ktlab("backup", folder / "old.db")
        (folder / "old.db").chmod(0o666)
        folder.chmod(0o555)

        def as_stranger(*words, status=1):
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if not os.getuid() else {}
            done = subprocess.run(
                [program, *words], cwd=folder, env=ktlab.env, capture_output=True, text=True, **user
            )
            assert done.returncode == status, done.stderr
            return done.stdout + done.stderr

        assert "Permission denied; choose another with --db" in as_stranger(
            "runs", "--db", "new.db"
        )
        assert "open it with --read-only" in as_stranger("runs", "--db", "old.db")
        assert "school" in as_stranger("datasets", "--db", "old.db", "--read-only", status=0)
        assert "cannot write: Permission denied" in as_stranger("simulate", "--output", "out.csv")


WRITERS_OF_FILES = [
    "dataset export school --output OUT",
    "predict first --output OUT",
    "report first --output OUT",
    "mastery first --output OUT.xlsx",
    "bank export bank --output OUT",
    "run export first OUT",
    "table --as latex --output OUT",
    "backup OUT",
    "simulate --truth OUT",
    "tagger train bank.tsv --taxonomy terms.json --from-scratch --hidden 4 --output OUT",
    "review retrain varied --from-scratch --hidden 4 --epochs 1 --save OUT",
]
WRITERS_OF_THE_WORKSPACE = [
    "import school.csv --name again",
    "dataset forget school {student} --yes",
    "dataset correct school {student} q1 1",
    "dataset undo school --yes",
    "test new school Quiz --count 2",
    "dataset delete school --yes",
    "train school --model irt",
    "experiment grid.json",
    "tune school --model bkt",
    "run delete first --yes",
    "bank import bank.tsv --name other --taxonomy terms.json",
    "bank delete bank --yes",
    "review accept bank q2",
    "review rank bank",
    "tagger use",
]


@pytest.fixture
def varied(ktlab, furnished):
    """Also a bank that is varied enough to train on."""
    lines = (ROOT / "data/corpus/zh-upper-01.tsv").read_text().splitlines()[:41]
    ktlab("bank", "import", ktlab.write("varied.tsv", "\n".join(lines)), "--name", "varied")


def test_no_file_is_replaced_without_force(ktlab, varied):
    for command in WRITERS_OF_FILES:
        words = command.split()
        file = ktlab.write(words[-1], "precious")
        assert "already exists" in ktlab.fails(*words), command
        assert file.read_text() == "precious"
        ktlab(*words, "--force")
        assert file.read_bytes() != b"precious" and file.stat().st_mode & 0o777 == 0o600


def test_not_even_force_replaces_the_workspace(ktlab, varied):
    ktlab.db = ktlab.db.rename(ktlab.folder / "bare")  # as an unknown ending is refused first
    ktlab.env["KTLAB_DB"] = str(ktlab.db)
    for command in WRITERS_OF_FILES:
        words = [*command.split()[:-1], ktlab.db.name, "--force"]
        assert re.search("the workspace itself|a workspace in use", ktlab.fails(*words)), command
        assert ktlab.json("runs")[0]["run"] == "first"


def test_read_only_changes_nothing(ktlab, varied):
    student = ktlab.csv("predict", "first")[0]["student"]
    ktlab.write("grid.json", json.dumps(GRID))
    before = specimens.contents(ktlab.folder)
    for command in [*WRITERS_OF_FILES, *WRITERS_OF_THE_WORKSPACE, "experiment grid.json --jobs j"]:
        done = ktlab.run("--read-only", *command.format(student=student).split(), status=None)
        assert done.returncode in (1, 2) and "read-only" in done.stderr, (command, done.stderr)
    for command in ["datasets", "mastery first", "review queue bank", "check"]:
        ktlab("--read-only", *command.split())
    assert specimens.contents(ktlab.folder) == before


def test_pseudonyms_hide_every_id_and_agree_between_exports(ktlab):
    rows = specimens.simulate(ktlab).read_text().splitlines()
    ktlab.write("named.csv", "\n".join([rows[0], *(f"secret-{row}" for row in rows[1:])]))
    ktlab("import", "named.csv", "--name", "school")
    ktlab(*specimens.training(ktlab, "irt", "first"))
    for command in ["dataset export school", "mastery first", "predict first --split all"]:
        assert "secret-" in ktlab(*command.split())
        assert "secret-" not in ktlab(*command.split(), "--pseudonyms")

    def answers(rows):
        return [(row["student"], row["question"], row["correct"]) for row in rows]

    everyone = ktlab.csv("predict", "first", "--split", "all", "--pseudonyms")
    assert answers(everyone) == answers(ktlab.csv("dataset", "export", "school", "--pseudonyms"))
    plain, hidden = (ktlab.csv("predict", "first", *flag) for flag in ([], ["--pseudonyms"]))
    assert all(row in everyone for row in hidden)
    assert sorted(row["p"] for row in hidden) == sorted(row["p"] for row in plain)


def test_forgotten_students_leave_no_bytes_behind(ktlab):
    """Rows that grow move between pages, and SQLite leaves copies where they were."""
    chance = random.Random(1)
    ids = [f"id-{number:04}-x" for number in range(3000)]
    rows = [f"{id},q{n},c,{chance.randint(0, 1)}\n" for id in ids for n in range(2)]
    ktlab.write("log.csv", "student,question,concepts,correct\n" + "".join(rows))
    ktlab("import", "log.csv", "--name", "school")
    ktlab(*specimens.training(ktlab, "qat", "first"))

    def stored():
        files = b"".join(path.read_bytes() for path in ktlab.folder.glob("workspace.db*"))
        return Counter(re.findall(r"id-\d{4}-x", files.decode("latin-1")))

    def live():
        """A student's id is in their row, its index, and the history's copies of the row."""
        tables = ["students", "students", "history_students"]
        rows = specimens.sql(ktlab.db, " UNION ALL ".join(f"SELECT id FROM {t}" for t in tables))
        return Counter(id for (id,) in rows)

    for _ in range(20):
        names = [f"{id},N{'y' * chance.randrange(90)}\n" for id in chance.sample(ids, 1000)]
        ktlab.write("names.csv", "student,name\n" + "".join(names))
        ktlab("import", "--students", "names.csv", "--name", "school", "--append")
        if stray := stored() - live():
            break
    student = min(stray)
    ktlab("dataset", "forget", "school", student, "--yes")
    assert set(live()) == set(ids) - {student}
    assert student not in stored()
    ktlab("check")
    ktlab("import", specimens.simulate(ktlab), "--name", "other")
    ktlab("dataset", "delete", "school", "--yes")
    assert not stored() and ktlab.json("datasets")[0]["students"] == 20


def test_no_verb_sends_a_name_to_the_terminal_as_an_escape_sequence(ktlab):
    sequence = "\x1b]0;x\x07\x9b2J"
    rows = specimens.simulate(ktlab).read_text().splitlines()
    marked = [",".join([*(sequence + c for c in r.split(",")[:3]), r.split(",")[3]]) for r in rows]
    ktlab.write("marked.csv", "\n".join(["student,question,concepts,correct", *marked[1:]]))
    ktlab.write("bank.txt", f"Ann has 3 {sequence} pens and buys 2. How many has she?\n")
    student = marked[1].split(",")[0]
    ktlab("import", "marked.csv", "--name", "d")
    ktlab("train", "d", "--model", "irt", "--run", "r")
    ktlab("bank", "import", "bank.txt", "--name", "b")
    commands = [
        *("dataset responses d", "dataset export d", "dataset export d --format pykt-ids"),
        *("predict r", "mastery r", "mastery r --json", "mastery r --as markdown", "slices r"),
        *("class summary r", "class questions r", "concepts clusters r"),
        *("review queue b", "bank export b"),
        f"student advice r {student}",
        f"dataset show {sequence}",
    ]
    for command in commands:
        terminal = Terminal([ktlab.program, *command.split(" ")], ktlab.env, ktlab.folder)
        terminal.wait_exit()
        terminal.close()
        assert b"2J" in terminal.output, (command, terminal.output)
        assert not re.search(b"\x1b]|\x07|\xc2\x9b", terminal.output), command
