"""Importing a simulated log beside the sqlite3 shell's bare .import."""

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
            cpu=ours.cpu_seconds,
            sqlite3_cpu=peer.cpu_seconds,
            peak_mb=ours.peak_mb,
        )
        bench.db.unlink()
