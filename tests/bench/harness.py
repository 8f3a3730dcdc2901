"""What every benchmark needs: a scratch workspace, timing, peak memory and one way to report."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ktlab"


class Skipped(Exception):
    """Something that the benchmark needs is not here."""


class Failed(Exception):
    """A command failed, or gave a wrong result."""


@dataclass
class Measured:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str

    def records(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.output.splitlines()]


class Bench:
    def __init__(self, scratch: Path, quick: bool, parts: list[str]) -> None:
        self.program = os.environ.get("KTLAB", str(ROOT / "build" / "ktlab"))
        self.scratch = scratch
        self.quick = quick  # small inputs, to see that the benchmark works
        self.parts = parts  # those to run, for a benchmark that lists PARTS
        self.failures = 0
        self.db = scratch / "bench.db"
        # OpenBLAS picks its own kernels, as on a user's machine.
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
        self.env["LANG"] = "C.UTF-8"

    def shared(self, name: str) -> Path:
        path = Path(os.environ.get("KTLAB_SHARED", ROOT.parent / "shared")) / "data" / name
        if not path.exists():
            raise Skipped(f"{name} is not here; set KTLAB_SHARED")
        return path

    def measure(self, *command: object, discard: bool = False) -> Measured:
        """Run a command to its end. `discard` sends a large output to /dev/null."""
        with tempfile.NamedTemporaryFile("r") as usage:
            start = time.perf_counter()
            done = subprocess.run(
                ["/usr/bin/time", "-f", "%U %S %M", "-o", usage.name, *map(str, command)],
                env={**self.env, "KTLAB_DB": str(self.db)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL if discard else subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
            seconds = time.perf_counter() - start
            if done.returncode:
                raise Failed(f"{' '.join(map(str, command))}: {done.stderr[-2000:].strip()}")
            user, system, kilobytes = map(float, usage.read().split())
            return Measured(seconds, user + system, kilobytes / 1024, done.stdout or "")

    def ktlab(self, *words: object, discard: bool = False) -> Measured:
        return self.measure(self.program, *words, discard=discard)

    def helper(self, name: str) -> Path:
        """One of the C programs beside this file, built where ktlab was."""
        build, target = Path(self.program).resolve().parent, f"tests/bench/{name}"
        self.measure("make", "-C", build, target)
        return build / target

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """Reports and counts a failure, so that the other measurements still run."""
        try:
            yield
        except Failed as reason:
            self.failures += 1
            self.report(what, FAILED=str(reason))

    def simulated(self, responses: int) -> Path:
        """A simulated log of 100 answers a student on 50,000 questions, kept between runs."""
        path = CACHE / f"simulated-{responses}.csv"
        if not path.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            size = ["--students", responses // 100, "--answers", 100]
            self.ktlab("simulate", *size, "--questions", 50000, "--concepts", 200, "--output", path)
        return path

    def keep_workspace(self, log: Path) -> None:
        """Keeps the workspace for `open_trained`. No program may have it open."""
        shutil.copy(self.db, CACHE / f"{log.stem}.db")

    def open_trained(self, log: Path) -> None:
        """Moves to a workspace with a simulated log as `log`, and one epoch of the run `first`."""
        self.db = self.scratch / f"{log.stem}.db"
        with suppress(FileNotFoundError, Failed):  # none is kept, or it is from another version
            shutil.copy(CACHE / self.db.name, self.db)
            self.ktlab("student", "mastery", "first", "s1")
            return
        self.db.unlink(missing_ok=True)
        self.ktlab("import", log, "--name", "log")
        self.ktlab("train", "log", "--run", "first", "--epochs", 1)
        self.keep_workspace(log)

    def report(self, what: str, **figures: float | str) -> None:
        shown = [f"{k} {v if isinstance(v, str) else format(v, '.4g')}" for k, v in figures.items()]
        print(f"{what:<44} {'  '.join(shown)}", flush=True)
