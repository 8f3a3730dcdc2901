/* Wrapped text that scrolls. Zeroed, it is empty and ready. */
#pragma once

#include "ui/draw.h"
#include "ui/key.h"

typedef struct {
    Buffer text; /* write to it freely */
    int top;
    Rect area;
} TextView;

/* Takes arrows, j k, PgUp, PgDn, Home, End and the wheel. */
bool text_view_key(TextView *view, const Key *key);
void text_view_draw(TextView *view, Rect area);
void text_view_free(TextView *view);

/* How far one of those keys moves in a view of `page` rows; 0 for any other key. */
int scroll_distance(const Key *key, int page);
