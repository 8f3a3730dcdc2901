#include "formats/import/checksum.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "formats/cells/values.h"

#include <string.h>

/* The thresholds here are judgements, and were not fitted to data. They rest on this: a wrong
 * reading spoils most totals, and a teacher's slips spoil few. */
enum { FEWEST_WEIGHTED = 3 }; /* rows: any one row fits some weight, and a second may by chance */
enum {
    AGREEING_A_SLIP = 4
}; /* rows, for an unusual kind of total: one of many may fit by chance */

/* Half of the total's last digit, and of the hundredths to which each mark may be rounded. The
 * latter stops at 0.4, so that a missing half mark still shows. */
static double rounding(const char *total, const RowSum *row) {
    const char *point = total + strspn(total, "-0123456789");
    int decimals = *point && strchr(".,", *point) ? (int)strspn(point + 1, "0123456789") : 0;
    return 0.5 * pow(10, -decimals) + (decimals ? MIN(0.005 * row->marks, 0.4) : 0) + 1e-9;
}

/* What the total would be; NaN where this kind cannot be meant. */
static double expected(Checksum *checksum, int kind, const Mark *total, const Row *cells) {
    const RowSum *row = &checksum->row;
    double full = isnan(total->maximum) ? checksum->maximum : total->maximum;
    Mark extra;
    switch (kind) {
    case TOTAL_POINTS:
        return row->points;
    case TOTAL_RIGHT:
        return row->right;
    case TOTAL_PERCENT:
        return 100 * row->points / row->maximum;
    case TOTAL_RESCALED:
        return full * row->points / row->maximum;
    case TOTAL_WEIGHTED:
        if (!checksum->weight && row->points > 0 && total->points >= row->points)
            checksum->weight = total->points / row->points;
        return row->weighted ? NAN : checksum->weight * row->points;
    case TOTAL_WIDER:
        return row->weighted && full > row->maximum
                   ? fmin(fmax(total->points, row->points), row->points + full - row->maximum)
                   : NAN;
    default:
        if (!mark_parse(row_cell(cells, checksum->extras[kind - TOTAL_EXTRA]), &extra))
            return NAN;
        return row->points + (extra.kind == MARK_POINTS ? extra.points : 0);
    }
}

void checksum_row(Checksum *checksum, const char *total, const Row *cells) {
    const RowSum *row = &checksum->row;
    Mark mark;
    bool given = row->marks && *total && mark_parse(total, &mark) && mark.kind == MARK_POINTS;
    double room = given ? rounding(total, row) : 0;
    for (int kind = 0; given && kind < TOTAL_EXTRA + checksum->extra_count; kind++) {
        double read = expected(checksum, kind, &mark, cells);
        if (mark.points >= read - room && mark.points <= read + room + row->slack)
            checksum->kinds[kind].agreeing++;
        else if (!row->uncertain && checksum->kinds[kind].differing++ < CHECKSUM_LISTED)
            checksum->kinds[kind].first[checksum->kinds[kind].differing - 1] =
                (TotalSlip){cells->line, mark.points, isnan(read) ? row->points : read};
    }
    checksum->row = (RowSum){0};
}

/* One slip is allowed beside two right sums, two from eight rows on, and then one row in ten. */
static int64_t most_slips(int64_t rows) {
    return rows < 3 ? 0 : rows < 8 ? 1 : MAX(2, rows / 10);
}

bool checksum_judge(const Checksum *checksum, Buffer *slips, int64_t *line, Error *error) {
    int best = TOTAL_POINTS;
    for (int kind = 1; kind < TOTAL_KINDS; kind++) {
        int64_t agreeing = checksum->kinds[kind].agreeing;
        int64_t differing = checksum->kinds[kind].differing;
        /* An unusual kind of total must prove itself on more rows than the usual one needs. */
        if (differing < checksum->kinds[best].differing &&
            agreeing >=
                MAX(kind == TOTAL_WEIGHTED ? FEWEST_WEIGHTED : 1, AGREEING_A_SLIP * differing))
            best = kind;
    }
    int64_t differing = checksum->kinds[best].differing;
    int64_t rows = differing + checksum->kinds[best].agreeing;
    const TotalSlip *first = checksum->kinds[best].first;
    if (differing > most_slips(rows)) {
        *line = first->line;
        return error_set(
            error,
            _("the marks as read come to %g and '%.80s' says %g, a difference of %g; %lld of %lld "
              "totals differ. If the cells are answers, give their key; if questions are worth "
              "more, "
              "give their full marks. If that column is no total, leave it out with --map total="),
            first->read, checksum->header, first->given, fabs(first->given - first->read),
            (long long)differing, (long long)rows);
    }
    for (int i = 0; i < MIN(differing, CHECKSUM_LISTED); i++) {
        buffer_printf(slips, _("Line %lld: the marks come to %g, but '%.80s' says %g."),
                      (long long)first[i].line, first[i].read, checksum->header, first[i].given);
        buffer_add(slips, "\n", 1);
    }
    if (differing) {
        buffer_printf(slips,
                      _("Totals that differ from the marks, which are kept as written: %lld"),
                      (long long)differing);
        buffer_add(slips, "\n", 1);
    }
    return true;
}
