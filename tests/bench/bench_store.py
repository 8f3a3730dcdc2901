"""One student's cost at 200,000 and 20 million responses, and storing beside $KTLAB_BEFORE.

`growth` is the time at the larger size over the time at the smaller.
"""

import os

from harness import Bench, Skipped

PARTS = ["one-student", "before"]
SIZES, COMPARED_SIZE, QUICK_SHRINKING = [200_000, 20_000_000], 2_000_000, 100
COMPARED = {
    "import": "import {log} --name log",
    "import again": "import {log} --name log --append",
    "load": "dataset export log --format pykt-ids",
    "list one student": "dataset responses log --student s7",
    "export": "dataset export log",
    "backup": "backup {file} --force",
    "forget": "dataset forget log s7 --yes",
    "delete": "dataset delete log --yes",
}


def one_student(bench: Bench) -> None:
    helper, smaller = bench.helper("one_student"), {}
    for size in SIZES:
        size //= QUICK_SHRINKING if bench.quick else 1
        bench.db = bench.scratch / f"{size}.db"
        bench.ktlab("import", bench.simulated(size), "--name", "log")
        for row in bench.measure(helper, bench.db, "log", size // 100).records():
            first = smaller.setdefault(row["what"], row)
            bench.report(
                f"{size:,}: {row['what']}",
                ms=1000 * row["seconds"],
                cpu_ms=1000 * row["cpu"],
                growth=row["seconds"] / first["seconds"],
                cpu_growth=row["cpu"] / first["cpu"],
            )


def before(bench: Bench) -> None:
    if "KTLAB_BEFORE" not in os.environ:
        raise Skipped("set KTLAB_BEFORE to the released program")
    log = bench.simulated(COMPARED_SIZE // (QUICK_SHRINKING if bench.quick else 1))
    for what, command in COMPARED.items():
        figures = {}
        for name, program in ("now", bench.program), ("before", os.environ["KTLAB_BEFORE"]):
            bench.db = bench.scratch / f"{name}.db"
            words = [
                word.format(log=log, file=bench.scratch / "copy.db") for word in command.split()
            ]
            done = bench.measure(program, *words, discard=True)
            figures |= {name: done.seconds, f"{name}_cpu": done.cpu_seconds}
        bench.report(what, **figures)


def main(bench: Bench) -> None:
    if "one-student" in bench.parts:
        one_student(bench)
    if "before" in bench.parts:
        before(bench)
