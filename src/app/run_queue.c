#include "app/run_queue.h"

#include "app/training.h"
#include "base/numeric.h"
#include "base/pool.h"

#include <stdlib.h>

enum { CORES_A_RUN = 4, FEWEST_AT_ONCE = 2 };

static void training_free(Training *training) {
    pthread_mutex_destroy(&training->lock);
    free(training->points.items);
    arena_free(&training->storage);
    free(training);
}

static const char *copy_text(Training *training, const char *text) {
    return text ? arena_text(&training->storage, text) : NULL;
}

static Training *add(RunQueue *queue, const char *name, int64_t run, TuningRequest search,
                     Error *error) {
    Training *training = malloc(sizeof *training);
    if (training) {
        *training = (Training){.search = search, .lock = PTHREAD_MUTEX_INITIALIZER, .run = run};
        training->name = copy_text(training, name);
        training->search.base.dataset = copy_text(training, search.base.dataset);
        training->search.base.model = copy_text(training, search.base.model);
        training->search.base.settings = copy_text(training, search.base.settings);
        training->search.searched = copy_text(training, search.searched);
        if (!training->storage.failed && ARRAY_PUSH(queue->entries, training))
            return training;
        training_free(training);
    }
    error_format_memory(error);
    return NULL;
}

Training *run_queue_add(RunQueue *queue, const Run *run, Error *error) {
    Training *training = run_queue_find(queue, run->id);
    return training ? training : add(queue, run->name, run->id, (TuningRequest){0}, error);
}

Training *run_queue_add_search(RunQueue *queue, const TuningRequest *request, Error *error) {
    return add(queue, request->base.model, 0, *request, error);
}

int run_queue_at_once(const RunQueue *queue) {
    return queue->at_once ? queue->at_once
                          : CLAMP(pool_cores() / CORES_A_RUN, FEWEST_AT_ONCE, MOST_AT_ONCE);
}

Training *run_queue_next(const RunQueue *queue) {
    Training *next = NULL;
    int busy = 0;
    for (size_t i = 0; i < queue->entries.count; i++) {
        Training *training = queue->entries.items[i];
        busy += training->worker != NULL;
        if (!training->worker && !next)
            next = training;
    }
    return busy < run_queue_at_once(queue) ? next : NULL;
}

int64_t training_run(Training *training) {
    pthread_mutex_lock(&training->lock);
    int64_t run = training->run;
    pthread_mutex_unlock(&training->lock);
    return run;
}

Training *run_queue_find(const RunQueue *queue, int64_t run) {
    for (size_t i = 0; i < queue->entries.count; i++)
        if (training_run(queue->entries.items[i]) == run)
            return queue->entries.items[i];
    return NULL;
}

void run_queue_remove(RunQueue *queue, Training *training) {
    size_t kept = 0;
    for (size_t i = 0; i < queue->entries.count; i++)
        if (queue->entries.items[i] != training)
            queue->entries.items[kept++] = queue->entries.items[i];
    queue->entries.count = kept;
    training_free(training);
}

void run_queue_free(RunQueue *queue) {
    for (size_t i = 0; i < queue->entries.count; i++)
        training_free(queue->entries.items[i]);
    free(queue->entries.items);
}

/* A point that there is no memory for shows later, with the next checkpoint. */
static void hear_point(void *context, const CurvePoint *point) {
    Training *training = context;
    pthread_mutex_lock(&training->lock);
    (void)ARRAY_PUSH(training->points, *point);
    pthread_mutex_unlock(&training->lock);
}

static void hear_trial(void *context, const Run *trial) {
    Training *training = context;
    pthread_mutex_lock(&training->lock);
    training->run = trial->id;
    training->points.count = 0;
    pthread_mutex_unlock(&training->lock);
}

bool training_work(Training *training, Workspace *workspace, Progress *progress, Error *error) {
    if (!training->search.trials)
        return training_resume(workspace, training->name, &(RunWatcher){hear_point, training},
                               progress, error);
    TuningWatcher watcher = {hear_trial, hear_point, NULL, training};
    return training_tune(workspace, &training->search, &watcher, &training->storage,
                         &training->chosen, &(JoinChanges){0}, progress, error);
}

bool run_queue_curve(const RunQueue *queue, Workspace *workspace, int64_t run, Arena *arena,
                     CurvePoint **points, int *count, Error *error) {
    Training *training = run_queue_find(queue, run);
    if (!runs_curve(workspace, run, arena, points, count, error))
        return false;
    if (!training)
        return true;
    pthread_mutex_lock(&training->lock);
    size_t live = training->run == run ? training->points.count : 0;
    CurvePoint *all = ARENA_NEW(arena, CurvePoint, *count + live);
    if (all && *count)
        memcpy(all, *points, *count * sizeof *all);
    for (size_t i = 0; all && i < live; i++)
        if (!*count || training->points.items[i].epoch > all[*count - 1].epoch)
            all[(*count)++] = training->points.items[i];
    pthread_mutex_unlock(&training->lock);
    *points = all;
    return arena_ok(arena, error);
}
