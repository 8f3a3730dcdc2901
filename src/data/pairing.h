/* Which of a file's rows are responses that are stored already. Rows pair only within one student
 * and question, and by these rules in turn:
 *
 * 1. Rows with the same time are one response.
 * 2. A test has one cell for each student and question. So where either row came from a sheet, and
 *    the times say no more than the test's date, the nth pairs with the nth.
 * 3. In a log without times, a second row is usually a second attempt. The nth pairs with the nth
 *    only if the file as a whole is a copy, perhaps longer or corrected, of what was imported. */
#pragma once

#include "base/buffer.h"
#include "data/response.h"

typedef struct {
    Response response;
    bool given; /* by the file; else it is stored */

    bool dated_by_test, altered; /* of a given row */
    int source;                  /* likewise: the entry that the file has for its student */
    bool removed;                /* of a stored one: by hand */
    const Response *filed;       /* likewise: what the files had said, if it was corrected */

    int import; /* pairing_add finds it in `imports` */
    bool taken;
} PairedRow;

/* Pairs, and among them those that differ and the right answers on both sides. */
typedef struct {
    int64_t pairs, different, right;
} PairCounts;

typedef struct {
    int64_t id, place, responses;
    bool sheet;
    bool copied;                 /* the file has its fingerprint */
    PairCounts among_all, alone; /* if rule 3 took all imports in order, or only this one */
} PairedImport;

/* Zeroed, it is empty, and rule 3 pairs nothing. */
typedef struct {
    ARRAY(PairedImport) imports; /* by id */
    ARRAY(PairedRow) rows;       /* of some students, in any order */
    bool sheet;                  /* the file is one */
    enum { COPIES_NOTHING, COPIES_ALL, COPIES_ONE } copies;
    int copied_import;
} Pairing;

/* False when memory ran out. */
bool pairing_add(Pairing *pairing, const PairedRow *row);

/* Weigh every student's rows, and then decide on rule 3. */
void pairing_weigh(Pairing *pairing);
void pairing_decide(Pairing *pairing);

/* Visits each given row with its pair, or NULL, until that gives false. The pair is itself a given
 * row where the file lists one student twice, under two ids. */
typedef bool PairVisitor(void *context, const PairedRow *given, const PairedRow *pair);
bool pairing_visit(Pairing *pairing, PairVisitor *visit, void *context);
void pairing_free(Pairing *pairing);
