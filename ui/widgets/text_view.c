#include "ui/widgets/text_view.h"

#include "base/numeric.h"

enum { WHEEL_ROWS = 3, TO_THE_END = 1 << 30 };

int scroll_distance(const Key *key, int page) {
    switch (key_motion(key)) {
    case K_UP:
        return -1;
    case K_DOWN:
        return 1;
    case K_WHEEL_UP:
        return -WHEEL_ROWS;
    case K_WHEEL_DOWN:
        return WHEEL_ROWS;
    case K_PAGE_UP:
        return -MAX(1, page);
    case K_PAGE_DOWN:
        return MAX(1, page);
    case K_HOME:
        return -TO_THE_END;
    case K_END:
        return TO_THE_END;
    default:
        return 0;
    }
}

/* Keeps the top in range, and returns the number of rows. */
static int settle(TextView *view) {
    int rows = wrap_height(buffer_text(&view->text), view->area.width);
    view->top = CLAMP(view->top, 0, rows - view->area.height);
    return rows;
}

bool text_view_key(TextView *view, const Key *key) {
    if (key_is_mouse(key) && !rect_contains(view->area, key->x, key->y))
        return false;
    int distance = scroll_distance(key, view->area.height);
    view->top += distance;
    settle(view);
    return distance;
}

void text_view_draw(TextView *view, Rect area) {
    view->area = rect_inset(area, 1, 0);
    int rows = settle(view);
    const char *text = buffer_text(&view->text);
    for (int row = 0; row < view->top; row++)
        text = wrap_line(text, view->area.width);
    draw_wrapped(view->area, STYLE_PLAIN, text);
    draw_scrollbar(area, view->top, rows);
}

void text_view_free(TextView *view) {
    buffer_free(&view->text);
}
