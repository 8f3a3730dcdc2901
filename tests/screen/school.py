"""A small simulated school whose story is known, for the teacher's panes."""

import csv
import random

CHANCES = {"Fractions": 0.3, "面积": 0.5, "Median": 0.7, "Addition": 0.9}
NAMES = ["王小雨", "Ada Stuck", *(f"Pupil {n}" for n in range(3, 31))]
QUESTIONS = [(f"q{4 * n + i + 1}", c) for n in range(8) for i, c in enumerate(CHANCES)]
UNTAUGHT = "Median"  # 王小雨 has not met it
ALWAYS_RIGHT = "q4"


def answers():
    """(id, name, class, question, concept, correct). Ada Stuck gets every fraction wrong."""
    chance = random.Random(1)
    for number, name in enumerate(NAMES):
        ability = {concept: chance.gauss(0, 0.2) for concept in CHANCES}
        for question, concept in QUESTIONS:
            correct = chance.random() < CHANCES[concept] + ability[concept]
            correct = (correct or question == ALWAYS_RIGHT) and (number, concept) != (
                1,
                "Fractions",
            )
            if (number, concept) != (0, UNTAUGHT):
                yield (
                    f"s{number + 1}",
                    name,
                    "5A 5B".split()[number % 2],
                    question,
                    concept,
                    +correct,
                )


def load(ktlab, rows=None, name="school"):
    with open(ktlab.folder / "school.csv", "w", newline="", encoding="utf-8") as out:
        header = ["student", "name", "class", "question", "concepts", "correct"]
        csv.writer(out).writerows([header, *(rows or answers())])
    ktlab("import", "school.csv", "--name", name)
