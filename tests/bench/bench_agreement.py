"""ktlab's logits and gradients against PyTorch's, for one batch with the same weights."""

import random
from pathlib import Path

from harness import Bench, Failed
from peer_environment import run_peer

TOLERANCE = 2e-5  # ktlab works in single precision, and the reference in double
ROUNDINGS = 5  # where terms nearly cancel: this many times PyTorch's own single-precision error
MODELS = ["dkt", "gakt-irt", "dkvmn", "lfkt", "tcn", "ktm", "pebg", "qat"]
MODELS += ["akt", "simplekt", "sakt"]
# The graph's loss is drawn at random, so no other program can repeat it.
EXTRA_SETTINGS = {"gakt-irt": "graph_loss=0"}
WIDTHS = ["", "dim=21"]  # the default, and one that fills no vector register


def write_log(path: Path) -> None:
    """No concept has over six questions, so that gakt-irt samples none away."""
    draw = random.Random(1)
    lines = ["student,question,concepts,correct"]
    for student in range(17):
        for _ in range(draw.randint(1, 45)):
            question = draw.randrange(36)
            concepts = f"c{question % 12}" + f";c{question // 3}" * (question % 3 == 1)
            lines.append(f"s{student},q{question},{concepts},{draw.randrange(2)}")
    path.write_text("\n".join(lines) + "\n")


def main(bench: Bench) -> None:
    program, log = bench.helper("dump_batch"), bench.scratch / "small.csv"
    write_log(log)
    bench.ktlab("import", log, "--name", "small")
    dumps = {}
    for model in MODELS:
        for width in WIDTHS:
            settings = f"dropout=0 {width} {EXTRA_SETTINGS.get(model, '')}"
            path = dumps[f"{model} {width}".strip()] = bench.scratch / f"{len(dumps)}.json"
            path.write_text(bench.measure(program, bench.db, "small", model, settings).output)
    errors = run_peer(bench, "compare_batch", *dumps.values()).records()
    differing = []
    for case, error in zip(dumps, errors, strict=True):
        bench.report(f"relative error, {case}", **error)
        allowed = max(TOLERANCE, ROUNDINGS * error["rounding"])
        if not (error["logits"] < TOLERANCE and error["gradient"] < allowed):
            differing.append(case)
    if differing:
        raise Failed(f"ktlab and PyTorch differ for {', '.join(differing)}")
