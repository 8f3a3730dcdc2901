/* What one question's cells hold, which tells marks from answers. */
#pragma once

#include "formats/cells/values.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int marks, others;
    int gains, losses; /* the marks above 0, and below it */
    int ticks;
    int fine;           /* see mark_is_fine */
    int ones, scores;   /* the marks of 1, and those that are neither 0 nor 1 */
    int empty, letters; /* cells without text, and those with only the letter x */
    int numbers;        /* the marks that are plain numbers, and not ticks or shares */
    double top;         /* the largest of those, without its sign */
    uint64_t halves;    /* a bit for each of 0, 0.5, 1... that is among them */
} CellCounts;

/* Whether the mark is a percentage, or no multiple of a quarter, as averages are and few marks. */
bool mark_is_fine(const Mark *mark);

void cell_counts_add(CellCounts *counts, const char *cell);

/* Whether a question with this key has students' answers in its cells. It has, unless the cells
 * cannot be answers of the key's kind, or are numbers that only marks explain. A question bank
 * gives model answers as a matter of course, so `from_bank` any numbers that can be marks are. */
bool cells_are_answers(const CellCounts *counts, const char *key, double maximum, bool from_bank);
