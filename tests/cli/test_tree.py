"""The shape of the source tree, as docs/architecture.md gives it."""

import re
from collections import Counter

from conftest import ROOT

MAY_INCLUDE = {  # besides itself and base
    "base": set(),
    "text": set(),
    "nn": set(),
    "data": set(),
    "store": {"data"},
    "measure": {"data"},
    "simulate": {"data"},
    "formats": {"data", "store", "text"},
    "trace": {"data", "store", "nn", "measure"},
    "tag": {"text"},
    "bank": {"data", "store", "text", "formats", "tag"},
    "research": {"data", "store", "formats", "trace"},
    "insight": {"data", "store", "text", "formats", "measure", "trace", "tag", "bank"},
}
ENGINE = set(MAY_INCLUDE) - {"nn"}
MAY_INCLUDE |= {"app": ENGINE, "ui": ENGINE | {"app"}, "cli": ENGINE | {"app", "ui"}}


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


def test_no_two_types_share_a_name():
    names = Counter(
        name
        for _, _, text in sources()
        for name in re.findall(r"^(?:typedef (?:struct|enum) \{.*)?\} (\w+);", text, re.M)
    )
    assert [name for name, count in names.items() if count > 1] == []
