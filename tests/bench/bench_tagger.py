"""The shipped tagger's speed beside fastText's, and its accuracy on a set of another kind.

speed    Both read the same Chinese questions from a file and write probabilities. fastText has
         learnt the same terms from the same corpus and syllabus, with character bigrams,
         and gets its text ready split. A run is timed whole,
         with the loading of its model; the best of three counts.
cooking  A throwaway model on fastText's tutorial data.
"""

import json
import random
import shutil
import statistics
import subprocess
import sys
import time

from harness import ROOT, Failed, Skipped

sys.path.insert(0, str(ROOT / "data" / "recipe"))
import sources  # noqa: E402
import syllabus  # noqa: E402

PARTS = ["speed", "cooking"]
REPEATS = 3


def spaced(text):
    return " ".join("".join(text.split()))


def write(path, lines):
    path.write_text("".join(line + "\n" for line in lines))
    return path


def train_fasttext(bench, rows):
    def line(text, cells):
        terms = {*",".join(cells).split(",")} - {"", "-"}
        return " ".join([*(f"__label__{term}" for term in sorted(terms)), spaced(text)])

    topics = {term["id"]: term.get("parent") for term in syllabus.tree()}
    lines = [line(row.text, [row.verdict, row.categories, row.labels]) for row in rows]
    for _, row in syllabus.questions():
        if row["language"] == "zh":
            lines.append(line(row["text"], [row["point"], topics[row["point"]], row["form"]]))
    training, model = write(bench.scratch / "train.txt", lines), bench.scratch / "peer"
    # Its usual 2,000,000 buckets would make a model of 800 MB, and mostly time the loading.
    settings = ["-wordNgrams", 2, "-bucket", 200000, "-loss", "ova", "-lr", 0.5, "-thread", 1]
    bench.measure("fasttext", "supervised", "-input", training, "-output", model, *settings)
    return model.with_suffix(".bin")


def fastest(bench, *command):
    runs = [bench.measure(*command, discard=True) for _ in range(REPEATS)]
    return min(runs, key=lambda run: run.seconds)


def report_batch(bench, peer, texts):
    ours = [bench.program, "tag", "--json", write(bench.scratch / "questions.txt", texts)]
    split = write(bench.scratch / "split.txt", map(spaced, texts))
    theirs = fastest(bench, "fasttext", "predict-prob", peer, split, -1, 0.5)
    count = len(texts)
    bench.report(
        f"{count} questions, fastText", per_second=count / theirs.seconds, mb=theirs.peak_mb
    )
    for name, threads in ("one thread", ["--threads", 1]), ("all cores", []):
        run = fastest(bench, *ours, *threads)
        bench.report(
            f"{count} questions, ktlab, {name}",
            per_second=count / run.seconds,
            mb=run.peak_mb,
            times_fasttext=theirs.seconds / run.seconds,
        )


def report_latency(bench, texts):
    """From writing a question to a running `ktlab tag` until its answer is read back."""
    command = [bench.program, "tag", "--json", "--threads", "1", "--db", bench.db]
    times = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        for text in texts:
            start = time.perf_counter()
            child.stdin.write(text.encode() + b"\n")
            child.stdin.flush()
            answer = child.stdout.readline()
            times.append(1000 * (time.perf_counter() - start))
            if not answer or not json.loads(answer)["verdict"]:
                raise Failed(f"no verdict on {text}")
    first, *later = times
    bench.report(
        "one question, through a pipe",
        median_ms=statistics.median(later),
        p99_ms=statistics.quantiles(later, n=100)[-1],
        start_ms=first,
    )


def speed(bench):
    rows = [row for row in sources.corpus_rows([]) if row.source.startswith("zh")]
    texts = [row.text for row in rows]
    draw = random.Random(0)
    report_latency(bench, draw.sample(texts, 2000))
    if not shutil.which("fasttext"):
        raise Skipped("fasttext is not installed")
    peer = train_fasttext(bench, rows)
    for size in (1000, 20000) if bench.quick else (1000, 20000, 500000):
        report_batch(bench, peer, draw.choices(texts, k=size))


def cooking(bench):
    training, test = (bench.shared(f"text/eval/cooking-{part}.txt") for part in ("train", "test"))
    model = bench.scratch / "cooking.tagger"
    trained = bench.ktlab("tagger", "train", training, "--output", model)
    summary = bench.ktlab("tagger", "evaluate", test, "--model", model, "--json").records()
    top1 = next(row["value"] for row in summary if row["measure"] == "top1")
    bench.report("cooking", precision_at_1=top1, seconds=trained.seconds, mb=trained.peak_mb)


def main(bench):
    for part in bench.parts:
        with bench.attempt(part):
            {"speed": speed, "cooking": cooking}[part](bench)
