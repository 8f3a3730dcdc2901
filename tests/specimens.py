"""The smallest of everything that a workspace holds, made from simulated data."""

import json
import signal
import sqlite3
from contextlib import closing

TAXONOMY = {
    "verdicts": [{"id": "awp"}, {"id": "no_scenario", "untyped": True}],
    "categories": [{"id": "basic", "zh": "基本"}, {"id": "travel", "aliases": ["行程"]}],
    "labels": [{"id": "add_sub", "group": "operations"}, {"id": "mul_div", "group": "operations"}],
}
PATTERNS = [
    ("Ann has {} pens. How many with 2 more?", "awp", "basic", "add_sub"),
    ("车每时行{}千米，3时行多少？", "awp", "travel", "mul_div"),
    ("Work out {} x 4.", "no_scenario", "-", ""),
]
QUESTIONS = [(text.format(number), *terms) for number in range(11, 21) for text, *terms in PATTERNS]


def simulate(ktlab, file="school.csv", students=20, answers=24, seed=1):
    size = ["--students", students, "--answers", answers, "--questions", 6, "--concepts", 3]
    return ktlab.write(file, ktlab("simulate", *size, "--seed", seed))


def models(ktlab):
    return [row["model"] for row in ktlab.json("models")]


def training(ktlab, model, run, epochs=2, threads=1):
    """The words that train the model, at its smallest, on the dataset "school"."""
    settings = [row["setting"] for row in ktlab.json("models", model)]
    tiny = [f"--set={key}=2" for key in ("dim", "slots", "pretraining") if key in settings]
    extent = ["--epochs", epochs, "--threads", threads]
    return ["train", "school", "--model", model, "--run", run, *extent, *tiny]


def pause_a_run(ktlab):
    """The run "paused", part of the way through its 40 epochs."""
    with ktlab.started(*training(ktlab, "evidence-irt", "paused", 40), "--json") as run:
        run.stdout.readline()
        run.send_signal(signal.SIGINT)
        run.communicate()


def write_bank(ktlab):
    """Its ids are q0, q1 and so on."""
    rows = ["id\ttext\tverdict\tcategories\tlabels"]
    rows += ["\t".join([f"q{number}", *row]) for number, row in enumerate(QUESTIONS)]
    ktlab.write("terms.json", json.dumps(TAXONOMY))
    return ktlab.write("bank.tsv", "\n".join(rows) + "\n")


def train_tagger(ktlab):
    bank = write_bank(ktlab)
    small = ["--taxonomy", "terms.json", "--from-scratch", "--hidden", 4]
    ktlab("tagger", "train", bank, *small, "--output", "tiny.tagger")
    return ktlab.folder / "tiny.tagger"


def furnish(ktlab):
    """The dataset "school", the run "first", and the bank "bank" with two decisions."""
    ktlab("import", simulate(ktlab), "--name", "school")
    ktlab(*training(ktlab, "gakt-irt", "first"))
    ktlab("bank", "import", write_bank(ktlab), "--name", "bank", "--taxonomy", "terms.json")
    ktlab("review", "accept", "bank", "q0", "--annotator", "first")
    ktlab("review", "correct", "bank", "q1", "--categories", "basic", "--annotator", "first")


def mark_book(ktlab):
    """The dataset "d" with a keyed test and a correction, and "corrected.csv" to merge into it."""
    head = "Quiz 2026-09-07\nStudent ID,Name,Q1,Q2\nFull marks,,2,5\nKey,,A,\n"
    rows = "1,Ann,A,4\n2,Bob,B,1\n3,Cy,B,5\n"
    ktlab("import", ktlab.write("quiz.csv", head + rows), "--name", "d")
    ktlab("dataset", "correct", "d", 1, "Quiz / Q2", 3)
    ktlab.write("corrected.csv", head + rows.replace("B,1", "B,2") + "4,Dee,C,0\n")


def chances(ktlab, run):
    """The run's predictions for its first student."""
    rows = ktlab.csv("predict", run, "--split", "all")
    return [float(row["p"]) for row in rows if row["student"] == rows[0]["student"]]


def tags(ktlab, tagger):
    """The probabilities that the model file gives to one question of each pattern."""
    texts = "".join(text.format(25) + "\n" for text, *_ in PATTERNS)
    return [
        row["probabilities"] for row in ktlab.json("tag", "--all", "--model", tagger, stdin=texts)
    ]


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def contents(folder):
    """Every file and folder but for SQLite's index of its log, and an empty log or lock."""
    paths = [path for path in folder.rglob("*") if not path.name.endswith("-shm")]
    found = {path: path.is_dir() or path.read_bytes() for path in paths}
    return {p: data for p, data in found.items() if data or not p.name.endswith(("-wal", "-lock"))}
