#include "base/numeric.h"
#include "ui/draw.h"

Rect rect_cut_top(Rect *area, int height) {
    Rect strip = {area->x, area->y, area->width, CLAMP(height, 0, area->height)};
    area->y += strip.height;
    area->height -= strip.height;
    return strip;
}

Rect rect_cut_bottom(Rect *area, int height) {
    height = CLAMP(height, 0, area->height);
    area->height -= height;
    return (Rect){area->x, area->y + area->height, area->width, height};
}

Rect rect_cut_left(Rect *area, int width) {
    Rect strip = {area->x, area->y, CLAMP(width, 0, area->width), area->height};
    area->x += strip.width;
    area->width -= strip.width;
    return strip;
}

Rect rect_cut_right(Rect *area, int width) {
    width = CLAMP(width, 0, area->width);
    area->width -= width;
    return (Rect){area->x + area->width, area->y, width, area->height};
}

Rect rect_row(Rect area, int row) {
    return (Rect){area.x, area.y + row, area.width, row >= 0 && row < area.height};
}

Rect rect_inset(Rect area, int columns, int rows) {
    return (Rect){area.x + columns, area.y + rows, MAX(0, area.width - 2 * columns),
                  MAX(0, area.height - 2 * rows)};
}

Rect rect_centred(Rect area, int width, int height) {
    width = CLAMP(width, 0, area.width);
    height = CLAMP(height, 0, area.height);
    return (Rect){area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width,
                  height};
}

bool rect_contains(Rect area, int x, int y) {
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}
