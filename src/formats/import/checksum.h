/* A file's own totals, as a check on how its marks were read.
 *
 * A total may be several things, so each is tried on every row, and the file passes if one of
 * them fits all the rows but for a few slips in adding. */
#pragma once

#include "base/buffer.h"
#include "formats/containers/rows.h"

enum { CHECKSUM_EXTRAS = 8, CHECKSUM_LISTED = 5 };

enum {
    TOTAL_POINTS,
    TOTAL_RIGHT, /* the number of right answers */
    TOTAL_PERCENT,
    TOTAL_RESCALED, /* to the total's own full marks */
    TOTAL_WEIGHTED, /* questions without full marks are all worth the same */
    TOTAL_WIDER,    /* the total's full marks are more than the sheet's questions have */
    TOTAL_EXTRA,    /* the points, and one of the other columns, such as a bonus */
    TOTAL_KINDS = TOTAL_EXTRA + CHECKSUM_EXTRAS,
};

/* The marks of the row in hand. */
typedef struct {
    double points, maximum;
    double slack; /* part marks that a partly right choice may have had */
    int marks, right;
    bool weighted;  /* some question has full marks */
    bool uncertain; /* some cell is no answer, and the total may count it */
} RowSum;

typedef struct {
    int64_t line;
    double given, read;
} TotalSlip;

typedef struct {
    const char *header; /* of the totals; NULL when there are none */
    double maximum;     /* their full marks, or NaN */
    int extras[CHECKSUM_EXTRAS], extra_count;

    RowSum row;
    double weight; /* for TOTAL_WEIGHTED: what the first row with points shows */
    struct {
        int64_t agreeing, differing;
        TotalSlip first[CHECKSUM_LISTED];
    } kinds[TOTAL_KINDS];
} Checksum;

/* Compares checksum->row with the total, and clears it. `cells` holds the extras. */
void checksum_row(Checksum *checksum, const char *total, const Row *cells);

/* Fails, and sets the line, if the totals contradict the marks. Otherwise appends a sentence about
 * any slips. */
bool checksum_judge(const Checksum *checksum, Buffer *slips, int64_t *line, Error *error);
