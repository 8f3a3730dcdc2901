#include "ui/panes/train/queue.h"

#include "base/i18n.h"

#include <stdlib.h>

typedef struct {
    TrainQueue *queue;
    Training *training;
    Task *task;
} TrainingTask;

static Task *task_of(const Training *training) {
    return training && training->worker ? ((TrainingTask *)training->worker)->task : NULL;
}

static bool train(void *context, Workspace *workspace, Progress *progress, Error *error) {
    return training_work(((TrainingTask *)context)->training, workspace, progress, error);
}

/* A failure goes to the footer, as a dialog for each run of a grid would bury the screen. */
static void ended(App *app, void *context, const Error *error) {
    TrainQueue *queue = ((TrainingTask *)context)->queue;
    Training *training = ((TrainingTask *)context)->training;
    free(context);
    training->worker = NULL;
    if (error && error->kind != ERROR_STOPPED) {
        app_status(app, "%s: %s", training->name, error->message);
    } else if (error && training->search.trials) {
        app_status(app, "%s", _("The search has stopped; start it again to go on."));
    } else if (training->search.trials) {
        app_status(app, _("The search chose %s."), training->chosen.name);
        queue->chosen = training->chosen.id;
    } else if (!error) {
        app_status(app, _("Run %s has finished."), training->name);
    }
    if (error && training->again)
        training->again = false;
    else
        run_queue_remove(&queue->runs, training);
    queue->runs_ended = true;
    queue_advance(app, queue);
}

/* A task that cannot start ends at once, and so comes back here. */
void queue_advance(App *app, TrainQueue *queue) {
    if (queue->advancing)
        return;
    queue->advancing = true;
    for (Training *next; (next = run_queue_next(&queue->runs));) {
        TrainingTask *worker = next->worker = malloc(sizeof *worker);
        if (!worker) {
            app_status(app, "%s", _("out of memory"));
            break;
        }
        *worker = (TrainingTask){queue, next, NULL};
        task_start(app, (TaskSpec){next->name, train, ended, worker, .slot = &worker->task});
    }
    queue->advancing = false;
}

void queue_add(App *app, TrainQueue *queue, const Run *run) {
    Error error;
    Training *training = run_queue_add(&queue->runs, run, &error);
    if (!training) {
        app_status(app, "%s", error.message);
        return;
    }
    training->again = task_of(training) && task_progress(task_of(training))->stop != STOP_NONE;
    queue_advance(app, queue);
}

static void stop(TrainQueue *queue, Training *training, StopRequest request) {
    training->again = false;
    if (training->worker)
        task_stop(task_of(training), request);
    else
        run_queue_remove(&queue->runs, training);
}

void queue_stop(TrainQueue *queue, int64_t run, StopRequest request) {
    Training *training = run_queue_find(&queue->runs, run);
    if (training)
        stop(queue, training, request);
}

void queue_pause_all(TrainQueue *queue) {
    for (size_t i = queue->runs.entries.count; i-- > 0;)
        stop(queue, queue->runs.entries.items[i], STOP_PAUSE);
}

const Task *queue_task(const TrainQueue *queue, int64_t run) {
    return task_of(run_queue_find(&queue->runs, run));
}
