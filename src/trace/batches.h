/* Turns a workload into batches, in the form that the model reads: lanes.h for one that carries a
 * state from response to response, and windows.h for one that attends over a window. */
#pragma once

#include "trace/lanes.h"
#include "trace/windows.h"

typedef struct {
    const Model *model;
    Workload workload;
    int64_t work; /* the sum of every batch's */
    Lanes lanes;
    WindowQueue windows;
} Batches;

/* Each worker gets batches of its own, from at most `lanes` lanes. */
bool batches_open(Batches *batches, const Model *model, Workload workload, int workers, int lanes,
                  Error *error);

/* Safe on zeroed Batches. */
void batches_free(Batches *batches);

/* Starts again, in a new order. */
void batches_shuffle(Batches *batches, Random random);

/* The worker's next batch, of about `size` rows and probes, in the tape's memory; no rows at the
 * end. `origins` gets one for each asked question. */
Batch *batches_next(Batches *batches, int worker, int size, Tape *tape, Origin **origins);
