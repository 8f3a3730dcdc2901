"""How true the teacher's views are, and how long the panes wait for them."""

import csv
import io

from harness import Bench
from insight_measures import adjusted_rand, blank_concepts, flip_latest, lowered, truth_correlations

PARTS = ["accuracy", "panes"]
SCHOOLS = [(30, 100, 100, 10), (300, 100, 200, 10), (2000, 200, 2000, 40)]


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def fit(bench, path, name):
    bench.ktlab("import", path, "--name", name)
    bench.ktlab("fit", name)


def true_mastery(bench):
    log, truth = bench.scratch / "school.csv", bench.scratch / "truth.csv"
    for students, answers, questions, concepts in SCHOOLS[: 2 if bench.quick else None]:
        size = f"--students {students} --answers {answers} --questions {questions}".split()
        for seed in 1, 2, 3:
            name = f"school-{students}-{seed}"
            files = "--output", log, "--truth", truth, "--force"
            bench.ktlab("simulate", *size, "--concepts", concepts, "--seed", seed, *files)
            fit(bench, log, name)
            mastery = rows_of(bench.ktlab("mastery", name).output)
            model, percent = truth_correlations(mastery, rows_of(truth.read_text()))
            bench.report(f"r with true mastery, {name}", model=model, percent_correct=percent)


def latest_answer(bench, log):
    cells = flip_latest(rows_of(log.read_text()), bench.scratch)
    tables = []
    for name in "right", "wrong":
        bench.ktlab("import", bench.scratch / f"{name}.csv", "--name", name)
        tables.append(rows_of(bench.ktlab("mastery", name).output))
    share = lowered(cells, *tables)
    bench.report("a right answer lowers mastery, assist09", cases=len(cells), percent=100 * share)


def hidden_concepts(bench):
    blank = bench.scratch / "blank.csv"
    truth = blank_concepts(bench.shared("kt/synthetic5/responses.csv"), blank)
    fit(bench, blank, "blank")
    found = rows_of(bench.ktlab("concepts", "clusters", "blank", "--as", "csv").output)
    index = adjusted_rand([(truth[row["question"]], row["cluster"]) for row in found])
    bench.report("hidden concepts, synthetic5", adjusted_rand=index)


def time_panes(bench, name):
    """What the panes ask of the engine, with the dataset and the model already loaded."""
    for line in bench.measure(bench.helper("views"), bench.db, name).output.splitlines():
        what, wall, cpu = line.split("\t")
        bench.report(f"{name}: {what}", ms=float(wall), cpu_ms=float(cpu))


def main(bench: Bench) -> None:
    if "accuracy" in bench.parts:
        true_mastery(bench)
        hidden_concepts(bench)
    log = bench.shared("kt/assist09/responses.csv")
    fit(bench, log, "assist09")
    if "accuracy" in bench.parts:
        latest_answer(bench, log)
    if "panes" in bench.parts:
        time_panes(bench, "assist09")
