"""The papers' baselines: dkt, dkvmn, lfkt, tcn and ktm."""

import torch
from layers import Model, lag, lstm, rows
from torch import Tensor

from data import Batch

PRACTICE_FEATURES, WINS, FAILS, OVERALL_LEVEL = 10, 0, 1, 7


class Dkt(Model):
    def declare(self, n: int) -> None:
        self.declare_input(n)
        self.recurrent = self.param(n, 4 * n)
        self.output = self.param(self.bank.concepts, n)
        self.bias = self.param(self.bank.concepts, 1)

    def declare_input(self, n: int) -> None:
        self.input = self.param(2 * self.bank.concepts, 4 * n)
        self.responses = torch.eye(2 * self.bank.concepts)

    def logits(self, batch: Batch) -> Tensor:
        h = lstm(self.response_mean(self.responses, batch), self.input, self.recurrent)
        output = self.concept_mean(self.output, batch.question)
        bias = self.concept_mean(self.bias, batch.question)
        return (self.dropout(h) * output).sum(-1) + bias[..., 0]


class EmbeddedDkt(Dkt):
    """The usual way to write it in PyTorch, where an LSTM cannot take its gates from a table:
    an embedding stands in for the one-hot input, which is cheaper when concepts are many."""

    def declare_input(self, n: int) -> None:
        self.input = self.param(n, 4 * n)
        self.responses = self.param(2 * self.bank.concepts, n, 0.3)


class Dkvmn(Model):
    def declare(self, n: int) -> None:
        slots = int(self.settings["slots"])
        self.keys = self.param(self.bank.concepts, n, 0.5)
        self.values = self.param(2 * self.bank.concepts, n, 0.5)
        self.slot_keys, self.initial = self.param(n, slots), self.param(slots, n)
        self.erase, self.add = self.layer(n + self.features, n), self.layer(n, n)
        self.summary, self.output = self.layer(2 * n + self.features, n), self.layer(n, 1)

    def read(self, batch: Batch, key: Tensor) -> Tensor:
        value = self.response_mean(self.values, batch)
        focuses = torch.softmax(key @ self.slot_keys, -1)[..., None]
        erases = self.erase(value, batch.features).sigmoid()[:, :, None]
        adds = self.add(value).tanh()[:, :, None]
        memory, reads = self.initial.expand(key.shape[1], -1, -1), []
        for focus, erase, add in zip(focuses, erases, adds, strict=True):
            reads.append((focus * memory).sum(1))
            memory = torch.addcmul(memory, focus, torch.addcmul(add, memory, erase, value=-1))
        return torch.stack(reads)

    def logits(self, batch: Batch) -> Tensor:
        key = self.concept_mean(self.keys, batch.question)
        summary = self.summary(self.read(batch, key), key, batch.features).tanh()
        return self.output(self.dropout(summary))[..., 0]


class Lfkt(Dkvmn):
    features = 5

    def declare(self, n: int) -> None:
        super().declare(n)
        self.retain = self.layer(n + self.features, n)

    def read(self, batch: Batch, key: Tensor) -> Tensor:
        read = super().read(batch, key)
        return read * self.retain(read, batch.features).sigmoid()


class Tcn(Model):
    features = PRACTICE_FEATURES

    def declare(self, n: int) -> None:
        self.responses = self.param(2 * self.bank.concepts, n, 0.3)
        self.concepts = self.param(self.bank.concepts, n, 0.3)
        self.convolutions = [self.layer(2 * n, n) for _ in range(int(self.settings["layers"]))]
        self.hidden, self.output = self.layer(2 * n + self.features, n), self.layer(n, 1)

    def logits(self, batch: Batch) -> Tensor:
        x = self.response_mean(self.responses, batch)
        for depth, convolution in enumerate(self.convolutions):
            x = x + convolution(x, lag(x, 1 << depth)).relu()
        concept = self.concept_mean(self.concepts, batch.question)
        hidden = self.hidden(self.dropout(lag(x)), concept, batch.features).relu()
        return self.output(hidden)[..., 0]


class Ktm(Model):
    features = PRACTICE_FEATURES

    def declare(self, n: int) -> None:
        sizes = [self.bank.questions] + 4 * [self.bank.concepts]
        self.fields = [(self.param(size, 1), self.param(size, n)) for size in sizes]
        self.bias = self.param(1, 1)

    def prepare(self, batch: Batch) -> None:
        counts = batch.features[..., [WINS, FAILS, OVERALL_LEVEL]]
        batch.prepared["scale"] = torch.cat([torch.ones_like(counts[..., :1]), counts], -1)

    def logits(self, batch: Batch) -> Tensor:
        own, *shared = [torch.cat(field, 1) for field in self.fields]
        concepts = self.concept_mean(torch.cat(shared, 1), batch.question).unflatten(-1, (4, -1))
        concepts = concepts * batch.prepared["scale"][..., None]
        fields = torch.cat([rows(own, batch.question)[:, :, None], concepts], 2)
        linear, factors = fields.split([1, self.dim], -1)
        factors = self.dropout(factors)
        pairs = (factors.sum(2).square().sum(-1) - factors.square().sum((2, 3))) / 2
        return linear.sum((2, 3)) + pairs + self.bias[0]
