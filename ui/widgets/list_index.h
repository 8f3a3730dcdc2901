/* The order and filtering of a List's rows, fast enough to redo within a frame. */
#pragma once

#include "ui/widgets/list.h"

typedef struct ListIndex {
    int *order;      /* every row, sorted */
    int *shown;      /* those that pass the filters */
    Buffer haystack; /* each row's searchable text, in lower case; built on first use */
    size_t *starts;  /* of each row in it, and its end */
    int prepared;    /* how many rows it holds so far */
} ListIndex;

/* NULL or false when memory ran out. A new index must be sorted, if only by column -1. */
ListIndex *list_index_create(const ListSource *source);
bool list_index_sort(ListIndex *index, const ListSource *source, int column, bool descending);

/* Fills `shown`, and returns how many; -1 when memory ran out. */
int list_index_filter(ListIndex *index, const ListSource *source, const char *filter);

/* Does part of the first filter's work ahead, for about this long. True when none is left. */
bool list_index_prepare_search(ListIndex *index, const ListSource *source, double seconds);
void list_index_free(ListIndex *index);
