"""Training on fold 0 of assist09, beside the peers. Each side has two threads, and an epoch's
time is the fastest of a few. A ratio is the peer's time over ktlab's."""

import csv
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import Bench, Skipped
from peer_environment import pykt_folder, run_peer

NEURAL = ["evidence-irt", "gakt-irt", "qat", "pebg", "dkt", "dkvmn", "lfkt", "tcn", "ktm"]
ATTENTION = {"akt": "AKT", "simplekt": "SimpleKT", "sakt": "SAKT"}
NEURAL += ATTENTION
PARTS = [*NEURAL, *(f"sorted-{model}" for model in ATTENTION), "bkt", "flops", "before"]
ON_REQUEST = [f"padded-{model}" for model in ATTENTION]
ON_REQUEST += ["before-others", "race", "race-sorted", "packaged-dkt", "packaged-dkvmn"]
OTHER_LOGS = ["statics2011", "ednet5k", "synthetic5", "cloze", "algebra05", "ednet-timed"]
PACKAGED = {"dkt": "DKT", "dkvmn": "DKVMN"}
PACKAGED_WIDTH, DKT_WIDTH = 64, 128
EPOCHS, MOST_PEER_EPOCHS = 4, 200
TRAINING_FOLDS = {"2", "3", "4"}


@dataclass
class Trained:
    run: dict[str, Any]
    epoch_seconds: float
    seconds: float  # of the whole command: loading, validation and the test included
    peak_mb: float


def train(bench: Bench, model: str, *options: object, threads: int = 2) -> Trained:
    done = bench.ktlab("train", "log", "--model", model, "--threads", threads, "--json", *options)
    *epochs, run = done.records()
    return Trained(run, min(epoch["train_seconds"] for epoch in epochs), done.seconds, done.peak_mb)


def train_packaged(
    bench: Bench, log: Path, name: str, batching: str, most_epochs: int = MOST_PEER_EPOCHS
) -> dict[str, Any]:
    most_epochs = 1 if bench.quick else most_epochs
    done = run_peer(bench, "train_packaged", log, name, batching, most_epochs)
    return {**done.records()[0], "peak_mb": done.peak_mb}


def epoch(bench: Bench, log: Path, model: str) -> None:
    ours = train(bench, model, "--epochs", EPOCHS)
    settings = ours.run["settings"]
    done = run_peer(bench, "time_epoch", log, model, settings)
    peers = [(peer["seconds"], done.peak_mb, peer["peer"]) for peer in done.records()]
    if model in PACKAGED and f"dim={PACKAGED_WIDTH}" in settings.split():
        packaged = train_packaged(bench, log, PACKAGED[model], "sorted", 1)
        peers.append((packaged["epoch_seconds"], packaged["peak_mb"], "edmine, 64 windows"))
    seconds, peak_mb, peer = min(peers)
    bench.report(
        f"epoch, {model} {settings.split()[0]}",
        seconds=ours.epoch_seconds,
        peer_seconds=seconds,
        ratio=seconds / ours.epoch_seconds,
        peak_mb=ours.peak_mb,
        peer_peak_mb=peak_mb,
        fastest_peer=peer,
    )
    for seconds, _, peer in sorted(peers)[1:]:
        bench.report(f"  beside {peer}", peer_seconds=seconds, ratio=seconds / ours.epoch_seconds)


def packaged_epoch(bench: Bench, log: Path, model: str, batching: str) -> None:
    """Packages pad every window to 200. Batches sorted by length are a kindness to them."""
    ours = train(bench, model, "--epochs", EPOCHS).epoch_seconds
    if model == "sakt":
        (peer,) = run_peer(bench, "time_pykt_sakt", pykt_folder(bench), log, batching).records()
    else:
        peer = train_packaged(bench, log, ATTENTION[model], batching, 1)
    seconds = peer["epoch_seconds"]
    what = f"epoch, {model} beside the packaged one, {batching}"
    bench.report(what, seconds=ours, peer_seconds=seconds, ratio=seconds / ours)


def beside_released(bench: Bench, log: Path) -> None:
    """The default model's whole command, in this program and in $KTLAB_BEFORE."""
    if "KTLAB_BEFORE" not in os.environ:
        raise Skipped("set KTLAB_BEFORE to the released program")
    bank, figures = log.with_name("questions.csv"), {}
    for side, program in (("", bench.program), ("released_", os.environ["KTLAB_BEFORE"])):
        db = "--db", bench.scratch / f"{side}{log.parent.name}.db"
        questions = ["--questions", bank] if bank.exists() else []
        bench.measure(program, "import", log, "--name", "log", *questions, *db)
        done = bench.measure(program, "train", "log", "--threads", 2, "--json", *db)
        figures[f"{side}seconds"] = done.seconds
        figures[f"{side}valid_auc"] = done.records()[-1]["valid_auc"]
    ratio = figures["released_seconds"] / figures["seconds"]
    bench.report(f"whole run, {log.parent.name}", **figures, ratio=ratio)


def bkt(bench: Bench, log: Path) -> None:
    ours, done = train(bench, "bkt"), run_peer(bench, "fit_bkt", log)
    bench.report("whole run, bkt", seconds=ours.seconds, auc=ours.run["auc"], peak_mb=ours.peak_mb)
    for peer in done.records():
        name, ratio = peer.pop("peer"), peer["seconds"] / ours.seconds
        bench.report(f"fit alone, {name}", **peer, peak_mb=done.peak_mb, ratio=ratio)


def flops(bench: Bench, log: Path) -> None:
    """Counts only the LSTM's three products a response: forward, to the state, to the weights."""
    with log.open() as file:
        responses = sum(row["fold"] in TRAINING_FOLDS for row in csv.DictReader(file))
    peak = bench.measure(bench.helper("peak_rates")).records()[0]
    options = "--set", f"dim={DKT_WIDTH}", "--epochs", EPOCHS
    rounds = [
        [train(bench, "dkt", *options, threads=n).epoch_seconds for n in (1, 2)] for _ in range(3)
    ]
    one, two = map(min, zip(*rounds, strict=True))
    rate = responses * 3 * 2 * DKT_WIDTH * 4 * DKT_WIDTH / two / 1e9
    bench.report("GFLOP/s of two cores", **peak)
    bench.report(
        f"GFLOP/s over an epoch, dkt dim={DKT_WIDTH}",
        gflops=rate,
        percent_of_sgemm=100 * rate / peak["sgemm"],
        percent_of_fma=100 * rate / peak["fma"],
    )
    bench.report(f"threads, dkt dim={DKT_WIDTH}", one_seconds=one, two_seconds=two, gain=one / two)


def race(bench: Bench, log: Path, ours: Trained, name: str, batching: str) -> None:
    """ktlab's whole command, against only the peer's time to its best epoch."""
    figures = {key: ours.run[key] for key in ("epochs", "best_epoch", "valid_auc", "auc")}
    what = f"whole run, {ours.run['model']} {ours.run['settings'].split()[0]}"
    bench.report(what, seconds=ours.seconds, **figures, peak_mb=ours.peak_mb)
    peer = train_packaged(bench, log, name, batching)
    ratio = peer["seconds_to_best"] / ours.seconds
    bench.report(f"edmine {name} dim={PACKAGED_WIDTH}, {batching}", **peer, ratio=ratio)


def run_part(bench: Bench, log: Path, part: str) -> None:
    if part in NEURAL:
        epoch(bench, log, part)
    elif part.startswith(("sorted-", "padded-")):
        batching, model = part.split("-")
        packaged_epoch(bench, log, model, batching)
    elif part == "before":
        beside_released(bench, log)
    elif part == "before-others":
        for name in OTHER_LOGS:
            beside_released(bench, bench.shared(f"kt/{name}/responses.csv"))
    elif part.startswith("race"):
        batching = "padded" if part == "race" else "sorted"
        race(bench, log, train(bench, NEURAL[0]), "SimpleKT", batching)
    elif part.startswith("packaged"):
        model = part.removeprefix("packaged-")
        ours = train(bench, model, "--set", f"dim={PACKAGED_WIDTH}")
        race(bench, log, ours, PACKAGED[model], "sorted")
    else:
        {"bkt": bkt, "flops": flops}[part](bench, log)


def main(bench: Bench) -> None:
    log = bench.simulated(3000) if bench.quick else bench.shared("kt/assist09/responses.csv")
    bench.ktlab("import", log, "--name", "log")
    for part in bench.parts:
        with bench.attempt(part):
            run_part(bench, log, part)
