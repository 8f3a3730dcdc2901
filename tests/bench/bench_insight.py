"""How true the teacher's views are, and how their time grows with the data."""

import csv
import io
from pathlib import Path

from insight_measures import adjusted_rand, blank_concepts, flip_latest, lowered, truth_correlations

SCHOOLS = [(30, 100, 100, 10), (300, 100, 200, 10), (2000, 200, 2000, 40)]
VIEWS = [
    "mastery",
    "class alerts",
    "class questions",
    "concepts map",
    "concepts map --questions",
    "report --force --output",
]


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
        tables.append(rows_of(bench.ktlab("mastery", "assist09", "--dataset", name).output))
    share = lowered(cells, *tables)
    bench.report("a right answer lowers mastery, assist09", cases=len(cells), percent=100 * share)


def hidden_concepts(bench):
    blank = bench.scratch / "blank.csv"
    truth = blank_concepts(bench.shared("kt/synthetic5/responses.csv"), blank)
    fit(bench, blank, "blank")
    found = rows_of(bench.ktlab("concepts", "clusters", "blank", "--as", "csv").output)
    index = adjusted_rand([(truth[row["question"]], row["cluster"]) for row in found])
    bench.report("hidden concepts, synthetic5", adjusted_rand=index)


def time_views(bench, name, student):
    """Whole commands, so each time includes loading the dataset and the model."""
    for view in [*VIEWS, "student advice"]:
        page = [bench.scratch / "page.html"] * view.startswith("report")
        who = [student] * view.startswith("student")
        done = bench.ktlab(*view.split(), *page, name, *who, discard=True)
        bench.report(f"{name}: {view}", seconds=done.seconds, peak_mb=done.peak_mb)


def time_panes(bench, name):
    """What the panes ask of the engine, with the dataset and the model already loaded."""
    build = Path(bench.program).parent
    bench.measure("make", "-s", "-C", build, "tests/bench/views")
    for line in bench.measure(build / "tests/bench/views", bench.db, name).output.splitlines():
        what, wall, cpu = line.split("\t")
        bench.report(f"{name}: {what}", ms=float(wall), cpu_ms=float(cpu))


def main(bench):
    true_mastery(bench)
    for responses in (20_000, 200_000) if bench.quick else (2_000_000, 20_000_000):
        name = f"simulated-{responses}"
        bench.ktlab("import", bench.simulated(responses), "--name", name)
        bench.ktlab("train", name, "--epochs", 1)
        time_views(bench, name, "s1")
    hidden_concepts(bench)
    log = bench.shared("kt/assist09/responses.csv")
    fit(bench, log, "assist09")
    latest_answer(bench, log)
    time_panes(bench, "assist09")
    time_views(bench, "assist09", rows_of(log.read_text())[0]["student"])
