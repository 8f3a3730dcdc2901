#!/usr/bin/env python3
"""The tree of topics. Run as a program, it writes the tree into data/taxonomy.json."""

import json
import sys
from collections.abc import Iterator
from functools import cache

sys.dont_write_bytecode = True

from tables import DATA, Record, read_tsv  # noqa: E402

SYLLABUS = DATA / "syllabus"
TAXONOMY = DATA / "taxonomy.json"


def term(row: dict[str, str], parent: str) -> Record:
    entry: Record = {"id": row["id"], "en": row["en"], "zh": row["zh"]}
    if parent != "-":
        entry["parent"] = parent
    if "grade" in row:
        entry["grade"] = int(row["grade"])
    return entry | {"aliases": row["aliases"].split("|")}


def points_of(topic: str) -> list[dict[str, str]]:
    path = SYLLABUS / "points" / f"{topic}.tsv"
    return read_tsv(path) if path.exists() else []


@cache
def tree() -> list[Record]:
    """Strands, topics and points, each after its parent."""
    terms = []
    for row in read_tsv(SYLLABUS / "topics.tsv"):
        terms.append(term(row, row["strand"]))
        terms += [term(point, row["id"]) for point in points_of(row["id"])]
    return terms


def questions() -> Iterator[tuple[str, dict[str, str]]]:
    """Each question, with its file and line."""
    for path in sorted(SYLLABUS.glob("questions/*.tsv")):
        for line, row in enumerate(read_tsv(path), 2):
            yield f"{path.name}, line {line}", row


def taxonomy_text() -> str:
    """The taxonomy's file as it should be. Only its list of topics is generated."""
    before, rest = TAXONOMY.read_text(encoding="utf-8").split('  "topics": [\n')
    lines = ",\n".join("    " + json.dumps(entry, ensure_ascii=False) for entry in tree())
    return f'{before}  "topics": [\n{lines}' + rest[rest.index("\n  ],") :]


if __name__ == "__main__":
    TAXONOMY.write_text(taxonomy_text(), encoding="utf-8")
