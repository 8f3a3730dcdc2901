#include "trace/batches.h"

bool batches_open(Batches *batches, const Model *model, Workload workload, int workers, int lanes,
                  Error *error) {
    *batches = (Batches){model, workload, .work = workload_work(&workload)};
    if (model->window)
        return window_queue_open(&batches->windows, model, workload, workers, error);
    return lanes_open(&batches->lanes, model, workload, workers, lanes, error);
}

void batches_free(Batches *batches) {
    lanes_free(&batches->lanes);
    window_queue_free(&batches->windows);
    *batches = (Batches){0};
}

void batches_shuffle(Batches *batches, Random random) {
    if (batches->model->window)
        window_queue_shuffle(&batches->windows, random);
    else
        lanes_shuffle(&batches->lanes, random);
}

Batch *batches_next(Batches *batches, int worker, int size, Tape *tape, Origin **origins) {
    return batches->model->window
               ? window_queue_next(&batches->windows, worker, size, tape, origins)
               : lanes_next(&batches->lanes, worker, size, tape, origins);
}
