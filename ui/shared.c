/* Which dataset, run and student are current. */
#include "trace/train.h"
#include "ui/state.h"

static const Dataset *dataset_named(const Shared *shared, const char *name) {
    for (int i = 0; name && i < shared->dataset_count; i++)
        if (!strcmp(shared->datasets[i].name, name))
            return &shared->datasets[i];
    return NULL;
}

static const Run *run_named(const Shared *shared, const char *name) {
    for (int i = 0; name && i < shared->run_count; i++)
        if (!strcmp(shared->runs[i].name, name))
            return &shared->runs[i];
    return NULL;
}

static bool follow_dataset(App *app, const char *name, Error *error) {
    Shared *shared = &app->shared;
    const Dataset *listed = dataset_named(shared, name);
    if (!listed && shared->dataset_count)
        listed = &shared->datasets[shared->dataset_count - 1];
    Dataset next = listed ? *listed : (Dataset){0};
    bool same = next.id == shared->dataset.id;
    if (same && next.revision == shared->dataset.revision)
        return true;
    if (listed && !(next.name = arena_text(&shared->kept, next.name)))
        return error_memory(error);
    next.created = "";
    shared->dataset = next;
    if (same) {
        shared_reload_log(app);
    } else {
        shared->chosen_run = NULL;
        buffer_free(&shared->student_id);
        shared_drop_log(app);
    }
    return true;
}

static bool follow_run(App *app, Error *error) {
    Shared *shared = &app->shared;
    const Run *listed = run_named(shared, shared->chosen_run);
    Run next = {0};
    listed = listed ? listed : &next;
    const Run *now = &shared->run;
    bool same_weights = listed->id == now->id && listed->has_weights == now->has_weights &&
                        listed->best_epoch == now->best_epoch && listed->epochs == now->epochs;
    if (same_weights && listed->state == now->state && listed->stale == now->stale)
        return true;
    if (listed->id && !runs_find(app->workspace, listed->name, &shared->kept, &next, error))
        return false;
    shared->run = next;
    app_announce(app, CHANGED_RUN);
    return true;
}

static bool read_lists(App *app, Error *error) {
    Shared *shared = &app->shared;
    arena_free(&shared->lists);
    bool ok = datasets_list(app->workspace, &shared->lists, &shared->datasets,
                            &shared->dataset_count, error) &&
              runs_list(app->workspace, &shared->lists, &shared->runs, &shared->run_count, error);
    if (!ok)
        shared->dataset_count = shared->run_count = 0;
    return ok;
}

static void follow(App *app, const char *dataset) {
    Error error;
    if (!read_lists(app, &error) || !follow_dataset(app, dataset, &error) ||
        !follow_run(app, &error))
        app_status(app, "%s", error.message);
}

void shared_refresh(App *app) {
    follow(app, app->shared.dataset.name);
}

bool shared_run_was_abandoned(App *app) {
    const Shared *shared = &app->shared;
    for (int i = 0; i < shared->run_count; i++)
        if (shared->runs[i].state == RUN_RUNNING &&
            !workspace_claimed_elsewhere(app->workspace, CLAIM_RUN, shared->runs[i].id))
            return true;
    return false;
}

const char *shared_dataset(App *app) {
    return app->shared.dataset.name;
}

void shared_choose_dataset(App *app, const char *name) {
    follow(app, name);
}

const Run *shared_run(App *app) {
    return app->shared.run.id ? &app->shared.run : NULL;
}

void shared_choose_run(App *app, const char *name) {
    app->shared.chosen_run = name ? arena_text(&app->shared.kept, name) : NULL;
    shared_refresh(app);
}

int shared_student(App *app) {
    return app->shared.student;
}

void shared_choose_student(App *app, int student) {
    Shared *shared = &app->shared;
    const Log *log = shared_log(app);
    if (!log || student == shared->student || student >= log->students.count)
        return;
    shared->student = student;
    buffer_truncate(&shared->student_id, 0);
    buffer_add_text(&shared->student_id, student >= 0 ? log->students.text[student] : "");
    app_announce(app, CHANGED_STUDENT);
}

bool shared_names_hidden(const App *app) {
    return app->shared.names_hidden;
}

/* A name may hold a tab, so it is found by its place in the list that was shown. */
static void dataset_picked(App *app, void *context UNUSED, int index, const char *item) {
    const Shared *shared = &app->shared;
    Arena arena = {0};
    const char *name = index < shared->dataset_count ? shared->datasets[index].name : NULL;
    if (name && !strncmp(item, name, strlen(name)) && (name = arena_text(&arena, name)))
        shared_choose_dataset(app, name);
    arena_free(&arena);
}

void shared_pick_dataset(App *app, void *unused UNUSED) {
    const Shared *shared = &app->shared;
    Arena arena = {0};
    const char **items = ARENA_NEW(&arena, const char *, shared->dataset_count);
    int selected = 0;
    for (int i = 0; items && i < shared->dataset_count; i++) {
        const Dataset *dataset = &shared->datasets[i];
        items[i] = arena_printf(&arena, _("%s\t%d students, %lld answers"), dataset->name,
                                dataset->students, (long long)dataset->responses);
        selected = dataset->id == shared->dataset.id ? i : selected;
    }
    if (!arena.failed)
        dialog_pick(app, _("Dataset"), items, shared->dataset_count, selected, dataset_picked,
                    NULL);
    arena_free(&arena);
}

static void run_picked(App *app, void *context UNUSED, int index UNUSED, const char *item) {
    const Shared *shared = &app->shared;
    const char *name = NULL;
    for (int i = 0; i < shared->run_count; i++) {
        size_t length = strlen(shared->runs[i].name);
        if (!strncmp(item, shared->runs[i].name, length) && item[length] == '\t')
            name = shared->runs[i].name;
    }
    shared_choose_run(app, name);
}

void shared_pick_run(App *app, void *unused UNUSED) {
    const Shared *shared = &app->shared;
    Arena arena = {0};
    const char **items = ARENA_NEW(&arena, const char *, shared->run_count + 1);
    int count = 0, selected = 0;
    if (items)
        items[count++] = _("Measured mastery, with no run");
    for (int i = shared->run_count - 1; items && i >= 0; i--) {
        const Run *run = &shared->runs[i];
        if (!run_is_trustworthy(run) || strcmp(run->dataset, shared->dataset.name) != 0)
            continue;
        selected = run->id == shared->run.id && shared->chosen_run ? count : selected;
        items[count++] = arena_printf(&arena, "%s\t%s, %s", run->name, run->model,
                                      _(run_state_name(run->state)));
    }
    if (!arena.failed)
        dialog_pick(app, _("Show a research run's forecasts"), items, count, selected, run_picked,
                    NULL);
    arena_free(&arena);
}

void shared_free(App *app) {
    shared_drop_log(app);
    shared_free_retired(app);
    arena_free(&app->shared.lists);
    arena_free(&app->shared.kept);
    buffer_free(&app->shared.student_id);
}
