"""train_packaged.py LOG MODEL BATCHING MOST_EPOCHS: train one of edmine's models at width 64.

It stops early on ktlab's validation fold, and prints one JSON line. The clock runs over training
and validation, not over loading. BATCHING is `padded`, the package's default (shuffled windows,
all padded to 200), or `sorted`. Each window's first response is not scored.
"""

import copy
import json
import random
import sys
import time
from typing import Any

import torch
import torch.nn.functional as F
from edmine.model.sequential_kt_model.AKT import AKT
from edmine.model.sequential_kt_model.DKT import DKT
from edmine.model.sequential_kt_model.DKVMN import DKVMN
from edmine.model.sequential_kt_model.SimpleKT import SimpleKT
from sklearn.metrics import roc_auc_score
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from data import (
    TEST,
    TRAIN,
    VALID,
    WINDOW,
    Bank,
    Window,
    batch_of,
    groups_of,
    longest_first,
    read_log,
    start_torch,
    windows_of,
)

WIDTH, SLOTS, DROPOUT, RATE, WINDOWS_A_BATCH = 64, 32, 0.2, 1e-3, 64
HEADS = 4
PATIENCE = 3  # as ktlab's; a longer one could only make the best epoch later
Inputs = dict[str, Tensor]


def table(rows: int, **more: str) -> dict[str, Any]:
    return {"num_item": rows, "dim_item": WIDTH, **more}


def predictor(inputs: int, layers: int) -> dict[str, Any]:
    return {
        "type": "direct",
        "dropout": DROPOUT,
        "num_predict_layer": layers,
        "dim_predict_in": inputs,
        "dim_predict_mid": WIDTH,
        "dim_predict_out": 1,
        "activate_type": "relu",
        "last_layer_max_value": 1,
    }


def attention(bank: Bank, difficulties: dict[str, Any], blocks: int) -> dict[str, Any]:
    return {
        "embed_config": {
            "question_diff": difficulties,
            "concept": table(bank.concepts),
            "concept_var": table(bank.concepts),
            "interaction": table(2),
            "interaction_var": table(2),
        },
        "dim_model": WIDTH,
        "dim_ff": WIDTH,
        "num_block": blocks,
        "num_head": HEADS,
        "seq_len": WINDOW,
        "dropout": DROPOUT,
        "key_query_same": True,
        "separate_qa": False,
        "predictor_config": predictor(2 * WIDTH, 2),
    }


def configurations(bank: Bank) -> dict[str, dict[str, Any]]:
    concepts = table(bank.concepts)
    return {
        "DKT": {
            "embed_config": {"concept": concepts, "correctness": table(2)},
            "dim_latent": WIDTH,
            "rnn_type": "lstm",
            "num_rnn_layer": 1,
            "predictor_config": predictor(2 * WIDTH, 2),
        },
        "DKVMN": {
            "embed_config": {"key": concepts, "value": table(2 * bank.concepts)},
            "dim_value": SLOTS,
            "predictor_config": predictor(WIDTH, 1),
        },
        "SimpleKT": attention(bank, table(bank.questions, init_method="init_zero"), 2),
        "AKT": attention(bank, table(bank.questions, init_method="init_zero") | {"dim_item": 1}, 1),
    }


def build(name: str, bank: Bank) -> Any:
    own = [torch.tensor(concepts) for concepts in bank.concepts_of]
    dataset = {
        "q_table": bank.means[bank.topic] > 0,
        "q2c_transfer_table": pad_sequence(own, batch_first=True),
        "q2c_mask_table": pad_sequence(list(map(torch.ones_like, own)), batch_first=True),
    }
    kind = {"DKT": DKT, "DKVMN": DKVMN, "SimpleKT": SimpleKT, "AKT": AKT}[name]
    settings = {"models_config": configurations(bank), "loss_config": {"rasch loss": 1e-5}}
    return kind({"device": "cpu", **settings}, {"dataset": dataset})


def batches_of(windows: list[Window], padded: bool) -> list[Inputs]:
    windows = [window for window in windows if len(window.correct) > 1]
    ordered = random.sample(windows, len(windows)) if padded else longest_first(windows)
    batches = []
    for batch in map(batch_of, groups_of(ordered, WINDOWS_A_BATCH)):
        padding = 0, padded * (WINDOW - len(batch.real))
        named = {
            "question_seq": batch.question,
            "correctness_seq": batch.correct,
            "mask_seq": batch.real,
        }
        batches.append({name: F.pad(x.T, padding).contiguous() for name, x in named.items()})
    return random.sample(batches, len(batches))


@torch.no_grad()
def auc(model: Any, batches: list[Inputs]) -> float:
    model.eval()
    chances = [model.get_predict_score(batch)["predict_score"] for batch in batches]
    labels = [batch["correctness_seq"][:, 1:][batch["mask_seq"][:, 1:]] for batch in batches]
    return float(roc_auc_score(torch.cat(labels), torch.cat(chances)))


def train_epoch(model: Any, optimiser: torch.optim.Optimizer, batches: list[Inputs]) -> float:
    model.train()
    start = time.perf_counter()
    for batch in batches:
        optimiser.zero_grad()
        model.get_predict_loss(batch)["total_loss"].backward()
        optimiser.step()
    return time.perf_counter() - start


def main(path: str, name: str, batching: str, most_epochs: str) -> None:
    start_torch()
    padded = {"padded": True, "sorted": False}[batching]
    log, bank = read_log(path, TRAIN + VALID + TEST)
    train, valid, test = (windows_of(log[log.fold.isin(folds)]) for folds in (TRAIN, VALID, TEST))
    validation = batches_of(valid, padded)
    model = build(name, bank)
    optimiser = torch.optim.Adam(model.parameters(), RATE, fused=True)
    best = {"best_epoch": 0, "valid_auc": 0.0}
    epochs: list[float] = []
    start = time.perf_counter()
    while len(epochs) < min(int(most_epochs), best["best_epoch"] + PATIENCE):
        epochs.append(train_epoch(model, optimiser, batches_of(train, padded)))
        if (score := auc(model, validation)) > best["valid_auc"]:
            seconds = time.perf_counter() - start
            best = {"best_epoch": len(epochs), "valid_auc": score, "seconds_to_best": seconds}
            weights = copy.deepcopy(model.state_dict())
    model.load_state_dict(weights)
    scored = auc(model, batches_of(test, padded))
    print(json.dumps({**best, "auc": scored, "epochs": len(epochs), "epoch_seconds": min(epochs)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
