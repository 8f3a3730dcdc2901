/* A sheet's merged cells, whose text is repeated over their ranges. */
#pragma once

#include "formats/containers/container.h"

enum { SHEET_COLUMNS = 16384 };

/* Rows count from 1, and columns from 0. */
typedef struct {
    long top, bottom;
    int left, right;
} MergedCells;

/* Zeroed, it is empty and ready. */
typedef struct {
    ARRAY(MergedCells) ranges;
    size_t next;
    struct MergeFill *fills; /* by column */
    int filled_columns;
    Arena storage;
} Merges;

/* All are added before the first row is filled. False when memory ran out. */
bool merges_add(Merges *merges, MergedCells range);

/* Fills in the current row, which is rows->line. */
bool merges_fill(Merges *merges, Rows *rows);
void merges_free(Merges *merges);
