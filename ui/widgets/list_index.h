/* The order and filtering of a List's rows, fast enough to redo within a frame. */
#pragma once

#include "ui/widgets/list.h"

typedef struct ListIndex {
    int *order;      /* every row, sorted */
    int *shown;      /* those that pass the filters */
    Buffer haystack; /* each row's searchable text, in lower case; built on first use */
    size_t *starts;  /* of each row in it, and its end */
} ListIndex;

/* NULL when memory ran out. */
ListIndex *list_index_create(const ListSource *source, int column, bool descending);

/* Fills `shown`, and returns how many; -1 when memory ran out. */
int list_index_filter(ListIndex *index, const ListSource *source, const char *filter);
bool list_index_prepare_search(ListIndex *index, const ListSource *source);
void list_index_free(ListIndex *index);
