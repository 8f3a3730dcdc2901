"""What our PyTorch models share. Each declares ktlab's parameters, in ktlab's order and layout,
so that the code that is timed is also the code that checks ktlab's gradients."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from data import Bank, Batch

Settings = dict[str, str]


def parse_settings(text: str) -> Settings:
    return dict(pair.split("=") for pair in text.split())


@dataclass
class Layer:
    weight: Tensor
    bias: Tensor

    def __call__(self, *inputs: Tensor) -> Tensor:
        x = torch.cat(inputs, -1) if len(inputs) > 1 else inputs[0]
        return F.linear(x, self.weight.T, self.bias[0])


class Model:
    features = 0

    def __init__(self, bank: Bank, settings: Settings) -> None:
        self.bank, self.settings = bank, settings
        self.dim = int(settings["dim"])
        self.params: list[Tensor] = []
        self.declare(self.dim)

    def declare(self, n: int) -> None:
        raise NotImplementedError

    def prepare(self, batch: Batch) -> None:
        """Work that is the same in every epoch, and so is not timed."""

    def logits(self, batch: Batch) -> Tensor:
        raise NotImplementedError

    def loss(self, batch: Batch) -> Tensor:
        logits = self.logits(batch)
        labels, weights = batch.correct.to(logits.dtype), batch.real / batch.real.sum().double()
        return F.binary_cross_entropy_with_logits(
            logits, labels, weights.to(logits.dtype), reduction="sum"
        )

    def param(self, rows: int, cols: int, spread: float = 0.05) -> Tensor:
        self.params.append((spread * torch.randn(rows, cols)).requires_grad_())
        return self.params[-1]

    def layer(self, inputs: int, outputs: int) -> Layer:
        return Layer(self.param(inputs, outputs, (3 * inputs) ** -0.5), self.param(1, outputs))

    def dropout(self, x: Tensor) -> Tensor:
        return F.dropout(x, float(self.settings["dropout"]))

    def concept_mean(self, table: Tensor, question: Tensor) -> Tensor:
        return rows(self.bank.means @ table, self.bank.topic[question])

    def response_mean(self, table: Tensor, batch: Batch) -> Tensor:
        """Concept c with the answer r is the table's row 2c + r."""
        means = (self.bank.means @ table.view(self.bank.concepts, -1)).view(-1, table.shape[1])
        return rows(means, 2 * self.bank.topic[batch.question] + batch.correct)


def rows(table: Tensor, index: Tensor) -> Tensor:
    return table.index_select(0, index.flatten()).view(*index.shape, *table.shape[1:])


def lag(x: Tensor, distance: int = 1) -> Tensor:
    return torch.cat([torch.zeros_like(x[:distance]), x[:-distance]])


def lstm(x: Tensor, weight: Tensor, recurrent: Tensor, bias: Tensor | None = None) -> Tensor:
    """The state before each step, from the fused kernel that nn.LSTM calls."""
    n = recurrent.shape[0]
    zero = x.new_zeros(1, 4 * n)
    weights = [weight, recurrent, zero if bias is None else bias, zero]
    # ktlab's gates run input, forget, output, candidate; PyTorch swaps the last two.
    order = torch.tensor([0, 1, 3, 2])
    weights = [
        w.T.view(4, n, -1).index_select(0, order).view(4 * n, -1).squeeze(1) for w in weights
    ]
    start = x.new_zeros(1, x.shape[1], n)
    return lag(torch.lstm(x, (start, start), weights, True, 1, 0.0, True, False, False)[0])


def irt(head: Layer, alpha: Tensor, theta: Tensor, beta: Tensor) -> Tensor:
    return (alpha * (theta - beta)) @ F.softplus(head.weight[0]) + head.bias[0]
