"""The workbench on a pseudo-terminal of 80x24, while a run trains in it."""

import statistics
import time
from collections.abc import Iterator

from frames import launch, next_size, p99, report_keys
from harness import Bench
from screen.terminal import Terminal
from screen.training import start_training

SIZES = {"2m": 2_000_000, "20m": 20_000_000}
PARTS = [*SIZES, "assist09", "term"]
QUICK_SHRINKING = 100

MOVING = ["Down", "PgDn", "Up", "End", "Home"]
ON_A_MAP = ["+", "Left", "Up", "-", "Right", "Down"]
# The keys that lead there, the texts that show it is ready, and one round of keys.
Views = dict[str, tuple[str, list[str], list[str]]]
VIEWS: Views = {
    "responses": ("1\r", ["/ finds the others"], MOVING),
    "heat map": ("3", ["average"], ["Down", "Right", "PgDn", "Down", "]", "Up", "Left", "["]),
    "heat map, sorting": ("", [], ["Right", "s", "s"]),
    "heat map, filtering": ("", [], ["/", "1", "2", "Backspace", "Esc"]),
    "questions": ("\t\t", ["facility"], MOVING),
    "questions, sorting": ("", [], ["s"]),
    "student": ("4", ["Wrong lately"], ["Down", "[", "[", "Up", "]", "]"]),
    "opening a student": ("", [], ["."] * 5),
    "concepts": ("5", ["zoom 1x"], ["Down", "Down", "Up"]),
    "concept map": ("\t", [], ON_A_MAP),
    "question map": ("v", ["zoom 1x", "of questions"], ON_A_MAP),
    "changing panes": ("", [], ["F4", "F5", "F2", "F3", "F6"]),
}
TERM_VIEWS: Views = {
    "results": ("3", ["excellent"], [*MOVING, "[", "]"]),
    "lesson": ("\t", ["facility"], ["Down", "Down", "[", "Down", "]"]),
    "alerts": ("\t", ["collapse"], ["Down", "End", "Up", "Home"]),
    "groups": ("\t", ["needs"], ["Down", "End", "Up", "Home"]),
    "over time": ("\t", ["100┤"], ["Down", "m", "Down", "Home"]),
    "heat map": ("\t", ["average"], ["Down", "Right", "PgDn", "Left", "s", "Home"]),
    "student": ("4", ["Wrong lately"], ["Down", "Left", "Left", "Right", "="]),
    "opening a student": ("", [], ["."] * 5),
}
NAME_ROW = slice(1, 2)  # a frame that still shows the former student does not count


def first_frames(bench: Bench) -> Iterator[float]:
    for _ in range(5):
        start = time.perf_counter()
        screen = launch(bench)
        screen.emulate = False
        while b"Review" not in screen.output and screen.read(screen.patience):
            pass
        yield 1000 * (time.perf_counter() - start)
        screen.close()


def browse(bench: Bench, name: str, screen: Terminal, views: Views) -> None:
    found = []
    for view, (way_in, signs, keys) in views.items():
        start = time.perf_counter()
        screen.type(way_in).wait(*signs)
        if signs:
            bench.report(f"{name}: {view} ready", seconds=time.perf_counter() - start)
        next_size(screen, 0.1)
        rows = [NAME_ROW] * (view == "opening a student")
        rounds = 2 if bench.quick else 12
        found += report_keys(bench, f"{name}: {view}", screen, keys * rounds, *rows)
    bench.report(f"{name}: all keys", median_ms=statistics.median(found), p99_ms=p99(found))


def ticks(screen: Terminal, seconds: float) -> Iterator[int]:
    next_size(screen, 1)  # the rest of the frame in hand
    end = time.perf_counter() + seconds
    while (left := end - time.perf_counter()) > 0:
        if size := next_size(screen, left):
            yield size


def measure(bench: Bench, name: str) -> None:
    seconds = 1 if bench.quick else 5
    bench.report(f"{name}: first frame", median_ms=statistics.median(first_frames(bench)))
    start = time.perf_counter()
    screen = launch(bench)
    try:
        screen.press("1").wait("median")
        bench.report(f"{name}: loading", seconds=time.perf_counter() - start)
        screen.press("3").wait("average")
        bench.report(f"{name}: loading and heat map", seconds=time.perf_counter() - start)
        bench.report(f"{name}: idle", bytes=sum(ticks(screen, seconds)))
        browse(bench, name, start_training(screen), VIEWS)
        sizes = list(ticks(screen.press("2").wait("running"), seconds)) or [0]
        bench.report(
            f"{name}: training", ticks_a_second=len(sizes) / seconds, most_bytes=max(sizes)
        )
    finally:
        screen.close()


def measure_term(bench: Bench) -> None:
    """A year group's term of weekly tests, with nothing training."""
    marks, bench.db = bench.scratch / "term.csv", bench.scratch / "term.db"
    bench.ktlab("simulate", "--tests", 12, "--students", 180, "--concepts", 8, "--output", marks)
    bench.ktlab("import", marks, "--name", "term")
    screen = launch(bench)
    try:
        browse(bench, "term", screen.press("1").wait("median"), TERM_VIEWS)
    finally:
        screen.close()


def main(bench: Bench) -> None:
    for part in bench.parts:
        if part in SIZES:
            responses = SIZES[part] // (QUICK_SHRINKING if bench.quick else 1)
            bench.open_trained(bench.simulated(responses))
            measure(bench, f"{responses:,}")
        elif part == "term":
            measure_term(bench)
        else:
            bench.db = bench.scratch / f"{part}.db"
            bench.ktlab("import", bench.shared(f"kt/{part}/responses.csv"), "--name", "log")
            bench.ktlab("train", "log", "--epochs", 1)
            measure(bench, part)
