"""akt, simplekt and sakt. Inside, tensors are windows x steps x width."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from layers import Layer, Model, rows
from torch import Tensor

from data import Batch


@dataclass
class Block:
    query: Layer | None
    key: Layer
    value: Layer
    output: Layer
    norm: Layer
    decay: Tensor | None
    feed_forward: tuple[Layer, Layer, Layer] | None
    sees_itself: bool


class AttentionModel(Model):
    """Attention is written out. `fused` calls PyTorch's own kernel where there is no decay."""

    fused = False

    def block(
        self, *, query: bool = False, itself: bool = False, decay: bool = False, feeds: bool = True
    ) -> Block:
        n, heads = self.dim, int(self.settings["heads"])
        inner = -(-n // heads) * heads
        return Block(
            self.layer(n, inner) if query else None,
            self.layer(n, inner),
            self.layer(n, inner),
            self.layer(inner, n),
            self.layer(1, n),
            self.param(1, heads) if decay else None,
            (self.layer(n, n), self.layer(n, n), self.layer(1, n)) if feeds else None,
            itself,
        )

    def blocks(self) -> range:
        return range(int(self.settings["blocks"]))

    def weigh(self, q: Tensor, k: Tensor, v: Tensor, decay: Tensor | None, shift: int) -> Tensor:
        """Query i sees the keys up to i, and stands `shift` steps after key i."""
        dropout = float(self.settings["dropout"])
        if self.fused and decay is None:
            return F.scaled_dot_product_attention(q, k, v, dropout_p=dropout, is_causal=True)
        steps = torch.arange(q.shape[2])
        hidden = torch.where(steps[:, None] >= steps, 0.0, -torch.inf)
        scores = (q * q.shape[-1] ** -0.5) @ k.transpose(-1, -2)
        if decay is not None:
            with torch.no_grad():
                p = (scores + hidden).softmax(-1)
                later = p.flip(-1).cumsum(-1).flip(-1).sub_(p).clamp_(min=0)
                apart = (steps[:, None] - steps + shift).clamp(min=0)
                distance = later.mul_(apart).sqrt_()
            scores = scores * torch.exp(-F.softplus(decay).view(-1, 1, 1) * distance)
        return F.dropout((scores + hidden).softmax(-1), dropout) @ v

    def add_and_norm(self, norm: Layer, x: Tensor, change: Tensor) -> Tensor:
        return F.layer_norm(x + self.dropout(change), [self.dim], norm.weight[0], norm.bias[0])

    def attend(self, block: Block, x: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        # With queries of their own, the keys' bias moves all of a query's scores alike.
        k = keys @ block.key.weight if block.query else block.key(keys)
        q, k, v = (
            part.unflatten(-1, (int(self.settings["heads"]), -1)).transpose(1, 2)
            for part in (block.query(x) if block.query else k, k, block.value(values))
        )
        if block.sees_itself:
            attended = self.weigh(q, k, v, block.decay, 0)
        else:  # the first row sees nothing
            attended = self.weigh(q[:, :, 1:], k[:, :, :-1], v[:, :, :-1], block.decay, 1)
            attended = F.pad(attended, (0, 0, 1, 0))
        x = self.add_and_norm(block.norm, x, block.output(attended.transpose(1, 2).flatten(2)))
        if not block.feed_forward:
            return x
        widen, narrow, norm = block.feed_forward
        return self.add_and_norm(norm, x, narrow(self.dropout(widen(x).relu())))


class RaschAttention(AttentionModel):
    def declare_embeddings(self, n: int, width: int) -> None:
        self.concepts = self.param(self.bank.concepts, n)
        self.variations = self.param(self.bank.concepts, n)
        self.difficulties = self.param(self.bank.questions, width)
        self.answers = self.param(2, n)

    def declare_head(self, n: int) -> None:
        self.head = self.layer(2 * n, n), self.layer(n, n), self.layer(n, 1)

    def embed(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """The question's vector, the response's, and the concepts' variation."""
        question = batch.question.T
        concept = self.concept_mean(self.concepts, question)
        variation = self.concept_mean(self.variations, question)
        self.difficulty = rows(self.difficulties, question)
        response = concept + rows(self.answers, batch.correct.T)
        return concept.addcmul(self.difficulty, variation), response, variation

    def predict(self, retrieved: Tensor, question: Tensor) -> Tensor:
        first, second, output = self.head
        x = second(self.dropout(first(retrieved, question).relu())).relu()
        return output(self.dropout(x))[..., 0].T

    def prepare(self, batch: Batch) -> None:
        """ktlab counts a question's answers over the log, which in a check is this one batch."""
        answers = torch.bincount(batch.question[batch.real], minlength=self.bank.questions)
        share = batch.real / (answers[batch.question].clamp(min=1) * batch.real.sum()).double()
        batch.prepared["penalty"] = (float(self.settings["penalty"]) * share.T).to(self.answers)

    def loss(self, batch: Batch) -> Tensor:
        log_loss = super().loss(batch)
        return log_loss + (self.difficulty.square().sum(-1) * batch.prepared["penalty"]).sum()


class Akt(RaschAttention):
    def declare(self, n: int) -> None:
        self.declare_embeddings(n, 1)
        self.answer_variations = self.param(2, n)
        self.stacks = [
            (
                self.block(itself=True, decay=True),
                self.block(itself=True, decay=True, feeds=False),
                self.block(decay=True),
            )
            for _ in self.blocks()
        ]
        self.declare_head(n)

    def logits(self, batch: Batch) -> Tensor:
        question, y, variation = self.embed(batch)
        y = y.addcmul(self.difficulty, variation + rows(self.answer_variations, batch.correct.T))
        for responses, _, _ in self.stacks:
            y = self.attend(responses, y, y, y)
        x = question
        for _, questions, retriever in self.stacks:
            x = self.attend(questions, x, x, x)
            x = self.attend(retriever, x, x, y)
        return self.predict(x, question)


class SimpleKt(RaschAttention):
    def declare(self, n: int) -> None:
        self.declare_embeddings(n, n)
        self.positions = self.param(int(self.settings["window"]), n)
        self.retriever = [self.block() for _ in self.blocks()]
        self.declare_head(n)

    def logits(self, batch: Batch) -> Tensor:
        question, y, _ = self.embed(batch)
        place = self.positions[: len(batch.real)].detach()
        x, y = question + place, y + place
        for block in self.retriever:
            x = self.attend(block, x, x, y)
        return self.predict(x, question)


class Sakt(AttentionModel):
    def declare(self, n: int) -> None:
        self.concepts = self.param(self.bank.concepts, n)
        self.responses = self.param(2 * self.bank.concepts, n)
        self.positions = self.param(int(self.settings["window"]), n)
        self.retriever = [self.block(query=True) for _ in self.blocks()]
        self.output = self.layer(n, 1)

    def logits(self, batch: Batch) -> Tensor:
        x = self.concept_mean(self.concepts, batch.question.T)
        y = self.response_mean(self.responses, batch).transpose(0, 1)
        y = y + self.positions[: len(batch.real)]
        for block in self.retriever:
            x = self.attend(block, x, y, y)
        return self.output(self.dropout(x))[..., 0].T


class FusedSimpleKt(SimpleKt):
    fused = True


class FusedSakt(Sakt):
    fused = True
