/* Turns students into batches without padding. Students queue in lanes of about equal length, and
 * a batch is the next few responses of every lane. Each worker has lanes of its own. */
#pragma once

#include "trace/model.h"

typedef struct {
    const Inquiry *inquiries;
    int count;
    bool every_response; /* predict each response into `p`; there are no probes */
    bool cross_fitted;   /* see Sample */
} Workload;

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
} Lanes;

/* Where an asked question's results belong. */
typedef struct {
    const Inquiry *inquiry;
    int index;
} Origin;

/* Responses to read and probes to answer. */
int64_t workload_work(const Workload *workload);

/* Deals the workload into at most `each` lanes a worker. */
bool lanes_open(Lanes *lanes, const Model *model, Workload workload, int workers, int each,
                Error *error);

/* For a workload of every response that is read many times: works out each response's features
 * only once, unless they would take too much memory. */
bool lanes_keep_features(Lanes *lanes, Error *error);

/* Safe on zeroed Lanes. */
void lanes_free(Lanes *lanes);

/* Starts again, with each lane shuffled. */
void lanes_shuffle(Lanes *lanes, Random random);

/* The worker's next batch, of about `size` rows and probes, in the tape's memory; no rows at the
 * end. `origins` gets one for each asked question. */
Batch *lanes_next(Lanes *lanes, int worker, int size, Tape *tape, Origin **origins);
