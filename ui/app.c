/* Starting and ending the workbench, and what panes ask of it. */
#include "bank/review/decide.h"
#include "base/paths.h"
#include "ui/state.h"
#include "ui/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

const Pane *const PANES[PANE_COUNT] = {&DATA_PANE,     &TRAIN_PANE, &CLASS_PANE, &STUDENT_PANE,
                                       &CONCEPTS_PANE, &TAG_PANE,   &REVIEW_PANE};

Workspace *app_workspace(App *app) {
    return app->workspace;
}

bool app_read_only(const App *app) {
    return app->workspace->read_only;
}

const char *app_annotator(const App *app) {
    return app->annotator;
}

void app_status(App *app, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(app->status, sizeof app->status, format, arguments);
    va_end(arguments);
}

void app_error(App *app, const Error *error) {
    if (error && error->kind != ERROR_STOPPED)
        dialog_message(app, _("That did not work"), error->message);
}

void app_hints(App *app, const char *hints) {
    snprintf(app->hints, sizeof app->hints, "%s", hints);
}

void app_announce(App *app, unsigned changes) {
    for (int pane = 0; pane < PANE_COUNT; pane++)
        app->unheard[pane] |= changes;
}

void app_tell_pane(App *app) {
    /* What a pane does about one change may be another change. */
    enum { MOST_ROUNDS = 4 };
    for (int round = 0; round < MOST_ROUNDS && app->unheard[app->pane]; round++) {
        unsigned changes = app->unheard[app->pane];
        app->unheard[app->pane] = 0;
        if (PANES[app->pane]->changed)
            PANES[app->pane]->changed(app, app->selves[app->pane], changes);
    }
}

void app_open(App *app, PaneId pane, const Target *target) {
    if (app->fate != RUNNING)
        return;
    if (target && target->dataset)
        shared_choose_dataset(app, target->dataset);
    if (target && target->run)
        shared_choose_run(app, target->run);
    if (pane != app->pane)
        app->came_from[pane] = target ? app->pane : pane;
    app->pane = pane;
    app_tell_pane(app);
    if (target && PANES[pane]->open)
        PANES[pane]->open(app, app->selves[pane], target);
}

bool pane_focus_key(int *focus, const Rect *parts, int count, const Key *key) {
    for (int part = 0; key_is_mouse(key) && part < count; part++)
        if (rect_contains(parts[part], key->x, key->y))
            *focus = part;
    if (key->code != K_TAB && key->code != K_BACK_TAB)
        return false;
    for (int tried = 0; tried < count; tried++) {
        *focus = (*focus + (key->code == K_TAB ? 1 : count - 1)) % count;
        if (parts[*focus].width > 0 && parts[*focus].height > 0)
            break;
    }
    return true;
}

static bool begin(App *app, Error *error) {
    for (int pane = 0; pane < PANE_COUNT; pane++) {
        app->came_from[pane] = pane;
        app->selves[pane] = calloc(1, PANES[pane]->size + 1);
        if (!app->selves[pane])
            return error_memory(error);
    }
    app_announce(app, ~0u);
    app->shared.student = -1;
    return watch_open(&app->watch, app->workspace->path, error);
}

static void end(App *app) {
    for (Dialog *dialog = app->dialogs; dialog; dialog = dialog->below)
        dialog->closed = true;
    dialogs_free_closed(app);
    for (int pane = 0; pane < PANE_COUNT; pane++) {
        if (app->selves[pane] && PANES[pane]->free)
            PANES[pane]->free(app->selves[pane]);
        free(app->selves[pane]);
    }
    shared_free(app);
    watch_close(&app->watch);
}

/* The demo lives in a file of its own, so that it never mixes with real pupils. */
static Workspace *open_demo(bool read_only, Error *error) {
    char path[PATH_MAX];
    /* Its names and questions are in one language, so each language has its own. */
    if (!paths_user_file(_("demo.db"), path, error) ||
        !(read_only || paths_make_folders(path, error)))
        return NULL;
    return workspace_open(path, read_only, error);
}

/* Someone whose dataset has tests has most likely come to see how the latest went. */
static PaneId first_pane(App *app) {
    const Dataset *dataset = &app->shared.dataset;
    DatasetEnd reach;
    Error ignored;
    bool has_tests = dataset->id &&
                     datasets_end(app->workspace, dataset, dataset->revision, &reach, &ignored) &&
                     reach.bounds.assessments > 0;
    return has_tests ? PANE_CLASS : PANE_DATA;
}

/* One workspace's turn. `problem` is what ended the attempt before, or NULL. */
static bool run_on(App *app, KeyDecoder *decoder, const Error *problem, Error *error) {
    bool ok = begin(app, error);
    if (ok) {
        shared_refresh(app);
        app->pane = first_pane(app);
        app_error(app, problem);
        if (app->demo)
            demo_build(app);
        loop_run(app, decoder);
    }
    end(app);
    return ok;
}

static bool run_until_quit(Workspace *own, const AppOptions *options, const int wake[2],
                           Error *error) {
    KeyDecoder decoder = {0};
    bool ok = true, again = true;
    for (bool demo = options->demo; ok && again; demo = !demo) {
        Error problem;
        Workspace *workspace = demo ? open_demo(options->read_only, own ? &problem : error) : own;
        bool refused = !workspace;
        demo = demo && !refused;
        App app = {.workspace = refused ? own : workspace,
                   .annotator = annotator_or_login(options->annotator),
                   .demo = demo,
                   .has_own_workspace = own,
                   .wake = {wake[0], wake[1]},
                   .watch.fd = -1};
        ok = app.workspace && run_on(&app, &decoder, refused ? &problem : NULL, error);
        again = app.fate == SWITCHING;
        if (demo)
            workspace_close(workspace);
    }
    buffer_free(&decoder.paste);
    return ok;
}

bool app_run(Workspace *workspace, const AppOptions *options, Error *error) {
    int wake[2];
    if (pipe2(wake, O_NONBLOCK | O_CLOEXEC))
        return error_set(error, _("cannot start the workbench: %s"), strerror(errno));
    bool ok = terminal_start(options->ascii, wake[1], error);
    if (ok) {
        ok = run_until_quit(workspace, options, wake, error);
        terminal_stop();
    }
    close(wake[0]);
    close(wake[1]);
    return ok;
}
