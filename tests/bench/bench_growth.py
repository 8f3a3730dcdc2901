"""What ten times the students, the answers or the concepts costs in each verb on a dataset.

A term of tests and a log of homework each grow in those three ways. More concepts come with as many
more answers, so that each keeps its evidence. A view's time is the faster of two runs, and includes
measuring the dataset only where it says `fit`.
"""

import csv

from harness import Bench

SHAPES = {
    "term": {"students": 600, "tests": 12, "questions": 20, "concepts": 12},
    "homework": {"students": 1200, "answers": 100, "questions": 1000, "concepts": 20},
}
GROWN = {
    "students": ["students"],
    "answers": ["tests", "answers"],
    "concepts": ["tests", "answers", "concepts"],
}
PARTS = [*SHAPES]
VIEWS = """
dataset show d
dataset responses d
dataset export d
mastery d
report d --output {file}.html --force
report d --each-student --output {file}.html --force
report d --student s9 --output {file}.html --force
handout mistakes d --output {file}.html --force
class progress d
class summary d
class alerts d
class groups d
class questions d
class reliability d
student mistakes d s9
student mastery d s9
student timeline d s9
student explain d s9
student advice d s9
student what-if d s9
concepts clusters d
concepts map d
concepts neighbours d c1
concepts questions d c1
""".strip().splitlines()
TEST_VIEWS = [f"class {view} d" for view in ("tests", "scores", "lesson", "options")]
TEST_VIEWS += ["student tests d s9", "test marks d test1"]
CHANGES = """
import {log} --name d --append
dataset correct d s9 {question} absent --attempt 1
dataset rename-concept d c1 renamed
dataset move d s9 elsewhere
dataset undo d --yes
dataset forget d s9 --yes
dataset delete d --yes
""".strip().splitlines()


def time_verbs(bench: Bench, size: dict[str, int]) -> dict[str, float]:
    log, seconds = bench.scratch / "log.csv", {}
    options = [word for name, count in size.items() for word in (f"--{name}", count)]
    bench.ktlab("simulate", *options, "--output", log, "--force")
    with log.open() as file:
        row = next(row for row in csv.DictReader(file) if row["student"] == "s9")
    question = " / ".join(row[name] for name in ("assessment", "question") if name in row)
    blanks = {"log": log, "file": bench.scratch / "output", "question": question}
    views = VIEWS + TEST_VIEWS * ("tests" in size)
    for verb in ["import {log} --name d", "fit d", *views, *CHANGES]:
        words = [word.format(**blanks) for word in verb.split()]
        with bench.attempt(verb):
            runs = range(2 if verb in views else 1)
            seconds[verb] = min(bench.ktlab(*words, discard=True).seconds for _ in runs)
    bench.db.unlink()
    return seconds


def main(bench: Bench) -> None:
    for part in bench.parts:
        size = SHAPES[part] | ({"students": 30} if bench.quick else {})
        base = time_verbs(bench, size)
        grown = {
            way: time_verbs(bench, size | {name: 10 * size[name] for name in names if name in size})
            for way, names in GROWN.items()
        }
        for verb, seconds in base.items():
            growth = {way: round(times.get(verb, 0) / seconds, 1) for way, times in grown.items()}
            bench.report(f"{part}: {verb.split(' --output')[0]}", seconds=seconds, **growth)
