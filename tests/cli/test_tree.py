"""The shape of the source tree, as docs/architecture.md gives it."""

import re

from conftest import ROOT

ENGINE = {"store", "formats", "trace", "tag", "bank", "research", "insight"}
MAY_INCLUDE = {  # besides itself and base
    "base": set(),
    "store": set(),
    "nn": set(),
    "formats": {"store"},
    "trace": {"nn", "store"},
    "tag": {"store"},
    "bank": {"formats", "tag", "store"},
    "research": {"trace", "store"},
    "insight": ENGINE - {"research"},
    "ui": ENGINE,
    "cli": ENGINE | {"ui"},
}


def sources():
    """(area, path, text) of each."""
    for path in [*ROOT.glob("src/**/*.[ch]"), *ROOT.glob("ui/**/*.[ch]")]:
        name = str(path.relative_to(ROOT))
        yield name.removeprefix("src/").split("/")[0], name, path.read_text()


def test_includes_point_one_way():
    wrong = [
        f"{name} includes {other}/"
        for area, name, text in sources()
        for other in re.findall(r'^#include "([^/"]+)/', text, re.M)
        if other not in MAY_INCLUDE[area] | {area, "base"}
    ]
    assert not wrong


def test_libraries_stay_in_their_areas():
    def users(pattern):
        return {area for area, _, text in sources() if re.search(pattern, text, re.M)}

    assert users(r"#include <n?curses") == {"ui"}
    assert users(r"#include <sqlite3") == {"store"}
    assert users(r"\b(printf|puts|exit)\(|\bstderr\b") <= {"cli", "ui"}
