#include "ui/derived.h"

#include "ui/state.h"

#include <stdlib.h>

static DerivedResult *hold(DerivedResult *findings) {
    if (findings)
        findings->holders++;
    return findings;
}

static void release(DerivedResult *findings) {
    if (!findings || --findings->holders)
        return;
    insight_close(&findings->insight);
    arena_free(&findings->arena);
    release(findings->basis);
    shared_release(findings->log);
    free(findings);
}

static bool work(void *context, Workspace *workspace, Progress *progress, Error *error) {
    DerivedResult *findings = context;
    return (findings->type->source != DERIVED_FROM_MODEL ||
            insight_open(workspace, findings->run.name, findings->log, &findings->insight,
                         error)) &&
           findings->type->work(findings, progress, error);
}

static void done(App *app UNUSED, void *context, const Error *error) {
    DerivedResult *findings = context;
    findings->failed = error;
    if (error)
        findings->error = *error;
}

static void start(App *app, Derived *derived, const DerivedResult *wanted) {
    const DerivedType *type = wanted->type;
    release(derived->latest);
    DerivedResult *findings = derived->latest = calloc(1, type->size + type->request_size);
    if (!findings) {
        app_status(app, "%s", _("out of memory"));
        return;
    }
    *findings = *wanted;
    if (type->request_size)
        findings->request =
            memcpy((char *)findings + type->size, wanted->request, type->request_size);
    shared_hold(findings->log);
    hold(findings->basis);
    hold(findings);
    task_start(app, (TaskSpec){_(type->title), work, done, findings, &derived->task,
                               .view_only = true, .brief = type->brief});
}

static bool same_source(const DerivedResult *findings, const DerivedResult *wanted) {
    return findings->log == wanted->log && findings->run.id == wanted->run.id;
}

/* A run that is training is not read again after every epoch, but when it stops. */
static bool answers(const DerivedResult *findings, const DerivedResult *wanted) {
    size_t size = wanted->type->request_size;
    bool older_weights = wanted->type->source == DERIVED_FROM_MODEL &&
                         findings->run.epochs != wanted->run.epochs &&
                         wanted->run.state != RUN_RUNNING;
    bool try_again =
        findings->failed && (findings->superseded || findings->retries != wanted->retries);
    return same_source(findings, wanted) && findings->basis == wanted->basis && !older_weights &&
           !try_again && (!size || !memcmp(findings->request, wanted->request, size));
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
    } else if (type->source == DERIVED_FROM_MODEL && shared_run(app) && !app->shared.analysing) {
        wanted.log = shared_log(app);
        wanted.run = *shared_run(app);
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
    } else if (wanted->log) {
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

bool derived_draw_until_shown(const Derived *derived, Rect area) {
    if (derived->shown)
        return true;
    if (derived->task)
        task_draw(derived->task, area);
    else if (derived->latest)
        task_draw_failure(&derived->latest->error, area);
    return false;
}

void derived_free(Derived *derived) {
    release(derived->shown);
    release(derived->latest);
}
