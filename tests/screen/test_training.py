"""The workbench while a run trains: the bytes on the line, a hang-up, and random input."""

import os
import random
import re
import sqlite3
import statistics
import time

import pytest
from screen.terminal import KEYS
from screen.training import start_training

FRAME_GAP = 0.1  # seconds of silence that part two ticks


@pytest.fixture
def training(workbench, fitted):
    return start_training(workbench(), threads=1)


def test_ticks_are_small_and_few(training):
    training.press("?").wait("Help").press("Esc").wait("q quit")
    start, ticks = time.monotonic(), []
    while len(ticks) < 6:
        size = training.read(60)
        while more := training.read(FRAME_GAP):
            size += more
        ticks.append(size)
    assert statistics.median(ticks) < 2000  # a slow reader sees two as one
    assert time.monotonic() - start >= (len(ticks) - 2) / 4


def test_quitting_asks_first(training):
    training.press("q").wait("Stop it and leave?").press("Enter").wait_gone("Stop it")
    assert training.press("q", "y").wait_exit() == 0 and training.is_restored()


def test_a_hang_up_leaves_a_run_that_resumes(ktlab, workbench, training):
    training.wait(re.compile(r"epoch +\d\d")).hang_up()
    run = next(run for run in ktlab.json("runs") if run["state"] != "done")
    assert run["state"] == "paused" and run["epochs"] >= 1
    workbench().press("2").wait("paused").act("resume all").wait("running")


# No way out, and nothing that makes a path; "、" is an input method's slash.
NAMED_KEYS = sorted(set(KEYS) - {"F10", "^C", "^Z", "^T"}) + ["Enter", "Esc", "Tab", "Down"] * 6
CHARACTERS = [c for c in map(chr, range(32, 127)) if c not in "q/~"] + list("、、王？😀1234567")


def random_event(chance, screen):
    kind = chance.random()
    if kind < 0.005:
        screen.set_size(chance.randint(1, 220), chance.randint(1, 70))
    elif kind < 0.04:
        screen.set_size(*chance.choice([(60, 16), (80, 24), (160, 50)]))
    elif kind < 0.07:
        screen.paste("".join(chance.choices("q\t\n 12小明有苹果\x1b\x07é\u0301😀%s", k=30)))
    elif kind < 0.17:
        button, x, y = chance.choice([0, 0, 64, 65]), chance.randint(1, 100), chance.randint(1, 15)
        screen.send(f"\x1b[<{button};{x};{y}M")
    elif kind < 0.18:
        screen.press("Esc", "Esc", f"F{chance.randint(2, 8)}")
    elif kind < 0.19:
        screen.send(bytes([chance.randrange(0x80, 0x100)]))
    else:
        screen.press(chance.choice(NAMED_KEYS if kind < 0.6 else CHARACTERS))


@pytest.mark.parametrize("seed", range(int(os.environ.get("KTLAB_RANDOM_ROUNDS", 4))))
def test_ten_thousand_random_keys_pastes_and_resizes(ktlab, workbench, fitted, seed):
    ktlab.folder = ktlab.folder.joinpath(*"d" * 100)  # too deep for the browser to climb out of
    ktlab.folder.mkdir(parents=True)
    chance = random.Random(seed)
    screen = start_training(workbench(), threads=1)
    screen.emulate = False
    for event in range(2500):
        random_event(chance, screen)
        if event % 3 == 0:
            screen.read(0.002)  # time for a frame, as between a typist's keys
            screen.wait_taken()
        if screen.process.poll() is not None:  # the action list holds "quit"
            assert screen.wait_exit() == 0 and screen.is_restored(), screen.describe()
            screen = workbench()
    screen.screen.reset()
    screen.emulate = True
    screen.resize(80, 24)
    screen.press(*["Esc"] * 4, "^L", "F1").wait("Help")
    screen.process.terminate()
    assert screen.wait_exit() == 0 and screen.is_restored()
    with sqlite3.connect(ktlab.db) as workspace:
        assert workspace.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
