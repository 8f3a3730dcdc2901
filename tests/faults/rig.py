"""Running a command again and again from the same start, each time with one fault."""

import os
import random
import re
import shutil
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing
from pathlib import Path

# Every system call by which ktlab or SQLite changes a file.
CHANGES = "write,pwrite64,fsync,fdatasync,ftruncate,/^rename,/^unlink"

# All that a user can see of a workspace, but for times.
VISIBLE = [
    "SELECT name, students, questions, concepts, responses FROM datasets WHERE name NOT NULL",
    "SELECT dataset, student, name, class, question, correct, time, points FROM answers",
    "SELECT name, question, concept FROM question_concepts JOIN datasets ON id = dataset"
    " WHERE name NOT NULL",
    "SELECT name, state, epochs, best_epoch, valid_auc, test_log_loss FROM runs",
    "SELECT name, epoch, train_loss FROM run_points JOIN runs ON id = run",
    "SELECT name, checkpoint, bytes FROM run_weights JOIN runs ON id = run",
    "SELECT name, q.id, text, categories, cells FROM bank_questions q JOIN banks b ON b.id = bank"
    " WHERE name NOT NULL AND number < questions",
    "SELECT question, annotator, action, verdict, categories, labels, note, text FROM decisions",
    "SELECT action, was, became FROM term_changes",
    "SELECT name, heading FROM bank_columns JOIN banks ON id = bank WHERE name NOT NULL",
]


def visible(db):
    with closing(sqlite3.connect(db)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        if connection.execute("PRAGMA user_version").fetchone() == (1,):
            return None  # the queries are for the present format
        return [connection.execute(query).fetchall() for query in VISIBLE]


def some(faults, count):
    """A seeded sample, or all of them for None. A sanitizer's slow build gets half the sample."""
    count = (count + 1) // 2 if count and "KTLAB_SANITIZER" in os.environ else count
    return random.Random(1).sample(faults, min(count or len(faults), len(faults)))


class Rig:
    """Keeps the folder as it is now, and runs the command once without a fault."""

    def __init__(self, ktlab, *words, stdin=os.devnull):
        self.ktlab = ktlab
        self.stdin = stdin
        self.command = [f"{ktlab.program}-faulty", *map(str, words)]
        self.files = {path: path.read_bytes() for path in ktlab.folder.iterdir()}
        self.before = visible(ktlab.db)
        self.unbroken = self.run()
        assert self.unbroken.returncode == 0, self.unbroken.stderr
        self.after = visible(ktlab.db)
        self.outputs = self.new_files()

    def new_files(self):
        made = set(self.ktlab.folder.iterdir()) - set(self.files)
        return {path.name: path.read_bytes() for path in made if "workspace.db" not in path.name}

    def run(self, *prefix, **variables):
        for path in self.ktlab.folder.iterdir():
            (shutil.rmtree if path.is_dir() else Path.unlink)(path)
        for path, content in self.files.items():
            path.write_bytes(content)
        with open(self.stdin, "rb") as stdin:
            return subprocess.run(
                [*prefix, *self.command],
                env={**self.ktlab.env, "OPENBLAS_NUM_THREADS": "1", **variables},
                cwd=self.ktlab.folder,
                stdin=stdin,
                capture_output=True,
                errors="replace",
                timeout=300,
            )

    def traced(self, *options):
        """LeakSanitizer cannot work under strace."""
        return self.run("strace", "-qq", "-s0", *options, LSAN_OPTIONS="detect_leaks=0")

    def changes(self):
        """Each change to a file that the unbroken command makes, as (system call, its number)."""
        seen, changes = Counter(), []
        trace = self.traced(f"--trace={CHANGES}").stderr
        for call, first in re.findall(r"^(\w+)\(([^,)]*)", trace, re.M):
            seen[call] += 1
            if first not in ("1", "2"):
                changes.append((call, seen[call]))
        return changes

    def inject(self, call, when, effect):
        only = [f"--trace={call}", "--output=/dev/null"]
        return self.traced(*only, f"--inject={call}:{effect}:when={when}")

    def allocations(self, kind):
        count = int(re.search(rf"{kind} (\d+)", self.unbroken.stderr)[1])
        return range(1, count + 1)
