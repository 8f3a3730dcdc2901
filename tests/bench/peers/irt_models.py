"""The models with an IRT head: gakt-irt and evidence-irt."""

import random
from functools import cached_property

import torch
import torch.nn.functional as F
from layers import Layer, Model, irt, lag, lstm, rows
from torch import Tensor

from data import Batch

SAMPLED_QUESTIONS, GRAPH_PAIRS = 6, 128
FACTS, EVIDENCE_FEATURES, OUTCOME_FEATURES, FREQUENT_SHARE = 9, 40, 3, 0.05


class GaktIrt(Model):
    """Like ktlab, it attends over only the nodes that a batch depends on, and a concept over a
    sample of its questions. Unlike ktlab, it finds those nodes before the clock starts."""

    def declare(self, n: int) -> None:
        heads = int(self.settings["heads"])
        self.nodes = self.param(self.bank.concepts + self.bank.questions, n)
        self.layers = [
            (self.param(n, heads * n), self.param(2 * heads, n))
            for _ in range(int(self.settings["layers"]))
        ]
        self.gates, self.answer_gates = self.param(n, 4 * n), self.param(2, 4 * n)
        self.recurrent = self.param(n, 4 * n)
        self.alpha, self.answer_alpha = self.param(n, n), self.param(3, n)
        self.theta, self.difficulty, self.beta = (self.layer(n, n) for _ in range(3))
        self.head = Layer(self.param(1, n), self.param(1, 1))
        self.members: list[list[int]] = [[] for _ in range(self.bank.concepts)]
        for question, concepts in enumerate(self.bank.concepts_of):
            for concept in concepts:
                self.members[concept].append(self.bank.concepts + question)

    def neighbours(self, node: int) -> list[int]:
        if node >= self.bank.concepts:
            return [node, *self.bank.concepts_of[node - self.bank.concepts]]
        members = self.members[node]
        return [node, *random.sample(members, min(len(members), SAMPLED_QUESTIONS))]

    def prepare(self, batch: Batch) -> None:
        """Nodes and edges are numbered as found, so those that a layer needs are the first."""
        asked, place = batch.question.unique(return_inverse=True)
        number = {node: i for i, node in enumerate((asked + self.bank.concepts).tolist())}
        edges: list[tuple[int, int]] = []
        sizes = [(0, 0)]
        for _ in self.layers:
            targets = list(number)
            for node in targets[sizes[-1][0] :]:
                found = [number.setdefault(other, len(number)) for other in self.neighbours(node)]
                edges += [(number[node], other) for other in found]
            sizes.append((len(targets), len(edges)))
        joined = random.choices(edges[: sizes[1][1]], k=GRAPH_PAIRS)
        apart = [(node, random.choice(edges)[1]) for node, _ in joined]
        batch.prepared = {
            "place": place,
            "nodes": torch.tensor(list(number)),
            "edges": torch.tensor(edges).T.contiguous(),
            "sizes": torch.tensor(sizes[:0:-1]),
            "pairs": torch.tensor(joined + apart).T.contiguous(),
            "answer": F.one_hot(batch.correct, 2).to(self.nodes.dtype),
            "previous": 2 - lag(2 - batch.correct),
        }

    def attend(
        self, x: Tensor, layer: tuple[Tensor, Tensor], targets: int, edges: Tensor
    ) -> Tensor:
        (weight, scorer), (target, source) = layer, edges
        heads = len(scorer) // 2
        messages = (x @ weight).view(-1, heads, self.dim)
        scores = messages.flatten(1) @ torch.block_diag(*scorer.view(heads, 2, -1)).T
        own, other = scores.view(-1, heads, 2).unbind(2)
        score = F.leaky_relu(rows(own, target) + rows(other, source), 0.2)
        odds = (score - score.detach().max()).exp()
        total = odds.new_zeros(targets, heads).index_add(0, target, odds)
        share = odds / (heads * rows(total, target))
        sent = (share[..., None] * rows(messages, source)).sum(1)
        return x[:targets] + x.new_zeros(targets, self.dim).index_add(0, target, sent).tanh()

    def logits(self, batch: Batch) -> Tensor:
        prepared = batch.prepared
        x = self.inputs = rows(self.nodes, prepared["nodes"])
        for layer, (targets, edges) in zip(self.layers, prepared["sizes"].tolist(), strict=True):
            x = self.attend(x, layer, targets, prepared["edges"][:, :edges])
        q = self.dropout(rows(x, prepared["place"]))
        weight = torch.cat([self.gates, self.answer_gates])
        h = lstm(torch.cat([q, prepared["answer"]], -1), weight, self.recurrent)
        alpha = (q @ self.alpha + rows(self.answer_alpha, prepared["previous"])).sigmoid()
        theta, beta = self.theta(self.dropout(h)).tanh(), self.beta(self.difficulty(q)).tanh()
        return irt(self.head, alpha, theta, beta)

    def loss(self, batch: Batch) -> Tensor:
        answers = super().loss(batch)
        a, b = rows(self.inputs, batch.prepared["pairs"])
        joined = (torch.arange(2 * GRAPH_PAIRS) < GRAPH_PAIRS).to(a.dtype)
        graph = F.binary_cross_entropy_with_logits((a * b).sum(-1), joined)
        return answers + float(self.settings["graph_loss"]) * graph


class WholeGraphGaktIrt(GaktIrt):
    """As the paper has it: every batch attends over the whole graph."""

    def prepare(self, batch: Batch) -> None:
        super().prepare(batch)
        found = batch.prepared["nodes"]
        batch.prepared |= {
            "place": batch.question + self.bank.concepts,
            "pairs": found[batch.prepared["pairs"]],
            **self.whole_graph,
        }

    @cached_property
    def whole_graph(self) -> dict[str, Tensor]:
        count = len(self.nodes)
        links = [(concept, node) for concept, nodes in enumerate(self.members) for node in nodes]
        edges = [(node, node) for node in range(count)] + links + [link[::-1] for link in links]
        return {
            "nodes": torch.arange(count),
            "edges": torch.tensor(edges).T.contiguous(),
            "sizes": torch.tensor([(count, len(edges))] * len(self.layers)),
        }


class EvidenceIrt(Model):
    """For timing only. It is handed random features of the right width, while ktlab's epoch
    includes working them out; only a twentieth of the questions have embeddings."""

    features = FACTS + EVIDENCE_FEATURES + OUTCOME_FEATURES

    def declare(self, n: int) -> None:
        self.concepts = self.param(self.bank.concepts, n)
        self.questions = self.param(1 + int(FREQUENT_SHARE * self.bank.questions), n)
        self.facts, self.evidence = self.layer(FACTS, n), self.layer(EVIDENCE_FEATURES, n)
        self.outcome = self.param(OUTCOME_FEATURES, n)
        self.gates, self.recurrent = self.param(n, 4 * n), self.param(n, 4 * n)
        self.hidden = self.layer(3 * n, n)
        self.theta, self.beta, self.alpha = (self.layer(n, n) for _ in range(3))
        self.ability, self.hardness = self.param(1, n), self.param(1, n)
        self.head = Layer(self.param(1, n), self.param(1, 1))

    def prepare(self, batch: Batch) -> None:
        parts = batch.features.split([FACTS, EVIDENCE_FEATURES, OUTCOME_FEATURES], -1)
        for name, part in zip(("facts", "evidence", "outcome"), parts, strict=True):
            batch.prepared[name] = part.contiguous()
        batch.prepared["own"] = batch.question % len(self.questions)
        batch.prepared["trust"] = torch.rand(*batch.question.shape, 1)

    def logits(self, batch: Batch) -> Tensor:
        given = batch.prepared
        c = self.concept_mean(self.concepts, batch.question)
        v = torch.addcmul(c, given["trust"], rows(self.questions, given["own"]))
        g, f = F.silu(self.facts(given["facts"]) + v), F.silu(self.evidence(given["evidence"]) + c)
        x = F.silu(self.dropout(f + g) + given["outcome"] @ self.outcome)
        h = self.dropout(lstm(x, self.gates, self.recurrent))
        hidden = F.silu(self.hidden(h, f, h * c))
        theta = self.theta(hidden).addcmul(given["evidence"][..., :1], F.softplus(self.ability))
        beta = self.beta(v).addcmul(given["facts"][..., :1], -F.softplus(self.hardness))
        return irt(self.head, self.alpha(g).sigmoid(), theta.tanh(), beta.tanh())
