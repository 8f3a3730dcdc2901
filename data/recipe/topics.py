"""The rows from which the shipped tagger learns topics, knowledge points and forms."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import syllabus
from sources import Row, id_of
from tables import DATA, Record, find_source, read_jsonl, read_tsv

# How much a source's row counts beside one of the syllabus's. The public sets repeat themselves,
# and cover few topics.
WEIGHTS = {"openstax-en": 0.4, "mathcamps-en-generated": 0.3, "xes3g5m-zh": 0.4}
TAL = 0.6
INFERRED = 0.2  # of a word problem whose topic is read off its category and labels
NO_MATHS = 0.3
# The most that one source's rows of one topic weigh together. A point's own weigh about 200.
MOST_FILED = 30
MOST_INFERRED = 15
MOST_LABELLED = 20  # of one point

EQUATIONS = "linear_equations|simultaneous_equations"
ARITHMETIC = "mixed_operations|multiply_divide|add_subtract"
BY_CATEGORY = {
    "geometry": "perimeter_area|solids",
    "average": "averages_spread",
    "ratio": "ratio_proportion",
    "concentration": f"percentages|{EQUATIONS}",
    "cycle": "sequences|division_with_remainders|calendar_dates",
}
BY_LABEL = {"percent": "percentages", "fraction": "fractions", "decimal": "decimals"}
BY_OPERATION = {"add_sub": "add_subtract|time|money", "mul_div": "multiply_divide|unit_rates"}


@dataclass(frozen=True)
class TopicRow:
    source: str
    text: str
    topics: str  # as a cell, or as alternatives joined by "|"
    form: str = ""
    weight: float = 1


@cache
def cell_of(topics: str) -> str:
    """A cell has no "or", so alternatives are written by ruling out everything else."""
    if "|" not in topics:
        return topics
    parents = {term["id"]: term.get("parent") for term in syllabus.tree()}
    allowed = set(topics.split("|")) - {"-"}
    if unknown := allowed - set(parents):
        raise ValueError(f"no such topic or point: {unknown}")
    above = {None} | {parents[name] for name in allowed}
    above |= {parents[name] for name in above if name}
    others = [name for name, parent in parents.items() if parent in above - allowed]
    return ";".join(f"!{name}" for name in others if name not in allowed | above)


def topics_in(cell: str) -> set[str]:
    """The topics that a row's topics and points belong to."""
    names = set(re.split("[|,]", cell))
    points = (term for term in syllabus.tree() if "grade" in term and term["id"] in names)
    return names | {point["parent"] for point in points}


def capped(rows: Iterable[TopicRow], most: float) -> list[TopicRow]:
    """A source's favourite topic would otherwise take every question that is at all unusual."""
    rows = list(rows)
    totals: dict[tuple[str, str], float] = defaultdict(float)
    for row in rows:
        totals[row.source, row.topics] += row.weight
    shares = (min(1, most / totals[row.source, row.topics]) for row in rows)
    return [
        replace(row, weight=row.weight * share) for row, share in zip(rows, shares, strict=True)
    ]


def syllabus_rows() -> Iterator[TopicRow]:
    for _, row in syllabus.questions():
        topics = row["point"] if row["also"] == "-" else f"{row['point']},{row['also']}"
        yield TopicRow(f"syllabus-{row['language']}", row["text"], topics, row["form"])


def wording_rows() -> Iterator[TopicRow]:
    for path in sorted(syllabus.SYLLABUS.glob("wordings/*.tsv")):
        for row in read_tsv(path):
            yield TopicRow(path.stem, row["text"], row["point"])


def vocabulary_rows() -> Iterator[TopicRow]:
    """The words of each topic, so that a term which no question happens to use is known too."""
    for term in syllabus.tree():
        for point in syllabus.points_of(term["id"]):
            yield TopicRow("about", point["about"], point["id"])
    for row in read_tsv(syllabus.SYLLABUS / "phrases.tsv"):
        for phrase in row["phrases"].split("|"):
            yield TopicRow("phrases", phrase, row["term"])


def inferred_topics(row: Row) -> str:
    """What a word problem's category and working say of its topic."""
    categories, labels = row.categories.split(","), row.labels.split(",")
    if row.verdict == "not_math":
        return "-"
    if row.verdict == "remainder":
        return "multiply_divide|decimal_division|sequences|calendar_dates|factors_multiples"
    if row.verdict != "awp":
        return ""
    if named := [BY_CATEGORY[name] for name in categories if name in BY_CATEGORY]:
        return "|".join(named)
    plain = set(categories) <= {"basic", "fraction_percent", "unit_rate"}
    found = [BY_LABEL[name] for name in BY_LABEL if name in labels][:1]
    found = found or [BY_OPERATION[name] for name in labels if name in BY_OPERATION and plain]
    found = found or ([ARITHMETIC] if "mixed_ops" in labels or not plain else [])
    found += ["units|time"] if found and "unit_conversion" in labels else []
    return "|".join(found + ([] if plain or not found else [EQUATIONS]))


def word_problem_rows(rows: Iterable[Row]) -> Iterator[TopicRow]:
    """Every other one, since they far outnumber the syllabus's questions."""
    for row in list(rows)[::2]:
        topics = inferred_topics(row) if row.labels or row.verdict != "awp" else ""
        if topics == "-":
            yield TopicRow(row.source, row.text, "-", "-", NO_MATHS)
        elif topics:
            form = "word_problem" if row.text.endswith(("?", "？")) else ""
            yield TopicRow(row.source, row.text, topics, form, INFERRED * min(row.weight, 1))


def labelled_rows(folder: Path) -> Iterator[TopicRow]:
    """Public questions with points of our own."""
    for path in sorted(DATA.glob("labels/points/*.tsv")):
        points = {row["id"]: row["topics"] for row in read_tsv(path)}
        for record in read_jsonl(find_source(folder, path.stem)):
            if topics := points.get(record.get("id") or id_of(record["text"])):
                yield TopicRow(path.stem, record["text"], topics)


def filing(record: Record) -> list[str]:
    """Where its publisher filed a question."""
    if "subject" in record:
        return [f"{record['subject']}, {record['level']}"]
    return record.get("routes") or [" > ".join(path) for path in record.get("topics", [])]


def filed_rows(folder: Path) -> Iterator[TopicRow]:
    """The first pattern of labels/topics.tsv that fits a question's filing gives its topics."""
    rules: dict[str, list[tuple[re.Pattern[str], str]]] = {}
    for rule in read_tsv(DATA / "labels" / "topics.tsv"):
        rules.setdefault(rule["source"], []).append((re.compile(rule["pattern"]), rule["topics"]))
    for source, own in rules.items():
        for record in read_jsonl(find_source(folder, source)):
            places = filing(record)
            topics = next((t for p, t in own if any(map(p.search, places))), "")
            if (
                topics
                and not record.get("picture")
                and (record.get("stage") != "high" or topics == "-")
            ):
                yield TopicRow(source, record["text"], topics, weight=WEIGHTS.get(source, TAL))
