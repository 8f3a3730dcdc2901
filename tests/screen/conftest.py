"""Fixtures for tests that look at the workbench's screen."""

import pytest
from screen.terminal import Terminal


@pytest.fixture
def workbench(ktlab):
    """workbench(*words, size=(80, 24), env={...}) starts ktlab, and waits for its first frame."""
    started = []

    def start(*words, size=(80, 24), env=()):
        # Unlike xterm's, this terminal's description uses nothing that pyte lacks.
        environment = {**ktlab.env, "TERM": "screen-256color", "NO_COLOR": "", **dict(env)}
        terminal = Terminal([ktlab.program, *words], environment, ktlab.folder, *size)
        started.append(terminal)
        return terminal.wait(" 7 ")

    yield start
    for terminal in started:
        terminal.close()
