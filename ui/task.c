#include "base/text.h"
#include "ui/state.h"
#include "ui/widgets/chart.h"

#include <stdlib.h>

enum { MOST_TASKS = 64, BAR_WIDTH = 40, BRIEF_MILLISECONDS = 8 };

static const Error ABANDONED = {.kind = ERROR_STOPPED};

static bool work(void *context, Progress *progress, Error *error) {
    const Task *task = context;
    if (task->spec.brief)
        return task->spec.work(task->spec.context, NULL, progress, error);
    Workspace *workspace = workspace_open(task->like->path, task->like->read_only, error);
    bool ok = workspace && task->spec.work(task->spec.context, workspace, progress, error);
    workspace_close(workspace);
    return ok;
}

static Task *launch(App *app, const TaskSpec *spec, Error *error) {
    if (app->fate != RUNNING) {
        error_format(error, ERROR_STOPPED, "%s", _("paused"));
        return NULL;
    }
    Task *task = malloc(sizeof *task);
    if (!task) {
        error_memory(error);
        return NULL;
    }
    *task = (Task){.next = app->tasks, .spec = *spec, .like = app->workspace};
    snprintf(task->title, sizeof task->title, "%s", spec->title);
    if (job_start(&task->job, work, task, app->wake[1], spec->brief, error))
        return task;
    free(task);
    return NULL;
}

static void finish(App *app, Task *task) {
    const Error *error = job_wait(&task->job) ? NULL : &task->job.error;
    if (!task->abandoned && task->spec.slot)
        *task->spec.slot = NULL;
    task->spec.done(app, task->spec.context, task->abandoned ? &ABANDONED : error);
    shared_release(task->spec.log);
    free(task);
    app_announce(app, CHANGED_PROGRESS);
}

void task_start(App *app, TaskSpec spec) {
    if (spec.slot)
        task_abandon(spec.slot);
    Error error;
    Task *task = launch(app, &spec, &error);
    if (!task) {
        spec.done(app, spec.context, &error);
        return;
    }
    shared_hold(spec.log);
    if (spec.brief && job_ends_within(&task->job, BRIEF_MILLISECONDS)) {
        finish(app, task);
        return;
    }
    app->tasks = task;
    if (spec.slot)
        *spec.slot = task;
    app_announce(app, CHANGED_PROGRESS);
}

void task_stop(Task *task, StopRequest request) {
    if (task && task->job.progress.stop != STOP_CANCEL)
        task->job.progress.stop = request;
}

void task_abandon(Task **slot) {
    if (!*slot)
        return;
    task_stop(*slot, STOP_CANCEL);
    (*slot)->abandoned = true;
    *slot = NULL;
}

bool task_was_abandoned(const Error *error) {
    return error == &ABANDONED;
}

const Progress *task_progress(const Task *task) {
    return &task->job.progress;
}

bool tasks_finish(App *app) {
    bool any = false;
    for (Task **link = &app->tasks; *link;) {
        Task *task = *link;
        if (!task->job.finished) {
            link = &task->next;
            continue;
        }
        *link = task->next;
        finish(app, task);
        link = &app->tasks;
        any = true;
    }
    return any;
}

const Task *tasks_foremost(const App *app) {
    const Task *found = NULL;
    for (const Task *task = app->tasks; task; task = task->next)
        if (!task->abandoned && (!found || (found->spec.view_only && !task->spec.view_only)))
            found = task;
    return found;
}

void task_add_figures(const Task *task, Buffer *out) {
    const Progress *progress = task_progress(task);
    double seconds_left = progress_seconds_left(progress);
    if (progress->total > 0)
        buffer_printf(out, " %.0f%%", floor(100 * progress_fraction(progress)));
    if (seconds_left >= 1) {
        buffer_add_text(out, " ");
        text_add_duration(out, seconds_left);
    }
}

void task_draw(const Task *task, Rect area) {
    const Progress *progress = task_progress(task);
    Rect block = rect_centred(area, area.width - 2, 4);
    draw_centred(rect_cut_top(&block, 1), STYLE_BOLD, task->title);
    chart_bar(rect_centred(rect_cut_top(&block, 1), BAR_WIDTH, 1), STYLE_ACCENT,
              progress_fraction(progress));
    Buffer line = {0};
    const char *stage = progress->stage;
    buffer_add_text(&line, stage ? stage : "");
    task_add_figures(task, &line);
    draw_centred(rect_cut_top(&block, 1), STYLE_PLAIN, buffer_text(&line));
    draw_centred(block, STYLE_DIM, _("x cancels"));
    buffer_free(&line);
}

void task_draw_failure(const Error *error, Rect area) {
    if (error->kind == ERROR_STOPPED)
        draw_empty(area, _("Cancelled"), _("Press Ctrl-L to start again."));
    else
        draw_empty(area, _("That did not work"), error->message);
}

/* A task may end while the list is open, so an item is matched by its title. */
static void cancel_picked(App *app, void *context UNUSED, int index UNUSED, const char *item) {
    for (Task *task = app->tasks; task; task = task->next) {
        if (!task->abandoned && !strcmp(item, task->title)) {
            task_stop(task, STOP_CANCEL);
            return;
        }
    }
    app_status(app, _("That work has already ended."));
}

void tasks_choose_to_cancel(App *app, void *unused UNUSED) {
    const char *titles[MOST_TASKS];
    int count = 0;
    for (const Task *task = app->tasks; task && count < MOST_TASKS; task = task->next)
        if (!task->abandoned)
            titles[count++] = task->title;
    dialog_pick(app, _("Cancel which work?"), titles, count, 0, cancel_picked, NULL);
}
