"""time_epoch.py LOG MODEL SETTINGS: an epoch of each of our PyTorch versions, as JSON Lines.

Batches are sorted by length and built before the clock starts. The step is ktlab's (AdamW and
clipping), less the running average of the weights.
"""

import json
import random
import sys
import time

import torch
from layers import Model, parse_settings
from models import VERSIONS

from data import (
    TRAIN,
    Batch,
    Window,
    batch_of,
    groups_holding,
    groups_of,
    longest_first,
    read_log,
    start_torch,
    windows_of,
)

MOST_EPOCHS = 3
ENOUGH_SECONDS = 3  # PyTorch's warm-up is a small share of an epoch this long
WINDOWS_A_BATCH = 64


def fastest_epoch(model: Model, batches: list[Batch]) -> float:
    rate, decay, clip = (float(model.settings[key]) for key in ("rate", "decay", "clip"))
    optimiser = torch.optim.AdamW(model.params, rate, weight_decay=decay, fused=True)
    times: list[float] = []
    while len(times) < MOST_EPOCHS and sum(times) < ENOUGH_SECONDS:
        random.shuffle(batches)
        start = time.perf_counter()
        for batch in batches:
            optimiser.zero_grad()
            model.loss(batch).backward()
            torch.nn.utils.clip_grad_norm_(model.params, clip, error_if_nonfinite=True)
            optimiser.step()
        times.append(time.perf_counter() - start)
    return min(times)


def batchings(windows: list[Window], responses: int) -> dict[str, list[list[Window]]]:
    """As many steps as ktlab takes, and the batches that the papers' code uses."""
    return {
        f"{responses} responses": groups_holding(windows, responses),
        f"{WINDOWS_A_BATCH} windows": groups_of(windows, WINDOWS_A_BATCH),
    }


def main(path: str, name: str, settings_text: str) -> None:
    start_torch()
    settings = parse_settings(settings_text)
    log, bank = read_log(path, TRAIN)
    for version in VERSIONS[name]:
        windows = longest_first(windows_of(log, version.features))
        for batching, groups in batchings(windows, int(settings["batch"])).items():
            model, batches = version(bank, settings), [batch_of(group) for group in groups]
            for batch in batches:
                model.prepare(batch)
            seconds = fastest_epoch(model, batches)
            print(json.dumps({"peer": f"{version.__name__}, {batching}", "seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])
