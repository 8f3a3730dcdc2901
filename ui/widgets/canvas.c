#include "ui/widgets/canvas.h"

#include "base/numeric.h"

#include <stdlib.h>

enum { BRAILLE = 0x2800 };

static const uint8_t BIT[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};

struct CanvasCell {
    Style style;
    uint8_t dots;
    char symbol;
};

Canvas canvas_begin(Rect area) {
    return (Canvas){area, calloc((size_t)area.width * area.height + 1, sizeof(struct CanvasCell))};
}

void canvas_dot(Canvas *canvas, int x, int y, Style style, char symbol) {
    if (!canvas->cells || x < 0 || y < 0 || x >= canvas->area.width * DOTS_ACROSS ||
        y >= canvas->area.height * DOTS_DOWN)
        return;
    struct CanvasCell *cell = &canvas->cells[y / DOTS_DOWN * canvas->area.width + x / DOTS_ACROSS];
    *cell = (struct CanvasCell){style, cell->dots | BIT[y % DOTS_DOWN][x % DOTS_ACROSS], symbol};
}

void canvas_line(Canvas *canvas, int x0, int y0, int x1, int y1, Style style, char symbol) {
    int steps = MAX(1, MAX(abs(x1 - x0), abs(y1 - y0)));
    for (int step = 0; step <= steps; step++)
        canvas_dot(canvas, x0 + (int)lround((double)(x1 - x0) * step / steps),
                   y0 + (int)lround((double)(y1 - y0) * step / steps), style, symbol);
}

static char by_height(uint8_t dots) {
    bool high = dots & (BIT[0][0] | BIT[0][1]), low = dots & (BIT[3][0] | BIT[3][1]);
    return high && low ? ':' : high ? '\'' : low ? '.' : '-';
}

/* A blank takes the style before it, which saves most of the bytes that a moving curve costs. */
void canvas_end(Canvas *canvas) {
    Style style = STYLE_PLAIN;
    for (int i = 0; canvas->cells && i < canvas->area.width * canvas->area.height; i++) {
        const struct CanvasCell *cell = &canvas->cells[i];
        int32_t shown = !cell->dots        ? ' '
                        : !draw_is_ascii() ? BRAILLE + cell->dots
                        : cell->symbol     ? cell->symbol
                                           : by_height(cell->dots);
        style = cell->dots ? cell->style : style;
        draw_character(canvas->area, i % canvas->area.width, i / canvas->area.width, style, shown);
    }
    free(canvas->cells);
    canvas->cells = NULL;
}
