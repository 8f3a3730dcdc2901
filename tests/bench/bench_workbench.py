"""The workbench on a pseudo-terminal of 80x24, while a run trains in it.

KTLAB_BENCH_RESPONSES lists the sizes of the simulated workspaces (default: 2 and 20 million).
"""

import os
import statistics
import time

from harness import Skipped
from screen.terminal import Terminal
from screen.training import start_training

QUIET = 0.03  # seconds of silence that end a frame
LONGEST_WAIT = 3600
BROWSING = {
    "heat map": ("3", "average", ["Down", "Right", "PgDn", "Down", "]", "Up", "Left", "["]),
    "questions": ("3\x1b[Z", "facility", ["Down", "PgDn", "Up", "End", "Home"]),
    "student": ("4", "P(correct)", ["Down", "[", "[", "Up", "]", "Down"]),
    "concept map": ("5\t", "zoom 1x", ["+", "Left", "Up", "-", "Right", "Down"]),
    "question map": ("v", "zoom 1x", ["+", "Left", "Up", "-", "Right", "Down"]),
}


def launch(bench):
    env = {**bench.env, "TERM": "screen-256color", "KTLAB_DB": str(bench.db)}
    screen = Terminal([bench.program], env, bench.scratch)
    screen.patience = LONGEST_WAIT
    return screen


def next_output(screen, timeout):
    """Yields each piece's time of arrival and size. Emulating waits until the screen is quiet."""
    screen.emulate, pieces = False, []
    while size := screen.read(QUIET if pieces else timeout):
        pieces.append((time.perf_counter(), bytes(screen.output[-size:])))
    screen.emulate = True
    for came, data in pieces:
        screen.stream.feed(data)
        yield came, len(data)


def next_size(screen, timeout):
    return sum(size for _, size in next_output(screen, timeout))


def latencies(screen, keys, rows=slice(1, -1)):
    """Milliseconds until those rows change, for the keys that change them. The top bar's ticks and
    a frame that still shows the former student do not count."""
    found = []
    for key in keys:
        screen.read(0)
        before, start, changes = screen.lines[rows], time.perf_counter(), []
        screen.press(key)
        while not changes and time.perf_counter() < start + 1:
            changes = [came for came, _ in next_output(screen, 1) if screen.lines[rows] != before]
        found += [1000 * (came - start) for came in changes[:1]]
    return found


def report_latencies(bench, what, found):
    p99 = statistics.quantiles(found, n=100, method="inclusive")[98]
    bench.report(what, median_ms=statistics.median(found), p99_ms=p99, keys=len(found))


def first_frames(bench):
    for _ in range(5):
        start = time.perf_counter()
        screen = launch(bench)
        screen.emulate = False
        screen.wait_until(lambda screen=screen: b"Review" in screen.output)
        yield 1000 * (time.perf_counter() - start)
        screen.close()


def browse(bench, name, screen, rounds):
    for view, (way_in, sign, keys) in BROWSING.items():
        start = time.perf_counter()
        screen.type(way_in).wait(sign, *["of questions"] * (view == "question map"))
        bench.report(f"{name}: {view} ready", seconds=time.perf_counter() - start)
        report_latencies(bench, f"{name}: {view}, key to frame", latencies(screen, keys * rounds))
    screen.press("4").wait("P(correct)")
    report_latencies(bench, f"{name}: opening a student", latencies(screen, "." * 8 * rounds, slice(1, 2)))


def ticks(screen, seconds):
    end = time.perf_counter() + seconds
    while (left := end - time.perf_counter()) > 0:
        if size := next_size(screen, left):
            yield size


def measure(bench, name, path):
    rounds, seconds = (3, 2) if bench.quick else (25, 10)
    bench.db = bench.scratch / f"{name}.db"
    bench.ktlab("import", path, "--name", "log")
    bench.ktlab("train", "log", "--epochs", 1)
    bench.report(f"{name}: first frame", median_ms=statistics.median(first_frames(bench)))
    screen = launch(bench).wait("Review").press("3")
    try:
        start = time.perf_counter()
        screen.wait("average")
        bench.report(f"{name}: loading and heat map", seconds=time.perf_counter() - start)
        next_size(screen, 1)
        bench.report(f"{name}: idle", bytes=sum(ticks(screen, seconds)))
        next_size(start_training(screen), 1)
        sizes = list(ticks(screen, seconds)) or [0]
        bench.report(
            f"{name}: training", ticks_a_second=len(sizes) / seconds, most_bytes=max(sizes)
        )
        browse(bench, name, screen, rounds)
        screen.press("2").wait("running")
    finally:
        screen.close()


def main(bench):
    sizes = os.environ.get("KTLAB_BENCH_RESPONSES", "100000" if bench.quick else "2e6 2e7")
    for size in map(int, map(float, sizes.split())):
        measure(bench, f"{size:,}", bench.simulated(size))
    try:
        measure(bench, "assist09", bench.shared("kt/assist09/responses.csv"))
    except Skipped as reason:
        print(f"skipped: {reason}")
