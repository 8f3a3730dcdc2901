#include "data/pairing.h"

#include "base/numeric.h"
#include "data/marking.h"

#include <stdlib.h>

enum {
    LONGEST_SEARCH = 64, /* among rows of one time, for one with the same mark */
    FEWEST_WITH_SLIP = 4,
    /* Fewer pairs than these show no copy: of one import among several, or of a part of one. */
    FEWEST_OF_IMPORT = 8,
    FEWEST_OF_PART = 20,
    /* A second attempt differs from the first at least half as often as a stranger's answer does,
     * which is a kappa of 0.5. A corrected copy is taken to differ under a fifth as often. */
    CHANCE_TO_SLIPS = 5,
};

/* One student's rows for one question, each kind by time and then in order. Unknown times are last.
 */
typedef struct {
    PairedRow *stored, *given, *end;
} PairGroup;

static int by_import_id(const void *id, const void *import) {
    int64_t a = *(const int64_t *)id, b = ((const PairedImport *)import)->id;
    return (a > b) - (a < b);
}

bool pairing_add(Pairing *pairing, const PairedRow *row) {
    PairedRow added = *row;
    int64_t id = row->response.id >> 32;
    const PairedImport *import = row->given
                                     ? NULL
                                     : bsearch(&id, pairing->imports.items, pairing->imports.count,
                                               sizeof *import, by_import_id);
    added.import = import ? (int)(import - pairing->imports.items) : 0;
    return ARRAY_PUSH(pairing->rows, added);
}

static double time_key(const PairedRow *row) {
    return isnan(row->response.time) ? INFINITY : row->response.time;
}

static int in_order(const void *left, const void *right, void *context) {
    const PairedRow *a = left, *b = right;
    const PairedImport *imports = context;
    if (a->response.student != b->response.student)
        return a->response.student - b->response.student;
    if (a->response.question != b->response.question)
        return a->response.question - b->response.question;
    if (a->given != b->given)
        return a->given - b->given;
    if (time_key(a) != time_key(b))
        return time_key(a) < time_key(b) ? -1 : 1;
    if (!a->given && imports[a->import].place != imports[b->import].place)
        return imports[a->import].place < imports[b->import].place ? -1 : 1;
    return (a->response.id > b->response.id) - (a->response.id < b->response.id);
}

/* Steps to the next group; start from a zeroed one. */
static bool next_group(Pairing *pairing, PairGroup *group) {
    if (!pairing->rows.count)
        return false;
    PairedRow *at = group->end, *end = pairing->rows.items + pairing->rows.count;
    if (!at)
        qsort_r(at = pairing->rows.items, pairing->rows.count, sizeof *at, in_order,
                pairing->imports.items);
    *group = (PairGroup){at, at, at};
    for (; group->end < end && group->end->response.student == at->response.student &&
           group->end->response.question == at->response.question;
         group->end++) {
        group->end->taken = false;
        group->given += !group->end->given;
    }
    return at < end;
}

static bool agrees(const PairedRow *stored, const PairedRow *given) {
    return marking_agrees(&stored->response, &given->response) ||
           (stored->filed && marking_agrees(stored->filed, &given->response));
}

static bool take(PairedRow *given, PairedRow *stored, PairVisitor *visit, void *context) {
    given->taken = stored->taken = true;
    return visit(context, given, stored);
}

/* Rule 1. Rows with the same marks go first, since a file may have only some of a day's attempts.
 */
static bool pair_by_time(const PairGroup *group, bool alike, PairVisitor *visit, void *context) {
    PairedRow *first = group->stored;
    for (PairedRow *given = group->given; given < group->end && !isnan(given->response.time);
         given++) {
        while (first < group->given && (first->taken || time_key(first) < time_key(given)))
            first++;
        for (PairedRow *stored = first;
             !given->taken && stored < group->given && stored - first < LONGEST_SEARCH &&
             time_key(stored) == time_key(given);
             stored++)
            if (!stored->taken && (!alike || agrees(stored, given)) &&
                !take(given, stored, visit, context))
                return false;
    }
    return true;
}

typedef bool PairRule(const Pairing *pairing, const PairedRow *stored, const PairedRow *given);

static bool is_one_cell(const Pairing *pairing, const PairedRow *stored, const PairedRow *given) {
    return (pairing->sheet || pairing->imports.items[stored->import].sheet) &&
           (given->dated_by_test || isnan(stored->response.time));
}

static bool is_copied(const Pairing *pairing, const PairedRow *stored, const PairedRow *given) {
    return isnan(stored->response.time) && isnan(given->response.time) &&
           (pairing->copies == COPIES_ALL ||
            (pairing->copies == COPIES_ONE && stored->import == pairing->copied_import));
}

static bool pair_in_order(const Pairing *pairing, const PairGroup *group, PairRule *rule,
                          PairVisitor *visit, void *context) {
    PairedRow *first = group->stored;
    for (PairedRow *given = group->given; given < group->end; given++) {
        PairedRow *stored = first;
        while (!given->taken && stored < group->given &&
               (stored->taken || !rule(pairing, stored, given)))
            stored++;
        if (given->taken || (stored == group->given && !isnan(given->response.time)))
            continue;
        if (stored == group->given) /* nor will the other rows without times find any */
            break;
        if (!take(given, stored, visit, context))
            return false;
        first = stored + 1;
    }
    return true;
}

static bool pair_surely(const Pairing *pairing, const PairGroup *group, PairVisitor *visit,
                        void *context) {
    bool sheets = pairing->sheet;
    for (const PairedRow *stored = group->stored; stored < group->given; stored++)
        sheets |= pairing->imports.items[stored->import].sheet;
    return pair_by_time(group, true, visit, context) &&
           pair_by_time(group, false, visit, context) &&
           (!sheets || pair_in_order(pairing, group, is_one_cell, visit, context));
}

static void count_pair(PairCounts *counts, const PairedRow *stored, const PairedRow *given) {
    counts->pairs++;
    counts->different += !agrees(stored, given);
    counts->right += stored->response.correct + given->response.correct;
}

static bool count_sure_pair(void *context, const PairedRow *given, const PairedRow *stored) {
    PairedImport *import = &((Pairing *)context)->imports.items[stored->import];
    count_pair(&import->among_all, stored, given);
    count_pair(&import->alone, stored, given);
    return true;
}

void pairing_weigh(Pairing *pairing) {
    for (PairGroup group = {0}; next_group(pairing, &group);) {
        pair_surely(pairing, &group, count_sure_pair, pairing);
        const PairedRow *given = group.given;
        while (given < group.end && (given->taken || !isnan(given->response.time)))
            given++;
        ptrdiff_t count = group.end - given, overall = 0, within = 0;
        int previous = -1;
        for (const PairedRow *stored = group.stored; stored < group.given; stored++) {
            if (stored->taken || !isnan(stored->response.time))
                continue;
            PairedImport *import = &pairing->imports.items[stored->import];
            within = stored->import == previous ? within : 0;
            previous = stored->import;
            if (overall < count)
                count_pair(&import->among_all, stored, &given[overall++]);
            if (within < count)
                count_pair(&import->alone, stored, &given[within++]);
        }
    }
}

/* How many pairs would differ if the two sides had nothing to do with each other. */
static double by_chance(PairCounts counts) {
    double right = (double)counts.right / (double)MAX(1, 2 * counts.pairs);
    return 2 * right * (1 - right) * (double)counts.pairs;
}

/* `whole`: every import that has pairs has nothing else. `everything`: that is all of them. */
static bool is_copy(PairCounts counts, bool whole, bool everything) {
    double slips =
        counts.pairs < FEWEST_WITH_SLIP ? 0 : MAX(1, by_chance(counts) / CHANCE_TO_SLIPS);
    if (!counts.pairs || (double)counts.different > slips)
        return false;
    return whole ? everything || counts.pairs >= FEWEST_OF_IMPORT
                 : counts.pairs >= FEWEST_OF_PART && by_chance(counts) >= CHANCE_TO_SLIPS;
}

void pairing_decide(Pairing *pairing) {
    PairCounts all = {0};
    bool whole = true, everything = true;
    int64_t best = 0;
    for (size_t i = 0; i < pairing->imports.count; i++) {
        const PairedImport *import = &pairing->imports.items[i];
        PairCounts own = import->among_all, alone = import->alone;
        all = (PairCounts){all.pairs + own.pairs, all.different + own.different,
                           all.right + own.right};
        whole &= !own.pairs || own.pairs >= import->responses;
        everything &= import->sheet || own.pairs >= import->responses;
        if (alone.pairs - alone.different > best &&
            (import->copied || is_copy(alone, alone.pairs >= import->responses, false))) {
            best = alone.pairs - alone.different;
            pairing->copies = COPIES_ONE;
            pairing->copied_import = (int)i;
        }
    }
    if (all.pairs - all.different >= best && is_copy(all, whole, everything))
        pairing->copies = COPIES_ALL;
}

/* The first row, or the first that is not blank, stands for the others. */
static bool pair_repeats(const PairGroup *group, PairVisitor *visit, void *context) {
    for (PairedRow *kept = group->given, *at = kept + 1; at < group->end; at++) {
        if (at->source == kept->source || time_key(at) != time_key(kept)) {
            kept = at;
            continue;
        }
        PairedRow *repeat = kept->response.blank ? kept : at;
        kept = repeat == at ? kept : at;
        repeat->taken = true;
        if (!visit(context, repeat, kept))
            return false;
    }
    return true;
}

bool pairing_visit(Pairing *pairing, PairVisitor *visit, void *context) {
    for (PairGroup group = {0}; next_group(pairing, &group);) {
        if (group.given == group.end)
            continue;
        if ((pairing->sheet && !pair_repeats(&group, visit, context)) ||
            !pair_surely(pairing, &group, visit, context) ||
            (pairing->copies && !pair_in_order(pairing, &group, is_copied, visit, context)))
            return false;
        for (const PairedRow *given = group.given; given < group.end; given++)
            if (!given->taken && !visit(context, given, NULL))
                return false;
    }
    return true;
}

void pairing_free(Pairing *pairing) {
    free(pairing->imports.items);
    free(pairing->rows.items);
}
