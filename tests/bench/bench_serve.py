"""The live model's time for a request, and its rate for a stream, by the size of the dataset.

With TMPDIR=/dev/shm the workspace is in memory, which leaves out the wait for the disk.
"""

import csv
import json
import random
import statistics
import subprocess
import threading
import time
from itertools import islice

from harness import Bench

PARTS = ["20000"]
ON_REQUEST = ["2000000", "20000000"]


def measure(bench, responses):
    bench.open_trained(bench.simulated(responses))
    rng = random.Random(1)
    with bench.simulated(responses).open() as file:
        known = [row["question"] for row in islice(csv.DictReader(file), 20000)]

    def request(op):
        who = {"student": f"s{rng.randrange(200) + 1}", "question": rng.choice(known)}
        mark = {"correct": rng.randrange(2)} if op == "answer" else {}
        return (json.dumps({"op": op, **who, **mark}) + "\n").encode()

    command = [bench.program, "serve", "log", "--run", "first", "--db", bench.db]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=bench.env, **pipes) as server:

        def send(lines):
            server.stdin.write(lines)
            server.stdin.flush()

        def ask(op):
            line, start = request(op), time.perf_counter()
            send(line)
            assert b"error" not in server.stdout.readline()
            return time.perf_counter() - start

        bench.report(f"{responses}: start", seconds=ask("chance"))
        times = {op: [] for op in ("chance", "answer", "mastery", "next")}
        for _ in range(1000):
            for op, taken in times.items():
                taken.append(ask(op))
        medians = {op: 1000 * statistics.median(taken) for op, taken in times.items()}
        bench.report(f"{responses}: median ms", **medians)
        stream = [request(op) for _ in range(20000) for op in ("chance", "answer")]
        start = time.perf_counter()
        threading.Thread(target=send, args=[b"".join(stream)]).start()
        assert not any(b"error" in server.stdout.readline() for _ in stream)
        bench.report(f"{responses}: stream", a_second=len(stream) / (time.perf_counter() - start))


def main(bench: Bench) -> None:
    for part in bench.parts:
        measure(bench, int(part))
