"""Importing a simulated log beside the sqlite3 shell's bare .import, and reading it back."""

from harness import Bench


def main(bench: Bench) -> None:
    for responses in [200_000] if bench.quick else [2_000_000, 20_000_000]:
        path, name = bench.simulated(responses), f"log{responses}"
        peer_db = bench.scratch / "peer.db"
        peer = bench.measure("sqlite3", peer_db, f'.import --csv "{path}" responses')
        peer_db.unlink()
        ours = bench.ktlab("import", path, "--name", name)
        bench.report(
            f"import, {responses:,} responses",
            seconds=ours.seconds,
            sqlite3_seconds=peer.seconds,
            times_faster=peer.seconds / ours.seconds,
            peak_mb=ours.peak_mb,
        )
        # pyKT's ids take the whole log in memory, as every training does, and little else.
        for what, kind in [("load", "pykt-ids"), ("export", "native")]:
            done = bench.ktlab("dataset", "export", name, "--format", kind, discard=True)
            bench.report(
                f"{what}, {responses:,} responses", seconds=done.seconds, peak_mb=done.peak_mb
            )
        bench.ktlab("dataset", "delete", name, "--yes")
