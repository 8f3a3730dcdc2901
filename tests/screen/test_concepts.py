"""The Concepts pane."""

import csv
import re

from cli.test_clusters import school as strands
from screen import school


def count(clusters):
    return re.compile(f"Clusters: {clusters}")


def test_the_map_its_lists_and_the_other_subject(workbench, fitted, look):
    screen = workbench(*look.options, size=look.size).press("5")
    screen.wait(look("Map of concepts"), "t-SNE", look("Its questions"), *school.CHANCES)
    screen.press("/").type("Frac").wait(look("Nearest to %s", "Fractions"), re.compile(r"q\d+ +30"))
    screen.press("Enter", "m").wait("PCA").press("BackTab", "Enter")
    screen.wait(look("Map of questions"), look("Its concepts"), look("Nearest to %s", "q")[:-3])
    screen.quit()


def test_the_cursor_and_zoom(workbench, fitted):
    screen = workbench(size=(120, 40)).press("5").wait("zoom 1x", "Nearest to", "q quit")
    rows = [line[:68] for line in screen.lines[2:27]]
    for concept in ("Median", "Fractions"):
        row = next(row for row, line in enumerate(rows) if concept in line)
        screen.click((rows[row].index(concept), row + 2)).wait(f"Nearest to {concept}")
    screen.press("+", "+").wait("zoom 4x").press("-").wait("zoom 2x").quit()


def test_choosing_the_number_of_clusters(ktlab, workbench, fitted):
    screen = workbench().press("5").wait("zoom 1x").press("v")
    screen.wait("Map of questions", "Nearest to q1", "q quit")
    screen.press("#").type("0").press("Enter").wait("whole number")
    screen.press("Backspace", "5", "Enter").wait(count(5)).press("[").wait(count(4))
    screen.press("e", "^U").type("school-clusters.csv").press("Enter").wait("Saved").quit()
    with open(ktlab.folder / "school-clusters.csv", encoding="utf-8-sig") as table:
        rows = list(csv.DictReader(table))
    assert len(rows) == len(school.QUESTIONS) and len({row["cluster"] for row in rows}) == 4


def test_attention_shows_for_a_model_that_has_it(ktlab, workbench):
    school.load(ktlab)
    ktlab("train", "school", "--model", "gakt-irt", "--epochs", 1)
    screen = workbench().press("5").wait("Its questions", "zoom 1x")
    assert "attention" not in screen.text
    screen.press("R").wait("gakt-irt").press("Down", "Enter")
    screen.wait("attention", "learned vectors").quit()


def test_the_pane_shows_the_verbs_clusters_and_neighbours(ktlab, workbench):
    name = strands(ktlab, 1, 300, strands=3, concepts=9)
    clusters = ktlab.json("concepts", "clusters", name)
    first = clusters[0]["concept"]
    screen = workbench(size=(120, 40)).press("5").wait(count(3), f"Nearest to {first}")
    for row in clusters:
        screen.wait(re.compile(f"{row['cluster']} +{row['stability']:.0%} {row['cluster_name']}"))
    for row in ktlab.json("concepts", "neighbours", name, first):
        screen.wait(re.compile(f"{row['similarity']:.2f} {row['concept']}"))
    screen.quit()


def test_a_dataset_without_concepts(ktlab, workbench):
    school.load(ktlab, [(*row[:4], "", row[5]) for row in school.answers()])
    screen = workbench().press("3")
    screen.wait("have no concepts").press("4").wait("If asked")
    screen.press("5").wait("Map of questions", "zoom 1x").quit()
