"""Charts as SVG: read back through their own axes, they give their verbs' numbers."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from pytest import approx

from cli.research import load, train


def draw(ktlab, *words):
    ktlab(*words, "--output", "figure.svg", "--force")
    return ElementTree.parse(ktlab.folder / "figure.svg").getroot()


def shapes(svg, tag):
    return svg.findall("{http://www.w3.org/2000/svg}" + tag)


def texts(svg):
    return [text.text for text in shapes(svg, "text")]


def scale(svg, anchor, coordinate, shift=0):
    """From pixels to values, by the numbers written along an axis of a figure with one panel."""
    ticks = [
        (float(text.get(coordinate)) - shift, float(text.text))
        for text in shapes(svg, "text")
        if text.get("text-anchor") == anchor and re.fullmatch(r"-?[\d.]+", text.text)
    ]
    return np.poly1d(np.polyfit(*zip(*ticks, strict=True), 1))


@pytest.mark.parametrize(
    ("verb", "x", "y"),
    [
        ("roc", "false_positive_rate", "true_positive_rate"),
        ("calibration", "predicted", "observed"),
        ("ahead", "steps", "auc"),
        ("lengths", None, "auc"),
    ],
)
def test_a_line_passes_through_its_table(ktlab, verb, x, y):
    load(ktlab)
    train(ktlab, "first")
    svg, table = draw(ktlab, verb, "first"), ktlab.json(verb, "first")
    points = np.array(
        [p.split(",") for p in shapes(svg, "polyline")[1].get("points").split()], float
    )
    assert scale(svg, "end", "y", 4)(points[:, 1]) == approx([row[y] for row in table], abs=1e-3)
    if x:
        assert scale(svg, "middle", "x")(points[:, 0]) == approx(
            [row[x] for row in table], abs=5e-3
        )
    assert "protocol: strict" in texts(svg)


def test_curves_are_named_by_what_differs_and_names_stay_text(ktlab):
    load(ktlab)
    names = ["<script>&\x1b甲", "b"]
    train(ktlab, names[0])
    train(ktlab, names[1], "--set", "dim=4", "--protocol", "paper")
    svg = draw(ktlab, "curves", *names)
    assert re.fullmatch("<script>&.甲 dim=8", texts(svg)[-2]) and texts(svg)[-1] == "leaky b dim=4"
    assert {"Training loss", "Validation loss", "Validation AUC", "epoch"} <= set(texts(svg))
    assert "leave out --json" in ktlab.fails("curves", "b", "--json", "--output", "x.svg", status=2)
    assert ".svg" in ktlab.fails("slices", "b", "--output", "x.svg", status=None)
    assert not (ktlab.folder / "x.svg").exists()


def darkness(rectangle):
    return -sum(bytes.fromhex(rectangle.get("fill")[1:]))


@pytest.mark.parametrize("words", [["student", "timeline", "log", "s1"], ["mastery", "log"]])
def test_a_heat_map_is_darker_where_mastery_is_higher(ktlab, words):
    load(ktlab)
    svg, table = draw(ktlab, *words), ktlab.json(*words)
    cells = shapes(svg, "rect")[1 : len(table) + 1]
    by_mastery = sorted(zip((row["mastery"] for row in table), map(darkness, cells), strict=True))
    shades = [shade for _, shade in by_mastery]
    assert shades == approx(sorted(shades), abs=2)  # three channels, each rounded
    assert shades[-1] - shades[0] > 20
    rows = {text.text: float(text.get("y", "nan")) for text in shapes(svg, "text")}
    for row, cell in zip(table, cells, strict=True):
        assert 0 < rows[row.get("name", row["concept"])] - float(cell.get("y")) < 18


def test_bars_maps_and_progress(ktlab):
    ktlab("import", ktlab.write("s.csv", ktlab("simulate", "--students", 40)), "--name", "school")
    words = ["student", "explain", "school", ktlab.csv("mastery", "school")[0]["student"]]
    svg, terms = draw(ktlab, *words), ktlab.json(*words)
    widths = np.array([float(bar.get("width")) for bar in shapes(svg, "rect")[-len(terms) :]])
    effects = np.abs([term["effect"] for term in terms])
    assert widths / widths.max() == approx(effects / effects.max(), abs=2e-3)
    assert {term["name"] for term in terms} <= set(texts(svg))
    for words in ["concepts", "map", "school"], ["class", "progress", "school"]:
        concepts = {row["concept"] for row in ktlab.json(*words)}
        assert concepts and concepts <= set(texts(draw(ktlab, *words)))
