#include "ui/panes/train/queue.h"

#include "bank/join.h"
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/pool.h"
#include "trace/train.h"

#include <pthread.h>
#include <stdlib.h>

enum { CORES_A_RUN = 4, FEWEST_AT_ONCE = 2 };

struct Training {
    RunQueue *queue;
    int64_t run;
    Task *task;           /* NULL while it waits */
    bool again;           /* it was resumed while it was still stopping */
    pthread_mutex_t lock; /* over `points`, which the training thread adds to */
    ARRAY(CurvePoint) points;
    char name[];
};

static Training *find(const RunQueue *queue, int64_t run) {
    for (size_t i = 0; i < queue->entries.count; i++)
        if (queue->entries.items[i]->run == run)
            return queue->entries.items[i];
    return NULL;
}

static void training_free(Training *training) {
    pthread_mutex_destroy(&training->lock);
    free(training->points.items);
    free(training);
}

static void drop(Training *training) {
    RunQueue *queue = training->queue;
    size_t kept = 0;
    for (size_t i = 0; i < queue->entries.count; i++)
        if (queue->entries.items[i] != training)
            queue->entries.items[kept++] = queue->entries.items[i];
    queue->entries.count = kept;
    training_free(training);
}

/* A point that there is no memory for shows later, with the next checkpoint. */
static void hear_point(void *context, const CurvePoint *point) {
    Training *training = context;
    pthread_mutex_lock(&training->lock);
    (void)ARRAY_PUSH(training->points, *point);
    pthread_mutex_unlock(&training->lock);
}

static bool train(void *context, Workspace *workspace, Progress *progress, Error *error) {
    Training *training = context;
    Arena arena = {0};
    Run run;
    JoinChanges changes;
    /* Reviewed labels would change the data under a run that has begun, or under its fellows. */
    bool ok =
        runs_find(workspace, training->name, &arena, &run, error) &&
        (run.state != RUN_QUEUED || *run.experiment ||
         join_update(workspace, run.dataset, &changes, progress, error)) &&
        run_train(workspace, run.name, NULL, &(RunWatcher){hear_point, training}, progress, error);
    arena_free(&arena);
    return ok;
}

static void advance(App *app, RunQueue *queue);

/* A failure goes to the footer, as a dialog for each run of a grid would bury the screen. */
static void ended(App *app, void *context, const Error *error) {
    Training *training = context;
    RunQueue *queue = training->queue;
    if (!error)
        app_status(app, _("Run %s has finished."), training->name);
    else if (error->kind != ERROR_STOPPED)
        app_status(app, "%s: %s", training->name, error->message);
    if (error && training->again)
        training->again = false;
    else
        drop(training);
    queue->runs_ended = true;
    advance(app, queue);
}

static Training *next_in_turn(const RunQueue *queue) {
    Training *next = NULL;
    int busy = 0;
    for (size_t i = 0; i < queue->entries.count; i++) {
        Training *training = queue->entries.items[i];
        busy += training->task != NULL;
        if (!training->task && !next)
            next = training;
    }
    return busy < run_queue_at_once(queue) ? next : NULL;
}

/* A task that cannot start ends at once, and so comes back here. */
static void advance(App *app, RunQueue *queue) {
    if (queue->advancing)
        return;
    queue->advancing = true;
    for (Training *next; (next = next_in_turn(queue));)
        task_start(app, (TaskSpec){.title = next->name,
                                   .work = train,
                                   .done = ended,
                                   .context = next,
                                   .slot = &next->task});
    queue->advancing = false;
}

void run_queue_add(App *app, RunQueue *queue, const Run *run) {
    Training *training = find(queue, run->id);
    if (training) {
        training->again = training->task && task_progress(training->task)->stop != STOP_NONE;
        return;
    }
    size_t size = strlen(run->name) + 1;
    training = malloc(sizeof *training + size);
    if (!training || !ARRAY_PUSH(queue->entries, training)) {
        free(training);
        app_status(app, "%s", _("out of memory"));
        return;
    }
    *training = (Training){.queue = queue, .run = run->id, .lock = PTHREAD_MUTEX_INITIALIZER};
    memcpy(training->name, run->name, size);
    advance(app, queue);
}

void run_queue_stop(RunQueue *queue, int64_t run, StopRequest request) {
    Training *training = find(queue, run);
    if (!training)
        return;
    training->again = false;
    if (training->task)
        task_stop(training->task, request);
    else
        drop(training);
}

void run_queue_pause_all(RunQueue *queue) {
    for (size_t i = queue->entries.count; i-- > 0;)
        run_queue_stop(queue, queue->entries.items[i]->run, STOP_PAUSE);
}

int run_queue_at_once(const RunQueue *queue) {
    return queue->at_once ? queue->at_once
                          : CLAMP(pool_cores() / CORES_A_RUN, FEWEST_AT_ONCE, MOST_AT_ONCE);
}

void run_queue_set_at_once(App *app, RunQueue *queue, int at_once) {
    queue->at_once = at_once;
    advance(app, queue);
}

bool run_queue_holds(const RunQueue *queue, int64_t run) {
    return find(queue, run);
}

const Task *run_queue_task(const RunQueue *queue, int64_t run) {
    const Training *training = find(queue, run);
    return training ? training->task : NULL;
}

int run_queue_live_points(const RunQueue *queue, int64_t run, Arena *arena, CurvePoint **points) {
    Training *training = find(queue, run);
    *points = NULL;
    if (!training)
        return 0;
    pthread_mutex_lock(&training->lock);
    size_t count = training->points.count;
    if (count)
        *points = arena_copy(arena, training->points.items, count * sizeof **points);
    pthread_mutex_unlock(&training->lock);
    return *points ? (int)count : 0;
}

void run_queue_free(RunQueue *queue) {
    for (size_t i = 0; i < queue->entries.count; i++)
        training_free(queue->entries.items[i]);
    free(queue->entries.items);
}
