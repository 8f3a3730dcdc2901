/* The runs that this workbench is training, and those that wait their turn. */
#pragma once

#include "store/runs.h"
#include "ui/task.h"

enum { MOST_AT_ONCE = 16 };

typedef struct Training Training;

/* Zeroed, it is empty and ready. It must stay in place while anything trains. */
typedef struct {
    ARRAY(Training *) entries; /* in order of arrival */
    int at_once;               /* 0 for the usual number */
    bool runs_ended;           /* since the pane last cleared this */
    bool advancing;
} RunQueue;

/* Starts or resumes the run when its turn comes. One that is here already keeps its place. */
void run_queue_add(App *app, RunQueue *queue, const Run *run);

/* Stops the run if it is training, and otherwise takes it out of the queue. */
void run_queue_stop(RunQueue *queue, int64_t run, StopRequest request);
void run_queue_pause_all(RunQueue *queue);

int run_queue_at_once(const RunQueue *queue);
void run_queue_set_at_once(App *app, RunQueue *queue, int at_once);

bool run_queue_holds(const RunQueue *queue, int64_t run);

/* NULL unless the run is training here. */
const Task *run_queue_task(const RunQueue *queue, int64_t run);

/* Copies the points since the run last started here, which the workspace may not have yet. */
int run_queue_live_points(const RunQueue *queue, int64_t run, Arena *arena, CurvePoint **points);

/* After every task has ended. */
void run_queue_free(RunQueue *queue);
