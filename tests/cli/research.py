"""What the tests of the researcher's verbs share: a small log, and metrics worked out in numpy."""

import json

import numpy as np

CONCEPTS = ["加法", "Mean", "加法;Mean", "Range", ""]


def make_rows(students=50, answers=14, seed=0):
    """(student, question, concepts, correct, fold), with common, rare and unseen questions."""
    random = np.random.default_rng(seed)
    easiness = random.normal(0.3, 1.2, 60)
    rows = []
    for student in range(students):
        ability = random.normal()
        for _ in range(answers + student % 4):
            question = random.integers(10 if random.random() < 0.85 else 60)
            correct = random.logistic() < ability + easiness[question]
            concepts = CONCEPTS[question % len(CONCEPTS)]
            rows.append((f"s{student}", f"q{question}", concepts, int(correct), student % 5))
    return rows


def load(ktlab, name="log", *options, **size):
    rows = make_rows(**size)
    lines = ["student,question,concepts,correct,fold", *(",".join(map(str, row)) for row in rows)]
    ktlab("import", ktlab.write("log.csv", "\n".join(lines) + "\n"), "--name", name, *options)
    return rows


def train(ktlab, run, *options, model="dkt", epochs=3):
    small = ["--set", "dim=8", "--set", "batch=100", "--threads", 1, "--epochs", epochs]
    ktlab("train", "log", "--run", run, "--model", model, *small, *options)


def write_experiment(ktlab, **keys):
    grid = {"datasets": "log", "models": "dkt", "settings": {"dim": 8}, "epochs": 2, **keys}
    return ktlab.write("grid.json", json.dumps(grid))


def scored(ktlab, run, *options):
    """The students, answers and predictions that a run's figures rest on."""
    rows = [row for row in ktlab.csv("predict", run, *options) if row["position"] != "1"]
    return (
        np.array([row["student"] for row in rows]),
        np.array([row["correct"] == "1" for row in rows]),
        np.array([float(row["p"]) for row in rows]),
    )


def auc(correct, p):
    gaps = p[correct][:, None] - p[~correct]
    return (np.sign(gaps).mean() + 1) / 2 if gaps.size else None


def log_loss(correct, p):
    return -np.log(np.where(correct, p, 1 - p)).mean()


METRICS = {
    "auc": auc,
    "accuracy": lambda correct, p: ((p > 0.5) == correct).mean(),
    "log_loss": log_loss,
    "rmse": lambda correct, p: np.sqrt(((p - correct) ** 2).mean()),
}
