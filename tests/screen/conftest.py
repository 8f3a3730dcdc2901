"""Fixtures for tests that look at the workbench's screen."""

import gettext
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from conftest import Ktlab
from screen import school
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


@pytest.fixture
def data_pane(workbench):
    """Like workbench, and then goes to the Data pane."""
    return lambda *words, **options: workbench(*words, **options).press("F2")


@dataclass
class Look:
    """One size, language and way of drawing. look("Class") is that message as it then shows."""

    size: tuple
    language: str = "en"
    ascii: bool = False
    catalogue = gettext.NullTranslations()

    def load(self, ktlab):
        if self.language == "zh":
            folder = Path(ktlab.program).parent / "built" / "locale"
            self.catalogue = gettext.translation("ktlab", folder, ["zh_CN"])
        return self

    def __call__(self, message, *values):
        text = self.catalogue.gettext(message)
        if self.ascii:
            text = re.sub("[“”]", '"', text)
        order = [int(place) - 1 for place in re.findall(r"%(\d)\$", text)]
        values = tuple(values[place] for place in order) if order else values
        return re.sub(r"%\d\$", "%", text) % values if values else text

    @property
    def options(self):
        return ["--lang", self.language, *["--ascii"] * self.ascii]


LOOKS = {
    "80x24": Look((80, 24)),
    "160x50": Look((160, 50)),
    "ascii": Look((80, 24), ascii=True),
    "zh-80x24": Look((80, 24), "zh"),
    "zh-160x50": Look((160, 50), "zh"),
    "zh-ascii": Look((80, 24), "zh", ascii=True),
}


@pytest.fixture(params=LOOKS)
def look(request, ktlab):
    """Runs a test once for each Look: workbench(*look.options, size=look.size)."""
    return LOOKS[request.param].load(ktlab)


@pytest.fixture(scope="session")
def fitted_school(tmp_path_factory):
    builder = Ktlab(tmp_path_factory.mktemp("school"))
    school.load(builder)
    builder("fit", "school")
    return builder.db


@pytest.fixture
def fitted(ktlab, fitted_school):
    """The workspace holds the dataset of school.py, already analysed."""
    shutil.copy(fitted_school, ktlab.db)
