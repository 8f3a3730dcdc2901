"""Captures the demo's Student pane as the README's picture.

cd tests && python3 -m screen.screenshot >../docs/screenshot.svg
"""

import html
import itertools
import tempfile
from pathlib import Path

from conftest import Ktlab
from screen.terminal import Terminal

COLUMNS, ROWS = 110, 30
WIDTH, HEIGHT = 8, 17  # of a cell
INK, PAPER = "d8dee9", "1b1f27"
FONTS = "DejaVu Sans Mono,Menlo,Consolas,monospace"
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


def colours(cell):
    ink = INK if cell.fg == "default" else cell.fg
    paper = PAPER if cell.bg == "default" else cell.bg
    return (paper, ink) if cell.reverse else (ink, paper)


def box(x, y, width, height):
    return f"M{x:g} {y:g}h{width:g}v{height:g}h{-width:g}z"


def shape(character, x, y):
    """Bars and curves are paths, since fonts leave gaps in them. Empty for other characters."""
    code = ord(character)
    if "▁" <= character <= "█":
        height = (HEIGHT - 3) * (code - ord("▀")) / 8
        return box(x, y + HEIGHT - 1 - height, WIDTH, height)
    if "▉" <= character <= "▏":
        return box(x, y + 2, ord("▐") - code, HEIGHT - 3)
    if character == "▐":
        return box(x + WIDTH / 2, y + 2, WIDTH / 2, HEIGHT - 3)
    if code >> 8 == 0x28:
        dots = [dot for bit, dot in enumerate(BRAILLE_DOTS) if code >> bit & 1]
        return "".join(box(x + 1 + 4 * across, y + 1 + 4 * down, 2, 2) for across, down in dots)
    return ""


def elements(row, line):
    y = row * HEIGHT
    cells = [(column * WIDTH, line[column]) for column in range(COLUMNS)]
    for (ink, paper, bold), run in itertools.groupby(cells, lambda c: (*colours(c[1]), c[1].bold)):
        run = [(x, cell.data) for x, cell in run]
        if paper != PAPER:
            yield f'<path fill="#{paper}" d="{box(run[0][0], y, len(run) * WIDTH, HEIGHT)}"/>'
        if path := "".join(shape(character, x, y) for x, character in run):
            yield f'<path fill="#{ink}" d="{path}"/>'
        if text := [(x, c) for x, c in run if c != " " and not shape(c, x, y)]:
            places = " ".join(str(x) for x, _ in text)
            weight = ' font-weight="bold"' * bold
            words = html.escape("".join(character for _, character in text))
            yield f'<text x="{places}" y="{y + 13}" fill="#{ink}"{weight}>{words}</text>'


def main():
    with tempfile.TemporaryDirectory() as folder:
        ktlab = Ktlab(Path(folder))
        env = {**ktlab.env, "TERM": "screen-256color", "NO_COLOR": ""}
        terminal = Terminal([ktlab.program, "demo"], env, folder, COLUMNS, ROWS)
        terminal.wait("Tour, 1 of 9").press("Esc", "4").wait("Wrong lately", "Expected")
        terminal.wait("Over time: ", "demo \n", "q quit")
        lines = [dict(terminal.screen.buffer[row]) for row in range(ROWS)]
        blank = terminal.screen.default_char
        terminal.quit()
    width, height = COLUMNS * WIDTH + 16, ROWS * HEIGHT + 16
    print(f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-8 -8 {width} {height}"', end=" ")
    print(f'width="{width}" font-family="{FONTS}" font-size="13.4">')
    print(f'<rect x="-8" y="-8" width="{width}" height="{height}" rx="6" fill="#{PAPER}"/>')
    for row, line in enumerate(lines):
        print(*elements(row, [line.get(column, blank) for column in range(COLUMNS)]), sep="")
    print("</svg>")


if __name__ == "__main__":
    main()
