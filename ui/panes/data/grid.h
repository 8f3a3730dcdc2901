/* Typing a test's marks into a grid, over the whole screen. Each key is stored at once. */
#pragma once

#include "app/mark_sheet.h"
#include "ui/panes/data/data.h"

typedef struct {
    DataPane *pane;
    char *dataset, *test;
    MarkSheet sheet;
    int row, column, top, left; /* the cursor, and the first that show */
    int page;                   /* how many rows show */

    /* What was typed last, and where. While it is `open`, the next digit may lengthen it. */
    char typed[16];
    int typed_row, typed_column;
    bool open;

    int changes; /* made here, which u takes back */
    bool refused;
    char message[sizeof(Error)];
} Grid;

void grid_draw(App *app, void *self, Rect screen);
