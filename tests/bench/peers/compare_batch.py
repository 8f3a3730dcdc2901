"""compare_batch.py DUMP...: redo each batch that dump_batch wrote, in double precision.

Prints the relative errors of ktlab's logits and of its worst gradient, as JSON Lines. `rounding`
is the error of that same gradient when PyTorch too works in single precision.
"""

import json
import sys
from pathlib import Path
from typing import Any

import torch
from layers import parse_settings
from models import VERSIONS
from torch import Tensor

from data import Bank, Window, batch_of


def error(ours: Tensor, reference: Tensor) -> float:
    """The largest difference, as a share of the largest value. Zeros must be met exactly."""
    return ((ours - reference).abs().max() / reference.abs().max().clamp(min=1e-300)).item()


def redo(dump: dict[str, Any], precision: torch.dtype) -> tuple[Tensor, list[Tensor]]:
    """The logits in the dump's order, and each parameter's gradient, flat."""
    torch.set_default_dtype(precision)
    model = VERSIONS[dump["model"]][0](Bank(dump["concepts"]), parse_settings(dump["settings"]))
    for param, dumped in zip(model.params, dump["params"], strict=True):
        param.detach().copy_(torch.tensor(dumped["values"]).view_as(param))
    students: dict[int, list[dict[str, Any]]] = {}
    places = []
    for row in dump["rows"]:
        own = students.setdefault(row["student"], [])
        places.append((len(own), list(students).index(row["student"])))
        own.append(row)
    keys = "item", "correct", "features"
    windows = [
        Window(*(torch.tensor([row[key] for row in own]) for key in keys))
        for own in students.values()
    ]
    batch = batch_of(windows)
    model.prepare(batch)
    model.loss(batch).backward()
    grads = [torch.zeros_like(p) if p.grad is None else p.grad for p in model.params]
    return model.logits(batch)[tuple(torch.tensor(places).T)], [grad.flatten() for grad in grads]


def compare(dump: dict[str, Any]) -> dict[str, Any]:
    _, rounded = redo(dump, torch.float32)
    logits, grads = redo(dump, torch.float64)
    ours = [torch.tensor(param["grads"]) for param in dump["params"]]
    errors = [error(*pair) for pair in zip(ours, grads, strict=True)]
    worst = int(torch.tensor(errors).argmax())  # a NaN counts as the largest
    return {
        "logits": error(torch.tensor([row["logit"] for row in dump["rows"]]), logits),
        "gradient": errors[worst],
        "rounding": error(rounded[worst], grads[worst]),
        "worst": dump["params"][worst]["name"],
    }


if __name__ == "__main__":
    torch.set_num_threads(1)
    for path in sys.argv[1:]:
        print(json.dumps(compare(json.loads(Path(path).read_text()))))
