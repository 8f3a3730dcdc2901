"""What a quiz chosen by ktlab is worth beside a random one, and how long hand-outs take."""

import csv
import io
import math
import random
import statistics

from harness import Bench

PARTS = ["quiz", "speed"]
CONCEPTS, LENGTH, MARKS, TERMS = 10, 10, 4, 400


def cells(text):
    rows = csv.DictReader(io.StringIO(text))
    return {(row["student"], row["concept"]): float(row["mastery"]) for row in rows}


def squared_error(bench, name, truth):
    found = cells(bench.ktlab("mastery", name).output)
    return statistics.mean((found[key] - truth[key]) ** 2 for key in found)


def sit(bench, name, term, questions, truth, rng):
    """Adds a quiz of (concept, difficulty) to a copy of the term; ktlab never sees a difficulty."""
    lines = ["student,assessment,time,question,concepts,points,maximum"]
    day = max(int(row["time"]) for row in csv.DictReader(term.open())) + 7 * 86400
    for student in sorted({student for student, _ in truth}):
        for number, (concept, difficulty) in enumerate(questions):
            mastery = truth[student, concept]
            p = 1 / (1 + math.exp(difficulty) * (1 - mastery) / mastery)
            points = sum(rng.random() < p for _ in range(MARKS))
            lines.append(f"{student},quiz,{day},{number},{concept},{points},{MARKS}")
    quiz = bench.scratch / "marks.csv"
    quiz.write_text("\n".join(lines) + "\n")
    bench.ktlab("import", term, "--name", name)
    bench.ktlab("import", quiz, "--name", name, "--append")
    return squared_error(bench, name, truth)


def quiz(bench, rated):
    """A rated bank has a teacher's rough guess at each question's share of the marks."""
    term, truth_file, bank, sheet = (bench.scratch / f"{name}.csv" for name in "abcd")
    rng = random.Random(0)
    pool = {f"Question {n}": (f"c{n % CONCEPTS + 1}", rng.gauss(0, 0.6)) for n in range(200)}
    rows = ["text,answer,concepts,difficulty"]
    for text, (concept, difficulty) in pool.items():
        guess = 1 / (1 + math.exp(rng.gauss(difficulty, 0.3) - 0.6))
        rows.append(f"{text},1,{concept},{guess:.2f}" if rated else f"{text},1,{concept},")
    bank.write_text("\n".join(rows) + "\n")
    errors = []
    for seed in range(8 if bench.quick else TERMS):
        bench.db.unlink(missing_ok=True)
        bench.ktlab("bank", "import", bank, "--name", "bank")
        size = "--tests", 12, "--students", 60, "--concepts", CONCEPTS, "--seed", seed
        bench.ktlab("simulate", *size, "--output", term, "--truth", truth_file, "--force")
        truth = cells(truth_file.read_text())
        bench.ktlab("import", term, "--name", "term")
        files = "--output", bench.scratch / "quiz.html", "--sheet", sheet, "--force"
        bench.ktlab("handout", "quiz", "term", "--bank", "bank", "--length", LENGTH, *files)
        texts = next(row for row in csv.reader(sheet.open()) if row[0] == "Text")[3:]
        chosen = sit(bench, "chosen", term, [pool[text] for text in texts], truth, rng)
        drawn = sit(bench, "drawn", term, rng.sample([*pool.values()], LENGTH), truth, rng)
        errors.append((squared_error(bench, "term", truth), chosen, drawn))
    before, chosen, drawn = (statistics.mean(column) for column in zip(*errors, strict=True))
    doubt = statistics.stdev(d - c for _, c, d in errors) / math.sqrt(len(errors))
    bench.report(
        f"squared error, {'rated' if rated else 'plain'} bank",
        before=before,
        chosen=chosen,
        random=drawn,
    )
    bench.report("random less chosen", mean=drawn - chosen, standard_error=doubt)


def speed(bench):
    term = bench.scratch / "term.csv"
    bench.ktlab("simulate", "--tests", 12, "--students", 180, "--concepts", 8, "--output", term)
    term.write_text(term.read_text().replace(",c2,", ",小数除法,").replace(",c1,", ",小数乘法,"))
    bench.ktlab("import", term, "--name", "term")
    verbs = ["report --each-student", "handout mistakes", "handout practice", "handout quiz"]
    for verb in verbs:
        done = bench.ktlab(*verb.split(), "term", "--output", bench.scratch / "out.html", "--force")
        bench.report(f"{verb}, 180 students", ms=1000 * done.seconds)


def main(bench: Bench) -> None:
    if "quiz" in bench.parts:
        for rated in False, True:
            quiz(bench, rated)
    if "speed" in bench.parts:
        speed(bench)
