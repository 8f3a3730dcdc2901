"""Whole commands on logs of every size: their time, their memory, and how both grow.

Every log is imported, and the default model is trained on it and predicts. The small logs also get
the verbs, and with `models` the other models, and train until they stop. The simulated logs train
for one epoch, so that both sizes do the same work for each response, and `growth` is the time for
20 million over the time for 2 million.
"""

import csv
from pathlib import Path

from harness import Bench, Skipped

SHARED = ["assist09", "statics2011", "ednet5k", "synthetic5"]
PARTS = ["class", *SHARED, "models", "growth", "growth-models", "growth-verbs"]
# EdNet's size for one epoch or for a whole run; and only simulating the logs, which are kept.
ON_REQUEST = ["131m", "131m-whole", "inputs"]
GROWTH_SIZES, EDNET_SIZE = [2_000_000, 20_000_000], 131_000_000
QUICK_SHRINKING = 200

# The dataset is `log`, and the runs are `first` and `second`. Left out are the verbs that need the
# questions' text, those that only repeat `train`, and `class alerts` and `class groups`, which
# only print other results of `class summary`.
VERBS = """
datasets
dataset show log
dataset responses log
dataset export log
class questions log
class reliability log
concepts links log
runs
run show first
curves first
slices first
roc first
calibration first
compare first second
embeddings second
run export first {file} --force
run import {file} --run third
mastery first
report first --output {file}.html --force
class summary first
concepts clusters first
concepts map first
concepts map first --questions
concepts neighbours first {concept}
concepts questions first {concept}
student mastery first {student}
student timeline first {student}
student explain first {student}
student advice first {student}
student what-if first {student}
check
backup {file}.db --force
dataset forget log {student} --yes
dataset delete log --yes
""".strip().splitlines()


class Timer:
    """Times commands on one log, in a workspace of its own."""

    def __init__(self, bench: Bench, name: str, log: Path, tenth: "Timer | None" = None) -> None:
        self.bench, self.name, self.log, self.tenth = bench, name, log, tenth
        self.seconds: dict[str, float] = {}
        bench.db = bench.scratch / f"{name}.db"

    def time(self, what: str, *words: object) -> None:
        with self.bench.attempt(f"{self.name}: {what}"):
            done = self.bench.ktlab(*words, discard=True)
            self.seconds[what] = done.seconds
            figures = {"seconds": done.seconds, "cpu": done.cpu_seconds, "peak_mb": done.peak_mb}
            if self.tenth and what in self.tenth.seconds:
                figures["growth"] = done.seconds / self.tenth.seconds[what]
            self.bench.report(f"{self.name}: {what}", **figures)

    def model(self, model: str, run: str, epochs: int | None) -> None:
        length = ["--epochs", epochs] if epochs else []
        what = f"train {model}" + (f", {epochs} epoch" if epochs else "")
        self.time(what, "train", "log", "--model", model, "--run", run, *length)
        self.time(f"predict {model}", "predict", run)

    def verbs(self) -> None:
        with self.log.open(encoding="utf-8") as file:
            row = next(row for row in csv.DictReader(file) if row["concepts"])
        blanks = {
            "student": row["student"],
            "concept": row["concepts"].split(";")[0],
            "file": self.bench.scratch / "output",
        }
        self.model("ktm", "second", 1)
        for verb in VERBS:
            words = verb.split()
            operands = {"log", "first", "second", "third", "--run", "--force", "--output", "--yes"}
            what = " ".join(word for word in words if word not in operands and "{" not in word)
            self.time(what, *(word.format(**blanks) for word in words))

    def measure(self, epochs: int | None, models: bool, verbs: bool, keep: bool = False) -> "Timer":
        default, *others = (row["model"] for row in self.bench.ktlab("models", "--json").records())
        self.time("import", "import", self.log, "--name", "log")
        self.model(default, "first", epochs)
        if keep:
            self.bench.keep_workspace(self.log)
        for model in others if models else []:
            self.model(model, model, epochs)
        if verbs:
            self.verbs()
        for path in self.bench.scratch.glob("*.db*"):
            path.unlink()
        return self


def small_log(bench: Bench, name: str) -> Path:
    if name in SHARED and bench.quick:
        raise Skipped(f"{name} is too large for --quick")
    if name in SHARED:
        return bench.shared(f"kt/{name}/responses.csv")
    path = bench.scratch / "class.csv"
    bench.ktlab("simulate", "--students", 30, "--answers", 40, "--output", path)
    return path


def simulated(bench: Bench, responses: int) -> tuple[str, Path]:
    responses //= QUICK_SHRINKING if bench.quick else 1
    return f"{responses:,}", bench.simulated(responses)


def main(bench: Bench) -> None:
    parts = set(bench.parts)
    for size in [*GROWTH_SIZES, EDNET_SIZE] if "inputs" in parts else []:
        print(simulated(bench, size)[1])
    for name in "class", *SHARED:
        try:
            if name in parts:
                Timer(bench, name, small_log(bench, name)).measure(None, "models" in parts, True)
        except Skipped as reason:
            print(f"skipped: {reason}")
    tenth = None
    for size in GROWTH_SIZES if any(part.startswith("growth") for part in parts) else []:
        timer = Timer(bench, *simulated(bench, size), tenth)
        tenth = timer.measure(1, "growth-models" in parts, "growth-verbs" in parts, keep=True)
    for part, epochs in ("131m", 1), ("131m-whole", None):
        if part in parts:
            Timer(bench, *simulated(bench, EDNET_SIZE)).measure(epochs, False, False)
