"""Timing the workbench's frames on a pseudo-terminal of 80x24."""

import statistics
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from harness import Bench
from screen.terminal import Terminal

QUIET = 0.02  # seconds of silence that end a frame
LONGEST_KEY = 0.25  # seconds, after which a key is taken to have changed nothing
LONGEST_WAIT = 600
PANE_ROWS = slice(1, -1)  # all but the top bar, which ticks, and the footer


def launch(bench: Bench) -> Terminal:
    env = {**bench.env, "TERM": "screen-256color", "KTLAB_DB": str(bench.db)}
    screen = Terminal([bench.program], env, bench.scratch)
    screen.patience = LONGEST_WAIT
    return screen


def next_output(screen: Terminal, timeout: float) -> Iterator[tuple[float, int]]:
    """Yields each piece's time of arrival and size. Emulating waits until the screen is quiet."""
    screen.emulate = False
    pieces: list[tuple[float, bytes]] = []
    while size := screen.read(QUIET if pieces else timeout):
        pieces.append((time.perf_counter(), bytes(screen.output[-size:])))
    screen.emulate = True
    for came, data in pieces:
        screen.stream.feed(data)
        yield came, len(data)


def next_size(screen: Terminal, timeout: float) -> int:
    return sum(size for _, size in next_output(screen, timeout))


def interface_cpu_ms(screen: Terminal) -> float:
    """What the thread that draws has used so far. A busy machine adds little to this."""
    return int(Path(f"/proc/{screen.process.pid}/schedstat").read_text().split()[0]) / 1e6


def time_key(screen: Terminal, key: str, rows: slice) -> tuple[float, float] | None:
    """Milliseconds until those rows change, and of CPU until the screen is quiet."""
    screen.read(0)
    before, used = screen.lines[rows], interface_cpu_ms(screen)
    start = time.perf_counter()
    screen.press(key)
    while time.perf_counter() < start + LONGEST_KEY:
        output = next_output(screen, LONGEST_KEY)
        if changes := [came for came, _ in output if screen.lines[rows] != before]:
            return 1000 * (changes[0] - start), interface_cpu_ms(screen) - used
    return None


def p99(values: Iterable[float]) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[98]


def report_keys(
    bench: Bench, what: str, screen: Terminal, keys: Iterable[str], rows: slice = PANE_ROWS
) -> list[float]:
    """Returns the milliseconds to each key's frame."""
    timed = []
    for key in keys:
        timed.append(time_key(screen, key, rows))
        if key == "/":  # nobody types on within a fifth of a second
            time.sleep(0.2)
    wall, cpu = zip(*filter(None, timed), strict=True)
    bench.report(
        what,
        median_ms=statistics.median(wall),
        p99_ms=p99(wall),
        median_cpu_ms=statistics.median(cpu),
        p99_cpu_ms=p99(cpu),
        keys=len(wall),
        without_effect=timed.count(None),
    )
    return list(wall)
