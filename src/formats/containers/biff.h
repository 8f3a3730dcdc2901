/* What FreeXL leaves out of an old workbook: the results of formulas, how numbers show, errors,
 * merged cells, and which sheets are hidden. They are read from the file's own records. */
#pragma once

#include "formats/containers/merges.h"

typedef struct {
    unsigned row, column;
    const char *text;
} BiffCell;

typedef struct {
    size_t start; /* in the stream */
    bool shown;   /* a worksheet, and not hidden */
} BiffSheet;

/* Zeroed, it is empty and ready. */
typedef struct {
    Buffer stream, shown;
    ARRAY(BiffSheet) sheets;
    ARRAY(const char *) styles; /* their number formats */
    ARRAY(BiffCell) cells;      /* of one sheet, by row */
    bool from_1904, unicode;
    Arena storage;
} Biff;

/* Each is false for a damaged file, and fills the error only if memory ran out. */
bool biff_open(Biff *biff, int fd, int64_t size, Error *error);
bool biff_read_sheet(Biff *biff, int sheet, Merges *merges, Error *error);
void biff_free(Biff *biff);
