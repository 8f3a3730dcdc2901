"""How many corrupted labels the review queue puts in its first tenth, and how its time grows.

The shipped model has learnt these questions, so it would know their true labels. The banks are
therefore ranked on top of a model made by the same recipe without them or their near-duplicates,
and from scratch. The rows marked "seen" use the shipped model, and flatter it.
"""

import json
import os
import random
import sys
from dataclasses import asdict, replace
from statistics import mean

from frames import launch, report_keys
from harness import ROOT

sys.path.insert(0, str(ROOT / "data" / "recipe"))
import sources  # noqa: E402
from overlap import without_near_duplicates  # noqa: E402

PARTS = ["errors", "growth", "large"]
CORRUPTED = 0.05


def write(path, rows):
    lines = (json.dumps({"id": str(i), **asdict(row)}) for i, row in enumerate(rows))
    path.write_text("\n".join(lines) + "\n")
    return path


def published_types(bench, name):
    lines = bench.shared(f"text/open/{name}.jsonl").read_text().split("\n")[:-1]
    return [
        sources.Row(name, record["text"], categories=",".join(record["categories"]))
        for record in map(json.loads, lines)
    ]


def hold_out(bench):
    """The banks by name, and the rows that remain for a starting model."""
    public = [*sources.public_rows(bench.shared("text/open"))]
    corpus = [*sources.corpus_rows([])]
    typed = [row for row in public if row.weight >= 1 and row.categories not in ("", "-")]
    sample = random.Random(0).sample
    banks = {
        "tal-types-zh": sample(published_types(bench, "tal-types-zh"), 300),
        "tal-types-en": sample(published_types(bench, "tal-types-en"), 500),
        "cmath-zh": sample([row for row in typed if row.source == "cmath-zh"], 300),
        "tal-other-zh": sample([row for row in typed if row.source == "tal-other-zh"], 400),
        "corpus-zh": sample([row for row in corpus if row.source.startswith("zh")], 800),
    }
    labelled = [row for row in corpus + public if row.verdict or row.categories]
    return banks, [*without_near_duplicates(labelled, sum(banks.values(), []))]


def corrupt(rows, seed):
    """Gives some rows one category, drawn evenly from the bank's others. Returns their ids too."""
    draw = random.Random(seed)
    typed = [i for i, row in enumerate(rows) if row.categories not in ("", "-")]
    names = sorted({name for i in typed for name in rows[i].categories.split(",")})
    chosen = draw.sample(typed, round(CORRUPTED * len(rows)))
    rows = list(rows)
    for i in chosen:
        others = [name for name in names if name not in rows[i].categories.split(",")]
        rows[i] = replace(rows[i], categories=draw.choice(others))
    return rows, set(map(str, chosen))


def share_found(bench, rows, seed, start):
    rows, corrupted = corrupt(rows, seed)
    bench.ktlab("bank", "import", write(bench.scratch / "bank.jsonl", rows), "--name", "bank")
    bench.ktlab("review", "rank", "bank", *start)
    queue = bench.ktlab("review", "queue", "bank", "--limit", len(rows) // 10, "--json").output
    bench.ktlab("bank", "delete", "bank", "--yes")
    first = {json.loads(line)["id"] for line in queue.split("\n")[:-1]}
    return len(first & corrupted) / len(corrupted)


def report_found(bench, what, rows, start):
    shares = [share_found(bench, rows, seed, start) for seed in range(2 if bench.quick else 10)]
    bench.report(what, rows=len(rows), found=mean(shares), worst=min(shares))


def made_up(size):
    """Each question joins the halves of two, so that few are near-duplicates."""
    rows = [row for row in sources.corpus_rows([]) if row.verdict or row.categories]
    draw = random.Random(size)
    pairs = (draw.sample(rows, 2) for _ in range(size))
    return [replace(a, text=a.text[:30] + b.text[-30:]) for a, b in pairs]


def report_large(bench):
    """Ranking 200,000 questions, beside $KTLAB_BEFORE if that is set."""
    rows, corrupted = corrupt(made_up(2000 if bench.quick else 200000), 0)
    path = write(bench.scratch / "large.jsonl", rows)
    for name, program in ("now", bench.program), ("before", os.environ.get("KTLAB_BEFORE")):
        if not program:
            continue
        db = "--db", bench.scratch / f"{name}.db"
        bench.measure(program, "bank", "import", path, "--name", "b", *db)
        ranked = bench.measure(program, "review", "rank", "b", *db)
        queue = bench.measure(
            program, "review", "queue", "b", "--limit", len(rows) // 10, "--json", *db
        )
        first = {record["id"] for record in queue.records()}
        bench.report(
            f"ranking {len(rows):,} questions, {name}",
            seconds=ranked.seconds,
            cpu=ranked.cpu_seconds,
            mb=ranked.peak_mb,
            found=len(first & corrupted) / len(corrupted),
        )


def report_time(bench, size):
    name, path = f"size{size}", write(bench.scratch / "large.jsonl", made_up(size))
    imported = bench.ktlab("bank", "import", path, "--name", name)
    ranked = bench.ktlab("review", "rank", name)
    bench.report(
        f"a bank of {size} questions",
        import_seconds=imported.seconds,
        rank_seconds=ranked.seconds,
        rank_cpu=ranked.cpu_seconds,
        rank_mb=ranked.peak_mb,
    )


def report_pane(bench):
    screen = launch(bench)
    try:
        screen.wait("Review").press("7").wait("reviewed")
        for what, keys in {
            "moving": ["Down", "PgDn", "Up", "End", "Home"],
            "deciding": ["=", "-", "Backspace"],
            "filtering": ["/", "a", "n", "Backspace", "Esc"],
            "changing queues": ["Right", "Right", "Left", "Left"],
        }.items():
            report_keys(bench, f"the pane on the last bank: {what}", screen, keys * 10)
    finally:
        screen.close()


def report_errors(bench):
    banks, rest = hold_out(bench)
    base = bench.scratch / "base.tagger"
    training = write(bench.scratch / "rest.jsonl", rest[::10] if bench.quick else rest)
    bench.ktlab("tagger", "train", training, "--from-scratch", "--megabytes", 10, "--output", base)
    for name, rows in banks.items():
        report_found(bench, f"errors found, {name}", rows, ["--base", base])
    for name in ("tal-types-zh", "tal-types-en"):
        rows = published_types(bench, name)
        report_found(bench, f"errors found, {name}, from scratch", rows, ["--from-scratch"])
        report_found(bench, f"errors found, {name}, shipped (seen)", rows, [])


def main(bench):
    if "errors" in bench.parts:
        report_errors(bench)
    if "growth" in bench.parts:
        for size in (2000,) if bench.quick else (10000, 100000):
            report_time(bench, size)
        report_pane(bench)
    if "large" in bench.parts:
        report_large(bench)
