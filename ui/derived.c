#include "ui/derived.h"

#include "app/views.h"
#include "ui/state.h"

#include <stdlib.h>

static DerivedResult *hold(DerivedResult *result) {
    if (result)
        result->holders++;
    return result;
}

static void release(DerivedResult *result) {
    if (!result || --result->holders)
        return;
    if (result->type->release)
        result->type->release(result);
    insight_close(&result->insight);
    arena_free(&result->arena);
    release(result->basis);
    shared_release(result->log);
    free(result);
}

static bool work(void *context, Workspace *workspace, Progress *progress, Error *error) {
    DerivedResult *result = context;
    result->workspace = workspace;
    return (result->type->source != DERIVED_FROM_MODEL ||
            views_open(workspace, result->log, result->run.name, &result->insight, progress,
                       error)) &&
           result->type->work(result, progress, error);
}

static void done(App *app UNUSED, void *context, const Error *error) {
    DerivedResult *result = context;
    result->failed = error;
    if (error)
        result->error = *error;
}

static void start(App *app, Derived *derived, const DerivedResult *wanted) {
    const DerivedType *type = wanted->type;
    release(derived->latest);
    DerivedResult *result = derived->latest = calloc(1, type->size + type->request_size);
    if (!result) {
        app_status(app, "%s", _("out of memory"));
        return;
    }
    *result = *wanted;
    if (type->request_size)
        result->request = memcpy((char *)result + type->size, wanted->request, type->request_size);
    shared_hold(result->log);
    hold(result->basis);
    hold(result);
    task_start(app, (TaskSpec){_(type->title), work, done, result, &derived->task,
                               .view_only = true, .brief = type->brief});
}

static bool same_source(const DerivedResult *result, const DerivedResult *wanted) {
    size_t size = wanted->type->subject_size;
    return result->type == wanted->type && result->log == wanted->log &&
           result->run.id == wanted->run.id &&
           (!size || !memcmp(result->request, wanted->request, size));
}

/* A run that is training is not read again after every epoch, but when it stops. */
static bool answers(const DerivedResult *result, const DerivedResult *wanted) {
    size_t size = wanted->type->request_size;
    bool older_weights = wanted->type->source == DERIVED_FROM_MODEL &&
                         result->run.epochs != wanted->run.epochs &&
                         wanted->run.state != RUN_RUNNING;
    bool try_again = result->failed && (result->superseded || result->retries != wanted->retries);
    return same_source(result, wanted) && result->basis == wanted->basis && !older_weights &&
           !try_again && (!size || !memcmp(result->request, wanted->request, size));
}

/* Its log is NULL while something that it needs is missing. */
static DerivedResult describe(App *app, const DerivedType *type, DerivedResult *basis,
                              const void *request) {
    DerivedResult wanted = {
        .type = type, .basis = basis, .request = request, .retries = app->shared.retries};
    if (type->source == DERIVED_FROM_LOG) {
        wanted.log = shared_log(app);
    } else if (basis) {
        wanted.log = basis->log;
        wanted.run = basis->run;
    } else if (type->source == DERIVED_FROM_MODEL) {
        wanted.log = shared_log(app);
        wanted.run = app->shared.run;
    }
    return wanted;
}

/* Shows the latest result if it has ended, and nothing from another log or run. */
static bool settle(Derived *derived, const DerivedResult *wanted) {
    DerivedResult *ended = derived->task ? NULL : derived->latest, *best = derived->shown;
    if (ended && !(ended->failed && ended->superseded))
        best = ended->failed ? NULL : ended;
    best = best && same_source(best, wanted) ? best : NULL;
    if (best == derived->shown)
        return false;
    DerivedResult *former = derived->shown;
    derived->shown = hold(best);
    release(former);
    return true;
}

static void pursue(App *app, Derived *derived, const DerivedResult *wanted) {
    if (derived->latest && answers(derived->latest, wanted))
        return;
    if (derived->latest && derived->task) {
        derived->latest->superseded = true;
        task_stop(derived->task, STOP_CANCEL);
    } else if (wanted->log || wanted->type->source == DERIVED_FROM_WORKSPACE) {
        start(app, derived, wanted);
    } else {
        release(derived->latest);
        derived->latest = NULL;
    }
}

bool derived_update(App *app, Derived *derived, const DerivedType *type, void *basis,
                    const void *request) {
    DerivedResult wanted = describe(app, type, basis, request);
    bool changed = settle(derived, &wanted);
    pursue(app, derived, &wanted);
    return settle(derived, &wanted) || changed;
}

const Error *derived_failure(const Derived *derived) {
    const DerivedResult *ended = derived->task ? NULL : derived->latest;
    return ended && ended->failed ? &ended->error : NULL;
}

bool derived_draw_until_shown(const Derived *derived, Rect area) {
    if (derived->shown)
        return true;
    if (derived->task)
        task_draw(derived->task, area);
    else if (derived_failure(derived))
        task_draw_failure(derived_failure(derived), area);
    return false;
}

void derived_free(Derived *derived) {
    release(derived->shown);
    release(derived->latest);
}
