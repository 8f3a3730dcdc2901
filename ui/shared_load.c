/* Loading the current dataset in a task.
 * What stops being current is retired, and freed only after the next frame. */
#include "base/random.h"
#include "ui/state.h"

#include <stdlib.h>

typedef struct HeldLog {
    Log log; /* first, so that a Log leads back to its count */
    int holders;
    const char *name;
    int *stand_ins; /* by student: the number that shows while names are hidden */
    const char **labels;
    struct HeldLog *next_retired;
} HeldLog;

const Log *shared_hold(const Log *log) {
    if (log)
        ((HeldLog *)log)->holders++;
    return log;
}

void shared_release(const Log *log) {
    HeldLog *held = (HeldLog *)log;
    if (held && !--held->holders) {
        log_free(&held->log);
        free(held);
    }
}

void shared_free_retired(App *app) {
    Shared *shared = &app->shared;
    for (HeldLog *held; (held = shared->retired_logs); shared_release(&held->log))
        shared->retired_logs = held->next_retired;
}

static void note_failure(App *app, Loading *loading, const Error *error) {
    if (task_was_abandoned(error))
        return;
    loading->failed = true;
    loading->error = *error;
    app_announce(app, CHANGED_PROGRESS);
}

void shared_drop_log(App *app) {
    Shared *shared = &app->shared;
    task_abandon(&shared->loading_log.task);
    shared->loading_log.failed = false;
    if (shared->log) {
        shared->log->next_retired = shared->retired_logs;
        shared->retired_logs = shared->log;
        shared->log = NULL;
    }
    shared->student = -1;
    app_announce(app, CHANGED_DATASET | CHANGED_RUN | CHANGED_STUDENT);
}

static bool label_students(HeldLog *held, Error *error) {
    Log *log = &held->log;
    int students = log->students.count;
    Names names = {0};
    int *bearers = ARENA_NEW(&log->storage, int, students);
    held->labels = ARENA_NEW(&log->storage, const char *, students);
    bool ok = !log->storage.failed;
    for (int s = 0; ok && s < students; s++) {
        int name = names_add(&names, log->student_name[s]);
        if ((ok = name >= 0))
            bearers[name]++;
    }
    for (int s = 0; ok && s < students; s++) {
        const char *name = log->student_name[s];
        held->labels[s] = bearers[names_find(&names, name)] == 1
                              ? name
                              : arena_printf(&log->storage, "%s %s", name, log->students.text[s]);
    }
    names_free(&names);
    return ok ? arena_ok(&log->storage, error) : error_memory(error);
}

const char *const *shared_student_labels(const Log *log) {
    return ((const HeldLog *)log)->labels;
}

static bool load_log(void *context, Workspace *workspace, Progress *progress, Error *error) {
    HeldLog *held = context;
    if (!log_load(workspace, held->name, &held->log, progress, error))
        return false;
    int students = held->log.students.count;
    held->stand_ins = ARENA_NEW(&held->log.storage, int, students);
    if (!arena_ok(&held->log.storage, error))
        return false;
    for (int s = 0; s < students; s++)
        held->stand_ins[s] = s;
    Random random = random_seeded((uint64_t)(clock_seconds() * 1e9), 0);
    random_shuffle(&random, held->stand_ins, students);
    return label_students(held, error);
}

static void log_loaded(App *app, void *context, const Error *error) {
    Shared *shared = &app->shared;
    HeldLog *held = context;
    if (!task_was_abandoned(error))
        shared_drop_log(app);
    if (error) {
        note_failure(app, &shared->loading_log, error);
        shared_release(&held->log);
        return;
    }
    shared->log = held;
    shared->student = names_find(&held->log.students, buffer_text(&shared->student_id));
}

static void start_loading_log(App *app) {
    Loading *loading = &app->shared.loading_log;
    HeldLog *held = malloc(sizeof *held);
    if (!held) {
        loading->failed = !error_memory(&loading->error);
        return;
    }
    *held = (HeldLog){.holders = 1, .name = app->shared.dataset.name};
    task_start(app, (TaskSpec){_("Loading the answers"), load_log, log_loaded, held, &loading->task,
                               .view_only = true});
}

/* The older log stays on show until the new one has come. */
void shared_reload_log(App *app) {
    if (app->shared.log)
        start_loading_log(app);
    else
        shared_drop_log(app);
}

const Log *shared_log(App *app) {
    Shared *shared = &app->shared;
    if (!shared->log && shared->dataset.id && !shared->loading_log.task &&
        !shared->loading_log.failed)
        start_loading_log(app);
    return shared->log ? &shared->log->log : NULL;
}

/* Stand-ins are numbered out of order, since a place in the class list gives a student away. */
void shared_add_student_name(const App *app, const Log *log, int student, Buffer *out) {
    if (!app->shared.names_hidden) {
        buffer_add_text(out, shared_student_labels(log)[student]);
        return;
    }
    const HeldLog *held = (const HeldLog *)log;
    buffer_printf(out, _("Student %d"), held->stand_ins[student] + 1);
}

static void draw_loading(const Loading *loading, Rect area) {
    if (loading->task)
        task_draw(loading->task, area);
    else if (loading->failed)
        task_draw_failure(&loading->error, area);
}

bool shared_draw_until_log(App *app, Rect area) {
    if (shared_log(app))
        return true;
    if (!shared_dataset(app))
        draw_empty(area, _("No data yet"),
                   app_read_only(app)
                       ? _("This workspace is empty, and open read-only.")
                       : _("Press 1 and import a grade sheet or a log of answers. Or press Ctrl-T "
                           "to look around a simulated school first."));
    draw_loading(&app->shared.loading_log, area);
    return false;
}
