"""Keeps held-out questions, and their near-duplicates, away from training."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from sources import Row

NEAR_DUPLICATE = 0.7  # the share of 4-grams in common


def grams(text: str) -> set[str]:
    bare = re.sub(r"\\[a-z]+|[\W\d_]", "", text.lower())
    return {bare[at : at + 4] for at in range(len(bare) - 3)}


def without_near_duplicates(rows: Iterable[Row], others: Iterable[Row]) -> Iterator[Row]:
    held = [grams(row.text) for row in others]
    having = defaultdict(list)
    for number, own in enumerate(held):
        for gram in own:
            having[gram].append(number)
    for row in rows:
        own = grams(row.text)
        common = Counter(number for gram in own for number in having.get(gram, ()))
        if all(n <= NEAR_DUPLICATE * min(len(own), len(held[i])) for i, n in common.most_common(3)):
            yield row
