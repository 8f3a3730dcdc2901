#include "formats/containers/merges.h"

#include "base/numeric.h"

#include <stdlib.h>

enum { WIDEST_MERGE = 256 };

typedef struct MergeFill {
    const char *text;
    long bottom;
} MergeFill;

bool merges_add(Merges *merges, MergedCells range) {
    range.right = MIN(range.right, MIN(range.left + WIDEST_MERGE, SHEET_COLUMNS - 1));
    return range.left < 0 || range.right < range.left || ARRAY_PUSH(merges->ranges, range);
}

static int compare_merges(const void *left, const void *right) {
    const MergedCells *a = left, *b = right;
    return (a->top > b->top) - (a->top < b->top);
}

bool merges_fill(Merges *merges, Rows *rows) {
    if (merges->ranges.count && !merges->fills) {
        qsort(merges->ranges.items, merges->ranges.count, sizeof(MergedCells), compare_merges);
        if (!(merges->fills = ARENA_NEW(&merges->storage, MergeFill, SHEET_COLUMNS)))
            return error_memory(&rows->error);
    }
    for (; merges->next < merges->ranges.count; merges->next++) {
        const MergedCells *merge = &merges->ranges.items[merges->next];
        if (merge->top > rows->line)
            break;
        if (merge->top < rows->line || merge->left >= (int)rows->cells.count)
            continue;
        const char *text = arena_text(&merges->storage, rows->cells.items[merge->left]);
        if (!text)
            return error_memory(&rows->error);
        for (int column = merge->left; column <= merge->right; column++)
            merges->fills[column] = (MergeFill){text, merge->bottom};
        merges->filled_columns = MAX(merges->filled_columns, merge->right + 1);
    }
    for (int column = 0; column < merges->filled_columns; column++) {
        const MergeFill *fill = &merges->fills[column];
        if (!fill->text || fill->bottom < rows->line ||
            (column < (int)rows->cells.count && *rows->cells.items[column]))
            continue;
        if (!rows_put(rows, column, "", 0))
            return false;
        rows->cells.items[column] = fill->text;
    }
    return true;
}

void merges_free(Merges *merges) {
    free(merges->ranges.items);
    arena_free(&merges->storage);
}
