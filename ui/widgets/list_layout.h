/* Which of a List's columns show, and where. */
#pragma once

#include "ui/widgets/list.h"

enum { MOST_SHOWN_COLUMNS = 128 };

typedef struct {
    struct {
        int column, x, width;
    } shown[MOST_SHOWN_COLUMNS];
    int count;
    bool more; /* columns lie beyond the right edge */
} ListLayout;

void list_layout(const List *list, ListLayout *layout);
