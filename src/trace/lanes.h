/* Batches without padding, for models that carry a state from one response to the next.
 *
 * Students queue in lanes of about equal length, and a batch is the next few steps of every lane:
 *
 *     lane 0   a a a a | a a b b | b b b .
 *     lane 1   c c d d | d d d e | e e . .       a letter is a student, and | ends a batch
 *
 * - A lane plays each student whole and in order. Its state (the tape's carry, and the student's
 *   records here) passes from batch to batch, so a prediction sees the whole history. Gradients
 *   stop at the batch's start. A row of position 0 clears the state.
 * - Lanes are sorted fullest first, so those still running are always the first ones: a step's
 *   rows are lanes 0 to some n, and n never grows. The recurrent ops rely on that (see Packing).
 * - Worker w has the lanes w, w + workers, and so on, and shares nothing with the others.
 * - Shuffling reorders the students within a lane and keeps its length. So the batches depend only
 *   on the seed and the epoch, and a resumed run finds its place by counting steps.
 * - A question's features are made before its answer enters the records. */
#pragma once

#include "trace/workload.h"

typedef struct {
    const Model *model;
    Workload workload;
    int workers, lane_count;
    int64_t rows;    /* to read in all */
    int most_probes; /* of one inquiry */
    struct Lane *lanes;
    int *dealt, *queued; /* inquiries by lane: as first dealt, and in today's order */
    struct Kept *kept;   /* by inquiry, or NULL */
    float *kept_features;
    Inquiry *pieces; /* after lanes_cut */
} Lanes;

/* These four do the work of their namesakes in batches.h. */
bool lanes_open(Lanes *lanes, const Model *model, Workload workload, int workers, int each,
                Error *error);
void lanes_free(Lanes *lanes);
void lanes_shuffle(Lanes *lanes, Random random);
Batch *lanes_next(Lanes *lanes, int worker, int size, Tape *tape, Origin **origins);

/* For a workload of every response that is read many times: works out each response's features
 * only once, unless they would take too much memory. Safe on zeroed Lanes. */
bool lanes_keep_features(Lanes *lanes, Error *error);

/* Whether features are kept, and some history is longer than `piece`. */
bool lanes_need_cutting(const Lanes *lanes, int piece);

/* Once every feature is kept, deals the histories again in pieces of at most `piece` responses,
 * into at most `each` lanes a worker. Each piece keeps its features, and starts without a carry. */
bool lanes_cut(Lanes *lanes, int piece, int each, Error *error);
