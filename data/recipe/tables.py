"""Reads the files that the recipe starts from."""

import csv
import json
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parent.parent
Record = dict[str, Any]


def read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_jsonl(path: Path) -> list[Record]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def find_source(folder: Path, name: str) -> Path:
    """A public source's file, in the folder or in one of the folders named here."""
    for place in (folder, folder / "open", folder / "syllabus"):
        if (place / f"{name}.jsonl").exists():
            return place / f"{name}.jsonl"
    raise SystemExit(f"{folder} has no {name}.jsonl; docs/tagger-model.md says how to prepare it")
