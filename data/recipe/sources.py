"""The rows that the shipped tagger learns from. A cell is as `ktlab tagger train` reads it."""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import equations
from tables import DATA, Record, find_source, read_jsonl, read_tsv

WEAK = 0.3  # the weight of a label that is only inferred from where the question was filed
BORDERLINE = 0.3  # of a question written to be hard, and so unlike most
REAL = 2  # of one of TAL's Chinese or typed questions, of which there are few
FORMULA = r"[+=×÷^]|\\times|\\div"
LONGEST_STEM = 150


@dataclass(frozen=True)
class Row:
    source: str
    text: str
    verdict: str = ""
    categories: str = ""
    labels: str = ""
    weight: float = 1


def corpus_rows(problems: list[str]) -> Iterator[Row]:
    """Adds a message to `problems` for each equation that is wrong."""
    for path in sorted(DATA.glob("corpus/*.tsv")):
        for line, row in enumerate(read_tsv(path), 2):
            try:
                is_awp = row["verdict"] == "awp"
                labels = equations.labels_of(row["equation"], row["text"]) if is_awp else []
            except ValueError as error:
                problems.append(f"{path.name}, line {line}: {error}")
                continue
            cells = row["text"], row["verdict"], row["categories"], ",".join(labels)
            yield Row(path.stem, *cells, BORDERLINE if "borders" in path.stem else 1)


def from_gaokao(row: Row, record: Record) -> Row:
    verdict = "beyond_primary" if record["subject"] == "math" else "not_math"
    return replace(row, verdict=verdict, categories="-", weight=WEAK)


def from_math(row: Row, record: Record) -> Row:
    if record["subject"] in ("Intermediate Algebra", "Precalculus"):
        return replace(row, verdict="beyond_primary", categories="-", weight=WEAK)
    return row


def from_gsm8k(row: Row, record: Record) -> Row:
    workings = [step.split("=")[0] for step in record["working"]]
    # Its workings spell out percentages and fractions in too many ways to read the rest off.
    plain = len(workings) > 1 and not re.search(r"%|percent|\d/\d", row.text)
    labels = ",".join([*equations.operation_labels(workings), "?"]) if plain else ""
    return replace(row, verdict="awp", labels=labels, weight=WEAK)


def from_svamp(row: Row, record: Record) -> Row:
    workings = [record["equation"].replace(" ", "")]
    labels = equations.labels_of_workings(workings, row.text)
    category = "basic" if "add_sub" in labels else ""  # a product or quotient may be a unit rate
    return replace(row, verdict="awp", categories=category, labels=",".join(labels), weight=WEAK)


def from_tal_types(row: Row, record: Record) -> Row:
    return replace(row, categories=",".join(record["categories"]), weight=REAL)


def from_tal_other(row: Row, record: Record) -> Row:
    if record.get("stage") == "high":
        return replace(row, verdict="beyond_primary", categories="-", weight=WEAK)
    return row


INFERENCES: dict[str, Callable[[Row, Record], Row]] = {
    "gaokao-zh": from_gaokao,
    "gsm8k-en": from_gsm8k,
    "math-en": from_math,
    "svamp-en": from_svamp,
    "tal-other-en": from_tal_other,
    "tal-other-zh": from_tal_other,
    "tal-types-en": from_tal_types,
    "tal-types-zh": from_tal_types,
}


PUBLIC = sorted([*INFERENCES, "cmath-zh", "mgsm-zh"])


def id_of(text: str) -> str:
    """A hash of the wording, without digits and markup."""
    return hashlib.sha1(re.sub(r"\\[a-z]+|[\W\d_]", "", text.lower()).encode()).hexdigest()[:12]


def overruled(row: Row, cells: dict[str, str]) -> Row:
    """A puzzle about bare numbers may still fit a category, so "none" is not taught."""
    is_puzzle = cells["verdict"] == "no_scenario" and not re.search(FORMULA, row.text)
    categories = "" if is_puzzle and cells["categories"] == "-" else cells["categories"]
    return replace(
        row,
        verdict=cells["verdict"],
        categories=categories or row.categories,
        labels=cells["labels"] or row.labels,
        weight=REAL if row.source in ("tal-types-zh", "tal-other-zh") else 1,
    )


def without_options(row: Row) -> Iterator[Row]:
    """Banks often keep a question's options apart from its stem."""
    stem, *options = re.split(r"\sA[.．]", row.text)
    if options and len(stem) < LONGEST_STEM:
        yield replace(row, text=stem)


def public_rows(folder: Path) -> Iterator[Row]:
    """What a source says of its questions, overruled by our own labels where we have them."""
    for path in (find_source(folder, name) for name in PUBLIC):
        own = DATA / "labels" / f"{path.stem}.tsv"
        labelled = {row.pop("id"): row for row in read_tsv(own)} if own.exists() else {}
        for record in read_jsonl(path):
            row = Row(path.stem, record["text"])
            if path.stem in INFERENCES:
                row = INFERENCES[path.stem](row, record)
            if cells := labelled.get(record.get("id") or id_of(row.text)):
                row = overruled(row, cells)
            yield row
            if path.stem == "gaokao-zh":
                yield from without_options(row)
