"""time_pykt_sakt.py PACKAGE LOG BATCHING: an epoch of pyKT's SAKT, which edmine lacks, with the
sizes and batches of train_packaged.py. It reads a question's set of concepts as one concept."""

import importlib
import json
import sys
import time
import types

import torch
import torch.nn.functional as F
from train_packaged import DROPOUT, HEADS, RATE, WIDTH, batches_of

from data import TRAIN, WINDOW, read_log, start_torch, windows_of


def main(package: str, path: str, batching: str) -> None:
    # pyKT's own __init__ imports much that is not installed, so its models' folder stands alone.
    models = sys.modules["pykt_models"] = types.ModuleType("pykt_models")
    models.__path__ = [f"{package}/pykt/models"]
    sakt = importlib.import_module("pykt_models.sakt")
    start_torch()
    log, bank = read_log(path, TRAIN)
    batches = batches_of(windows_of(log), batching == "padded")
    model = sakt.SAKT(len(bank.means), WINDOW, WIDTH, HEADS, DROPOUT, num_en=1)
    optimiser = torch.optim.Adam(model.parameters(), RATE, fused=True)
    start = time.perf_counter()
    for batch in batches:
        concept, correct = bank.topic[batch["question_seq"]], batch["correctness_seq"]
        real = batch["mask_seq"][:, 1:]
        optimiser.zero_grad()
        p = model(concept[:, :-1], correct[:, :-1], concept[:, 1:])
        F.binary_cross_entropy(p[real], correct[:, 1:][real].float()).backward()
        optimiser.step()
    print(json.dumps({"epoch_seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main(*sys.argv[1:])
