#include "formats/layouts/cell_counts.h"

static uint64_t bit_of(double number) {
    return number >= 0 && number < 32 && 2 * number == floor(2 * number)
               ? (uint64_t)1 << (int)(2 * number)
               : 0;
}

bool mark_is_fine(const Mark *mark) {
    return mark->kind == MARK_POINTS &&
           (mark->maximum == 100 || 4 * mark->points != floor(4 * mark->points));
}

void cell_counts_add(CellCounts *counts, const char *cell) {
    Mark mark;
    if (!mark_parse(cell, &mark)) {
        counts->others += !value_is_error(cell);
        counts->marks += value_is_error(cell); /* so that it is refused, not passed over */
        return;
    }
    counts->marks += mark.kind != MARK_NONE;
    counts->gains += mark.kind == MARK_RIGHT || mark.points > 0;
    counts->losses += mark.points < 0;
    counts->empty += mark.gap == GAP_EMPTY;
    counts->letters += mark.kind == MARK_WRONG && (*cell == 'x' || *cell == 'X');
    counts->ticks += mark.kind == MARK_RIGHT;
    counts->fine += mark_is_fine(&mark);
    counts->ones += mark.points == 1;
    counts->scores += mark.kind == MARK_POINTS &&
                      ((mark.points != 0 && mark.points != 1) || !isnan(mark.maximum));
    if (mark.kind == MARK_POINTS && isnan(mark.maximum)) {
        counts->numbers++;
        counts->top = fmax(counts->top, fabs(mark.points));
        counts->halves |= bit_of(mark.points);
    }
}

bool cells_are_answers(const CellCounts *counts, const char *key, double maximum, bool from_bank) {
    Mark mark;
    bool like_mark = mark_parse(key, &mark);
    if (like_mark && mark.kind == MARK_NONE &&
        (!*key || !counts->others || value_is_missing(key) || *key == '/'))
        return false;
    if (counts->others > counts->numbers || (counts->others && like_mark))
        return true;
    if (!like_mark) /* "B" over 2 and 0, or over ticks; a stray word is then refused */
        return counts->others && counts->others >= counts->marks;
    if (mark.kind != MARK_POINTS || !isnan(mark.maximum)) /* "×" or "3/4" */
        return counts->marks > counts->numbers;
    if (!counts->numbers)
        return false;
    if (counts->top > (isnan(maximum) ? 1 : maximum))
        return true;
    bool matched = counts->halves & bit_of(mark.points) ||
                   (!bit_of(mark.points) && mark.points > 0 && mark.points <= counts->top);
    bool all_or_nothing = maximum >= 2 && counts->halves & bit_of(0) && counts->top == maximum;
    return matched && !all_or_nothing && !from_bank;
}
