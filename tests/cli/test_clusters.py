"""Clusters are claimed where there are some, and only there."""

import numpy as np
import pytest
from insight_measures import adjusted_rand, write_rows


def school(ktlab, seed, students, strands, concepts=8):
    """Concept k is in strand k % strands. Concepts differ in length, ease and discrimination."""
    rng = np.random.default_rng(seed)
    of = np.repeat(np.arange(concepts), rng.integers(6, 30, concepts))
    level = rng.normal(0, 1, (students, 1)) + rng.normal(0, 0.4, (students, concepts))
    level += rng.normal(0, 0.6, (students // 40 + 1, concepts))[np.arange(students) // 40]
    if strands:
        level += rng.normal(0, 0.9, (students, strands))[:, np.arange(concepts) % strands]
    logit = rng.lognormal(0, 0.2, concepts)[of] * level[:, of] + rng.normal(0.4, 0.7, len(of))
    right = rng.random(logit.shape) < 1 / (1 + np.exp(-logit))
    rows = [
        {"student": s, "class": s // 40, "question": q, "concepts": f"c{of[q]}", "correct": int(y)}
        for (s, q), y in np.ndenumerate(right)
    ]
    write_rows(ktlab.folder / f"{seed}.csv", rows)
    ktlab("import", f"{seed}.csv", "--name", f"d{seed}")
    return f"d{seed}"


@pytest.mark.parametrize("students", [30, 180, 1500])
def test_unrelated_concepts_form_no_clusters(ktlab, students):
    for seed in range(3):
        name = school(ktlab, seed, students, strands=0)
        done = ktlab.run("concepts", "clusters", name, "--as", "csv")
        assert "no clusters" in done.stderr
        assert [line[:2] for line in done.stdout.splitlines()[1:]] == [",c"] * 8
        near = ktlab.json("concepts", "neighbours", name, "c0")
        assert all(abs(row["similarity"]) < 0.1 for row in near)


def test_a_term_of_tests_forms_none(ktlab):
    ktlab("simulate", "--tests", 12, "--students", 180, "--concepts", 8, "--output", "term.csv")
    ktlab("import", "term.csv", "--name", "term")
    assert {row["cluster"] for row in ktlab.json("concepts", "clusters", "term")} == {None}


def test_strands_are_found_named_and_stable(ktlab):
    name = school(ktlab, 1, 300, strands=3, concepts=9)
    rows = ktlab.json("concepts", "clusters", name)
    assert adjusted_rand([(int(row["concept"][1:]) % 3, row["cluster"]) for row in rows]) == 1
    assert min(row["stability"] for row in rows) > 0.9
    answers = {row["concept"]: row["answers"] for row in ktlab.json("class", "summary", name)}
    for row in rows:
        counts = [answers[member] for member in row["cluster_name"].split(", ")]
        assert row["concept"] in row["cluster_name"] and counts == sorted(counts, reverse=True)
    near = ktlab.json("concepts", "neighbours", name, "c0")
    assert {row["concept"] for row in near[:2]} == {"c3", "c6"}
    assert 0.1 < near[0]["similarity"] < 0.6
    back = ktlab.json("concepts", "neighbours", name, near[0]["concept"])
    assert {"concept": "c0", "similarity": near[0]["similarity"]} in back


def test_demanded_clusters_show_that_they_are_unstable(ktlab):
    name = school(ktlab, 4, 180, strands=0, concepts=16)
    rows = ktlab.json("concepts", "clusters", name, "--k", 4)
    assert {row["cluster"] for row in rows} == {1, 2, 3, 4}
    assert np.mean([row["stability"] for row in rows]) < 0.7
