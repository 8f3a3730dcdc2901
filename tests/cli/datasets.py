"""Reading a workspace's tables directly, as the tests' independent view of a dataset."""

import sqlite3
from contextlib import closing


def query(ktlab, sql, *values):
    with closing(sqlite3.connect(ktlab.db)) as db:
        return db.execute(sql, values).fetchall()


def answers(ktlab, columns="student, question, correct", name="d"):
    return query(ktlab, f"SELECT {columns} FROM answers WHERE dataset = ? ORDER BY id", name)


def concepts(ktlab, name="d"):
    """Each question's concepts."""
    found = {}
    for question, concept in query(
        ktlab,
        "SELECT q.id, concept FROM datasets d JOIN questions q ON q.dataset = d.id"
        " LEFT JOIN question_concepts c ON c.dataset = d.id AND question = number"
        " WHERE name = ? ORDER BY number, place",
        name,
    ):
        found.setdefault(question, []).extend([concept] if concept else [])
    return found


def load(ktlab, text, *options, file="f.csv", name="d"):
    """Imports the text, and returns the report."""
    return ktlab.json("import", ktlab.write(file, text).name, "--name", name, *options)[0]


def refusal(ktlab, text, *options, file="f.csv", name="d", status=1):
    """The message for a file that is refused, which must leave the workspace as it was."""
    ktlab("datasets")
    tables = ["datasets", "imports", "students", "questions", "responses"]
    before = [query(ktlab, f"SELECT * FROM {table}") for table in tables]
    path = ktlab.write(file, text).name
    message = ktlab.fails("import", path, "--name", name, *options, status=status)
    assert [query(ktlab, f"SELECT * FROM {table}") for table in tables] == before
    return message


def counts(report, keys="students questions concepts responses right"):
    return tuple(report[key] for key in keys.split())
