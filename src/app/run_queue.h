/* The runs and searches that a front end is training, and those that wait their turn.
 *
 * The queue decides whose turn it is, and the front end supplies the threads. One thread calls
 * these functions, but for training_work, which runs on a thread of its own for each entry. */
#pragma once

#include "research/tuning.h"

#include <pthread.h>

enum { MOST_AT_ONCE = 16 };

typedef struct {
    const char *name;     /* of the run or, for a search, of its model */
    void *worker;         /* the front end's, while the entry trains; NULL while it waits */
    bool again;           /* it was resumed while it was still stopping */
    TuningRequest search; /* without trials for a plain run */
    Run chosen;           /* by a search that has ended */
    Arena storage;

    pthread_mutex_t lock; /* over the rest, which the training thread changes */
    int64_t run;          /* for a search, its trial in hand; 0 before the first */
    ARRAY(CurvePoint) points;
} Training;

/* Zeroed, it is empty and ready. */
typedef struct {
    ARRAY(Training *) entries; /* in order of arrival */
    int at_once;               /* 0 for the usual number */
} RunQueue;

/* A run that is here already keeps its place. The search's texts are copied. */
Training *run_queue_add(RunQueue *queue, const Run *run, Error *error);
Training *run_queue_add_search(RunQueue *queue, const TuningRequest *request, Error *error);

/* The entry that should start now, or NULL. */
Training *run_queue_next(const RunQueue *queue);
int run_queue_at_once(const RunQueue *queue);

/* NULL unless the run is here, on its own or as a search's trial in hand. */
Training *run_queue_find(const RunQueue *queue, int64_t run);

/* Frees an entry that is not training. */
void run_queue_remove(RunQueue *queue, Training *training);

/* After every entry has stopped. */
void run_queue_free(RunQueue *queue);

bool training_work(Training *training, Workspace *workspace, Progress *progress, Error *error);
int64_t training_run(Training *training);

/* The run's stored points, and after them those that have not been stored yet. */
bool run_queue_curve(const RunQueue *queue, Workspace *workspace, int64_t run, Arena *arena,
                     CurvePoint **points, int *count, Error *error);
