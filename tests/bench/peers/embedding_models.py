"""pebg and qat, after their pre-training."""

from functools import cached_property

import torch
from layers import Model, lag, lstm, rows
from torch import Tensor

from data import Batch

ATTRIBUTE_COLUMNS = 16


class Pebg(Model):
    def declare(self, n: int) -> None:
        self.attribute_values = self.param(self.bank.questions, ATTRIBUTE_COLUMNS).detach()
        self.questions = self.param(self.bank.questions, n // 2)
        self.concepts = self.param(self.bank.concepts, n // 2)
        self.attributes = self.layer(ATTRIBUTE_COLUMNS, n // 2)
        self.product = self.layer(3 * (n // 2) + 3, n)
        self.layer(n, 1)  # difficulty, which only pre-training reads
        self.hidden, self.output = self.layer(2 * n, n // 2), self.layer(n // 2, 1)
        self.input = self.layer(n, 4 * n)
        self.declare_encoder(n)

    def declare_encoder(self, n: int) -> None:
        self.recurrent = self.param(n, 4 * n)

    def prepare(self, batch: Batch) -> None:
        distinct, place = batch.question.unique(return_inverse=True)
        batch.prepared = {"distinct": distinct, "place": place}

    def product_layer(self, question: Tensor) -> Tensor:
        q, c = rows(self.questions, question), self.concept_mean(self.concepts, question)
        a = self.attributes(rows(self.attribute_values, question))
        dots = [(x * y).sum(-1, keepdim=True) for x, y in ((q, c), (q, a), (c, a))]
        return self.product(q, c, a, *dots).relu()

    def embed(self, batch: Batch) -> Tensor:
        return rows(self.product_layer(batch.prepared["distinct"]), batch.prepared["place"])

    def encode(self, x: Tensor) -> Tensor:
        return lstm(x, self.input.weight, self.recurrent, self.input.bias)

    def logits(self, batch: Batch) -> Tensor:
        embedded = self.dropout(self.embed(batch))
        state = self.encode(embedded * (2.0 * batch.correct - 1)[..., None])
        return self.output(self.hidden(self.dropout(state), embedded).relu())[..., 0]


class Qat(Pebg):
    def declare_encoder(self, n: int) -> None:
        attention = max(1, n // 4)
        self.recurrent = self.param(2 * n, 4 * n)
        self.query, self.key = self.param(2 * n, attention), self.param(n, attention)
        self.scorer, self.mixer = self.param(1, attention), self.param(2 * n, n)

    @cached_property
    def frozen(self) -> Tensor:
        return self.product_layer(torch.arange(self.bank.questions)).detach()

    def prepare(self, batch: Batch) -> None:
        batch.prepared["embedded"] = rows(self.frozen, batch.question)

    def embed(self, batch: Batch) -> Tensor:
        return batch.prepared["embedded"]

    def encode(self, x: Tensor) -> Tensor:
        """The context feeds the next step, so no fused LSTM can run this."""
        n, window, scorer = self.dim, int(self.settings["window"]), self.scorer[0]
        c = context = x.new_zeros(x.shape[1], n)
        state = x.new_zeros(x.shape[1], 2 * n)
        outputs: list[Tensor] = []
        keys: list[Tensor] = []
        for projected in self.input(x):
            gates, candidate = torch.addmm(projected, state, self.recurrent).split(3 * n, 1)
            admit, keep, show = gates.sigmoid().chunk(3, 1)
            c = torch.addcmul(keep * c, admit, candidate.tanh())
            h = show * c.tanh()
            if outputs:
                query = torch.cat([h, c], 1) @ self.query
                attention = ((torch.stack(keys[-window:]) + query).tanh() @ scorer).softmax(0)
                context = (attention[..., None] * torch.stack(outputs[-window:])).sum(0)
            state = torch.cat([h, context], 1)
            outputs.append((state @ self.mixer).tanh())
            keys.append(outputs[-1] @ self.key)
        return lag(torch.stack(outputs))
