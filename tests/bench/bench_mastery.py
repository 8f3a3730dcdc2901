"""The measurement model beside R's mirt and EduCDM's NCDM, and beside an earlier ktlab.

`exam` hides a fifth of timss07's marks, and predicts them. NCDM is judged at its best epoch on
those marks, which favours it. The other parts time $KTLAB_BEFORE too, if that is set; its training
is on the clock for the term, and off it for the large logs.
"""

import csv
import os
import random
import shutil
from pathlib import Path

import numpy as np
from harness import CACHE, Bench, Skipped
from insight_measures import write_rows
from peer_environment import PEERS, PYTHON, run_peer, set_up

PARTS = ["exam", "term", "2m"]
ON_REQUEST = ["20m"]


def rscript(bench: Bench) -> Path:
    program = CACHE / "mirt" / "bin" / "Rscript"
    if not program.exists():
        if not shutil.which("micromamba"):
            raise Skipped("mirt needs micromamba; put it on the PATH")
        bench.measure(
            "micromamba", "create", "-qy", "-c", "conda-forge", "-p", CACHE / "mirt", "r-mirt"
        )
    return program


def educdm_folder(bench: Bench) -> Path:
    set_up()
    package = CACHE / "educdm"
    if not package.exists():
        install = ["-m", "pip", "install", "--no-deps", "--target", package, "EduCDM==1.0.1"]
        bench.measure(PYTHON, *install, "tqdm")
    return package


def exam(bench: Bench) -> None:
    with bench.shared("exams/timss07/responses.csv").open() as file:
        rows = list(csv.DictReader(file))
    dice, given, hidden, met = random.Random(1), [], [], set()
    for row in rows:
        (hidden if row["student"] in met and dice.random() < 0.2 else given).append(row)
        met.add(row["student"])
    files = [bench.scratch / name for name in ("given.csv", "hidden.csv")]
    write_rows(files[0], given)
    write_rows(files[1], hidden)
    shares = np.array([float(row["points"]) / float(row["maximum"]) for row in hidden])

    def error(p):
        return float(np.sqrt(np.mean((np.array(p, dtype=float) - shares) ** 2)))

    bench.ktlab("import", files[0], "--name", "exam")
    ours = bench.ktlab("fit", "exam")
    pairs = bench.scratch / "pairs.txt"
    pairs.write_text("".join(f"{row['student']}\texam / {row['question']}\n" for row in hidden))
    chances = bench.measure(bench.helper("chances"), bench.db, "exam", pairs).output.split()
    bench.report("ktlab fit", rmse=error(chances), seconds=ours.seconds, cpu=ours.cpu_seconds)

    done = bench.measure(rscript(bench), PEERS / "fit_mirt.R", *files)
    (mirt,) = done.records()
    questions = bench.ktlab("class", "questions", "exam", "--json").records()
    slopes = [
        (q["irt_discrimination"], mirt["discrimination"][q["question"].split()[-1]])
        for q in questions
    ]
    bench.report(
        "mirt, graded",
        rmse=error(mirt["p"]),
        seconds=mirt["seconds"],
        ratio=mirt["seconds"] / ours.seconds,
        r_of_discriminations=np.corrcoef(np.array(slopes).T)[0, 1],
        whole_cpu=done.cpu_seconds,
    )
    done = run_peer(bench, "fit_ncdm", educdm_folder(bench), *files)
    epoch, best = min(enumerate(done.records(), 1), key=lambda pair: error(pair[1]["p"]))
    bench.report(
        f"NCDM, epoch {epoch}",
        rmse=error(best["p"]),
        seconds=best["seconds"],
        ratio=best["seconds"] / ours.seconds,
        whole_cpu=done.cpu_seconds,
    )


def compare(bench: Bench, what: str, ours: list[object], before: list[object], db: Path) -> None:
    now = bench.ktlab(*ours, discard=True)
    figures = {"seconds": now.seconds, "cpu": now.cpu_seconds, "peak_mb": now.peak_mb}
    if program := os.environ.get("KTLAB_BEFORE"):
        then = bench.measure(program, "--db", db, *before, discard=True)
        figures |= {"before": then.seconds, "before_cpu": then.cpu_seconds}
        figures["ratio"] = then.seconds / now.seconds
    bench.report(what, **figures)


def prepare_before(bench: Bench, db: Path, *words: object) -> None:
    if program := os.environ.get("KTLAB_BEFORE"):
        bench.measure(program, "--db", db, *words)


def term(bench: Bench) -> None:
    log, db = bench.scratch / "term.csv", bench.scratch / "term-before.db"
    bench.ktlab("simulate", "--tests", 12, "--students", 180, "--concepts", 8, "--output", log)
    bench.ktlab("import", log, "--name", "term")
    prepare_before(bench, db, "import", log, "--name", "term")
    compare(bench, "a term's mastery, beside `fit`", ["mastery", "term"], ["fit", "term"], db)


def large(bench: Bench, responses: int) -> None:
    name, log = f"log{responses}", bench.simulated(responses // (200 if bench.quick else 1))
    db = bench.scratch / f"{name}-before.db"
    bench.ktlab("import", log, "--name", name)
    prepare_before(bench, db, "import", log, "--name", name)
    prepare_before(bench, db, "train", name, "--epochs", 1)
    mastery: list[object] = ["mastery", name]
    student: list[object] = ["student", "explain", name, "s1"]
    compare(bench, f"{responses}: mastery, the first time", mastery, mastery, db)
    compare(bench, f"{responses}: mastery", mastery, mastery, db)
    compare(bench, f"{responses}: student explain", student, student, db)


def main(bench: Bench) -> None:
    if "exam" in bench.parts:
        exam(bench)
    if "term" in bench.parts:
        term(bench)
    for part, responses in ("2m", 2_000_000), ("20m", 20_000_000):
        if part in bench.parts:
            large(bench, responses)
