/* The workbench's side of a RunQueue: a task for each entry whose turn has come. */
#pragma once

#include "app/run_queue.h"
#include "ui/task.h"

/* Zeroed, it is empty and ready. It must stay in place while anything trains. */
typedef struct {
    RunQueue runs;
    bool runs_ended; /* since the pane last cleared this */
    int64_t chosen;  /* by a search that has just ended, until the pane clears this */
    bool advancing;
} TrainQueue;

/* Starts or resumes the run when its turn comes. */
void queue_add(App *app, TrainQueue *queue, const Run *run);

/* Starts the entries whose turn has come. */
void queue_advance(App *app, TrainQueue *queue);

/* Stops the run, or the search that it is a trial of; one that waits leaves the queue. */
void queue_stop(TrainQueue *queue, int64_t run, StopRequest request);
void queue_pause_all(TrainQueue *queue);

/* NULL unless the run is training here. */
const Task *queue_task(const TrainQueue *queue, int64_t run);
