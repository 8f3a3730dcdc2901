/* Batches of whole windows, for models that attend over at most `window` responses. Windows lie one
 * after another without padding, and gradients reach through the whole of each.
 *
 * In training, a history is cut into windows that do not overlap, as in the papers. A prediction
 * never starts cold: its window starts at the earliest multiple of window / 2 that holds it, so it
 * sees the whole history or at least half a window. That depends on its position alone, so probes
 * and whole histories agree. */
#pragma once

#include "trace/workload.h"

typedef struct {
    const Model *model;
    Workload workload;
    int workers;
    ARRAY(struct QueuedWindow) windows;
    int *order;
    size_t taken[POOL_MOST_THREADS]; /* worker w has the places w, w + workers... of the order */
} WindowQueue;

/* These four do the work of their namesakes in batches.h. */
bool window_queue_open(WindowQueue *queue, const Model *model, Workload workload, int workers,
                       Error *error);
void window_queue_free(WindowQueue *queue);
void window_queue_shuffle(WindowQueue *queue, Random random);
Batch *window_queue_next(WindowQueue *queue, int worker, int size, Tape *tape, Origin **origins);
