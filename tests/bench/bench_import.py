"""Importing a simulated log beside the sqlite3 shell's bare .import, and the released program.

The part `pykt` loads the pyKT exports with pyKT itself.
"""

import csv
import io
import os

from harness import Bench, Failed
from peer_environment import pykt_folder, run_peer

PARTS = ["log"]
ON_REQUEST = ["large", "pykt"]


def time_import(bench: Bench, responses: int) -> None:
    path, peer_db = bench.simulated(responses), bench.scratch / "peer.db"
    peer = bench.measure("sqlite3", peer_db, f'.import --csv "{path}" responses')
    peer_db.unlink()
    figures = {}
    if before := os.environ.get("KTLAB_BEFORE"):
        released = bench.measure(before, "import", path, "--name", "log")
        figures = {"released_seconds": released.seconds, "released_cpu": released.cpu_seconds}
        bench.db.unlink()
    ours = bench.ktlab("import", path, "--name", "log")
    bench.report(
        f"import, {responses:,} responses",
        seconds=ours.seconds,
        sqlite3_seconds=peer.seconds,
        times_faster=peer.seconds / ours.seconds,
        cpu=ours.cpu_seconds,
        sqlite3_cpu=peer.cpu_seconds,
        peak_mb=ours.peak_mb,
        **figures,
    )
    bench.db.unlink()


def load_in_pykt(bench: Bench) -> None:
    package = pykt_folder(bench)
    log, ids = bench.scratch / "log.csv", bench.scratch / "keyid2idx.json"
    bench.ktlab("simulate", "--students", 30, "--answers", 450, "--output", log)
    bench.ktlab("import", log, "--name", "log")
    bench.ktlab("dataset", "export", "log", "--format", "pykt-ids", "--output", ids)
    rows = [
        (len(row["concepts"].split(";")), int(row["correct"]))
        for row in csv.DictReader(io.StringIO(log.read_text()))
    ]
    for level, name in [("questions", "pykt"), ("concepts", "pykt-concepts")]:
        path = bench.scratch / f"{name}.csv"
        bench.ktlab("dataset", "export", "log", "--format", name, "--output", path)
        steps = [(count if level == "concepts" else 1, right) for count, right in rows]
        expected = {
            "scored": sum(count for count, _ in steps),
            "steps": sum(count for count, _ in steps),
            "right": sum(count * right for count, right in steps),
            "concepts": sum(count for count, _ in rows),
        }
        [loaded] = run_peer(bench, "load_pykt", package, level, path, ids).records()
        if loaded != expected:
            raise Failed(f"pyKT loaded {loaded}, not {expected}")
        bench.report(f"pyKT loads --format {name}", **{k: str(v) for k, v in loaded.items()})


def main(bench: Bench) -> None:
    if "log" in bench.parts:
        time_import(bench, 200_000 if bench.quick else 2_000_000)
    if "large" in bench.parts:
        time_import(bench, 20_000_000)
    if "pykt" in bench.parts:
        load_in_pykt(bench)
