"""A native table as PyTorch batches: windows of one student's responses, side by side."""

import random
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

THREADS = 2
WINDOW = 200
TRAIN, VALID, TEST = (2, 3, 4), (1,), (0,)  # ktlab's fold 0


def start_torch() -> None:
    torch.set_num_threads(THREADS)
    torch.set_flush_denormal(True)
    torch.manual_seed(1)
    random.seed(1)


class Bank:
    """Questions and their concepts. A topic is a distinct set of concepts."""

    def __init__(self, concepts_of: list[list[int]]) -> None:
        self.concepts_of = concepts_of
        self.questions = len(concepts_of)
        self.concepts = 1 + max(map(max, concepts_of))
        topics: dict[tuple[int, ...], int] = {}
        self.topic = torch.tensor([topics.setdefault(tuple(c), len(topics)) for c in concepts_of])
        self.means = torch.zeros(len(topics), self.concepts, dtype=torch.get_default_dtype())
        for own, topic in topics.items():
            self.means[topic, list(own)] = 1 / len(own)


@dataclass
class Window:
    question: Tensor
    correct: Tensor
    features: Tensor  # responses x the model's number of features


@dataclass
class Batch:
    """Tensors of steps x windows, padded with zeros."""

    question: Tensor
    correct: Tensor
    features: Tensor
    real: Tensor
    prepared: dict[str, Tensor] = field(default_factory=dict)  # a model's own, made before timing


def read_log(path: str, folds: tuple[int, ...]) -> tuple[pd.DataFrame, Bank]:
    """The folds' rows, with questions numbered. A question without concepts is its own."""
    log = pd.read_csv(path, dtype={"question": str, "concepts": str})
    log = log[log.fold.isin(folds)].copy()
    log["concepts"] = log.concepts.fillna("question " + log.question)
    log["question"] = pd.factorize(log.question)[0]
    numbers: dict[str, int] = {}
    named = log.drop_duplicates("question").concepts.str.split(";")
    return log, Bank([[numbers.setdefault(c, len(numbers)) for c in own] for own in named])


def windows_of(log: pd.DataFrame, features: int = 0) -> list[Window]:
    """The features are random: their values make no difference to an epoch's time."""
    question, correct = torch.tensor(log.question.values), torch.tensor(log.correct.values)
    return [
        Window(question[rows], correct[rows], torch.randn(len(rows), features))
        for own in log.groupby("student", sort=False).indices.values()
        for rows in np.split(own, range(WINDOW, len(own), WINDOW))
    ]


def batch_of(windows: list[Window]) -> Batch:
    return Batch(
        pad_sequence([window.question for window in windows]),
        pad_sequence([window.correct for window in windows]),
        pad_sequence([window.features for window in windows]),
        pad_sequence([torch.ones_like(window.correct, dtype=torch.bool) for window in windows]),
    )


def longest_first(windows: list[Window]) -> list[Window]:
    return sorted(windows, key=lambda window: -len(window.correct))


def groups_of(windows: list[Window], count: int) -> list[list[Window]]:
    return [windows[start : start + count] for start in range(0, len(windows), count)]


def groups_holding(windows: list[Window], responses: int) -> list[list[Window]]:
    groups: list[list[Window]] = []
    held = responses
    for window in windows:
        if held >= responses:
            groups.append([])
            held = 0
        groups[-1].append(window)
        held += len(window.correct)
    return groups
