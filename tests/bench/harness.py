"""What every benchmark needs: a scratch workspace, timing, peak memory and one way to report."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "ktlab"


class Skipped(Exception):
    """Something that the benchmark needs is not here."""


@dataclass
class Measured:
    seconds: float
    peak_mb: float
    output: str


class Bench:
    def __init__(self, scratch: Path, quick: bool) -> None:
        self.program = os.environ.get("KTLAB", str(ROOT / "build" / "ktlab"))
        self.scratch = scratch
        self.quick = quick  # small inputs, to see that the benchmark works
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
        with tempfile.NamedTemporaryFile("r") as peak:
            start = time.perf_counter()
            done = subprocess.run(
                ["/usr/bin/time", "-f", "%M", "-o", peak.name, *map(str, command)],
                env={**self.env, "KTLAB_DB": str(self.db)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL if discard else subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
            seconds = time.perf_counter() - start
            if done.returncode:
                sys.exit(f"{command} failed: {done.stderr[-2000:]}")
            return Measured(seconds, int(peak.read()) / 1024, done.stdout or "")

    def ktlab(self, *words: object, discard: bool = False) -> Measured:
        return self.measure(self.program, *words, discard=discard)

    def simulated(self, responses: int) -> Path:
        """A simulated log of 100 answers a student on 50,000 questions, kept between runs."""
        path = CACHE / f"simulated-{responses}.csv"
        if not path.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            size = ["--students", responses // 100, "--answers", 100]
            self.ktlab("simulate", *size, "--questions", 50000, "--concepts", 200, "--output", path)
        return path

    def report(self, what: str, **figures: float | str) -> None:
        shown = [f"{k} {v if isinstance(v, str) else format(v, '.4g')}" for k, v in figures.items()]
        print(f"{what:<44} {'  '.join(shown)}", flush=True)
