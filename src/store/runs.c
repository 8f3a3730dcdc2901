#include "store/runs.h"

#include "base/i18n.h"
#include "store/query.h"

#include <string.h>

static const char *const STATE_NAMES[] = {N_("queued"),    N_("running"), N_("paused"),
                                          N_("cancelled"), N_("failed"),  N_("done")};

const char *run_state_name(RunState state) {
    return STATE_NAMES[state];
}

const char *protocol_name(Protocol protocol) {
    return protocol == PROTOCOL_PAPER ? "paper" : "strict";
}

bool protocol_parse(const char *name, Protocol *protocol, Error *error) {
    for (*protocol = PROTOCOL_STRICT; *protocol < PROTOCOL_COUNT; ++*protocol)
        if (!name || !strcmp(name, protocol_name(*protocol)))
            return true;
    return error_usage(error, _("there is no protocol '%s'; choose strict or paper"), name);
}

bool run_has_test_fold(const Run *run) {
    return run->fold != FOLD_WHOLE_CLASS && !run_is_leaky(run);
}

bool run_is_leaky(const Run *run) {
    return run->protocol == PROTOCOL_PAPER;
}

const char *run_protocol_label(const Run *run) {
    return run_is_leaky(run) ? "paper (leaky)" : "strict";
}

Metrics run_score(const Run *run) {
    return run_has_test_fold(run) ? run->test : run->valid;
}

#define METRIC_NAMES(fold)                                                                         \
    fold "_auc," fold "_accuracy," fold "_log_loss," fold "_rmse," fold "_calibration_error"
#define METRIC_VALUES(metrics)                                                                     \
    (metrics).auc, (metrics).accuracy, (metrics).log_loss, (metrics).rmse,                         \
        (metrics).calibration_error

// clang-format off
#define DEFINITION "name, dataset, model, protocol, settings, experiment, fold, seed, threads," \
    " exact_epochs, created"
#define OUTCOME "dataset_id, dataset_revision, state, note, epochs, best_epoch, seconds," \
    " seconds_to_best," METRIC_NAMES("valid") "," METRIC_NAMES("test") "," METRIC_NAMES("baseline")
#define SELECT_RUNS "SELECT count(*) OVER (), id," DEFINITION "," OUTCOME "," \
    " dataset_id AND NOT EXISTS (SELECT 1 FROM datasets d WHERE d.id = dataset_id" \
    "   AND dataset_revision BETWEEN d.rewritten AND d.revision AND d.name NOT NULL)," \
    " EXISTS (SELECT 1 FROM run_weights WHERE run = id AND checkpoint = 0), origin, frozen," \
    " dataset_revision < (SELECT revision FROM datasets d WHERE d.id = dataset_id) FROM runs "
#define POINT "epoch, train_loss, train_seconds, seconds," METRIC_NAMES("valid")
// clang-format on

static Metrics read_metrics(const Query *query, int column) {
    return (Metrics){query_real(query, column), query_real(query, column + 1),
                     query_real(query, column + 2), query_real(query, column + 3),
                     query_real(query, column + 4)};
}

static RunState read_state(Query *query, int column, int64_t run) {
    RunState state = RUN_QUEUED;
    while (state < RUN_DONE && strcmp(query_text(query, column), STATE_NAMES[state]) != 0)
        state++;
    if (state == RUN_RUNNING && !workspace_claimed_elsewhere(query->workspace, CLAIM_RUN, run))
        return RUN_PAUSED;
    return state;
}

static Run read_run(Query *query, Arena *arena) {
    return (Run){
        .id = query_int(query, 1),
        .name = arena_text(arena, query_text(query, 2)),
        .dataset = arena_text(arena, query_text(query, 3)),
        .model = arena_text(arena, query_text(query, 4)),
        .protocol = strcmp(query_text(query, 5), protocol_name(PROTOCOL_STRICT)) ? PROTOCOL_PAPER
                                                                                 : PROTOCOL_STRICT,
        .settings = arena_text(arena, query_text(query, 6)),
        .experiment = arena_text(arena, query_text(query, 7)),
        .fold = (int)query_int(query, 8),
        .seed = (int)query_int(query, 9),
        .threads = (int)query_int(query, 10),
        .exact_epochs = (int)query_int(query, 11),
        .created = arena_text(arena, query_text(query, 12)),
        .dataset_id = query_int(query, 13),
        .dataset_revision = query_int(query, 14),
        .state = read_state(query, 15, query_int(query, 1)),
        .note = arena_text(arena, query_text(query, 16)),
        .epochs = (int)query_int(query, 17),
        .best_epoch = (int)query_int(query, 18),
        .seconds = query_real(query, 19),
        .seconds_to_best = query_real(query, 20),
        .valid = read_metrics(query, 21),
        .test = read_metrics(query, 26),
        .baseline = read_metrics(query, 31),
        .stale = query_int(query, 36),
        .has_weights = query_int(query, 37),
        .origin = arena_text(arena, query_text(query, 38)),
        .frozen = arena_text(arena, query_text(query, 39)),
        .behind = !query_int(query, 36) && query_int(query, 40),
    };
}

bool runs_list(Workspace *workspace, Arena *arena, Run **runs, int *count, Error *error) {
    *runs = NULL;
    *count = 0;
    Query query = query_start(workspace, SELECT_RUNS "ORDER BY id", "");
    while (query_row(&query) && (*runs || (*runs = ARENA_NEW(arena, Run, query_int(&query, 0)))))
        (*runs)[(*count)++] = read_run(&query, arena);
    return query_finish(&query, error) && arena_ok(arena, error);
}

bool runs_find(Workspace *workspace, const char *name, Arena *arena, Run *run, Error *error) {
    Query query = query_start(workspace, SELECT_RUNS "WHERE name = ?", "t", name);
    bool found = query_row(&query);
    if (found)
        *run = read_run(&query, arena);
    return query_finish(&query, error) && arena_ok(arena, error) &&
           (found || error_set(error, _("there is no run '%s'; 'ktlab runs' lists them"), name));
}

bool runs_exists(Workspace *workspace, const char *name, bool *exists, Error *error) {
    int64_t id = 0;
    bool ok = query_integer(workspace, &id, error, "SELECT id FROM runs WHERE name = ?", "t", name);
    *exists = id;
    return ok;
}

bool runs_curve(Workspace *workspace, int64_t run, Arena *arena, CurvePoint **points, int *count,
                Error *error) {
    *points = NULL;
    *count = 0;
    Query query = query_start(
        workspace, "SELECT count(*) OVER ()," POINT " FROM run_points WHERE run = ? ORDER BY rowid",
        "l", run);
    while (query_row(&query) &&
           (*points || (*points = ARENA_NEW(arena, CurvePoint, query_int(&query, 0)))))
        (*points)[(*count)++] = (CurvePoint){.epoch = query_real(&query, 1),
                                             .train_loss = query_real(&query, 2),
                                             .train_seconds = query_real(&query, 3),
                                             .seconds = query_real(&query, 4),
                                             .valid = read_metrics(&query, 5)};
    return query_finish(&query, error) && arena_ok(arena, error);
}

static bool insert(Workspace *workspace, Run *run, Error *error) {
    return query_integer(workspace, &run->id, error,
                         "INSERT INTO runs (" DEFINITION
                         ", origin, frozen) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)"
                         " RETURNING id",
                         "ttttttiiiittt", run->name, run->dataset, run->model,
                         protocol_name(run->protocol), run->settings, run->experiment, run->fold,
                         run->seed, run->threads, run->exact_epochs, run->created,
                         run->origin ? run->origin : "", run->frozen ? run->frozen : "") &&
           runs_update(workspace, run, error);
}

bool runs_insert(Workspace *workspace, Run *run, Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, insert(workspace, run, error), error);
}

bool runs_update(Workspace *workspace, const Run *run, Error *error) {
    if (!workspace_begin(workspace, error))
        return false;
    bool ok = query_run(
        workspace, error,
        "UPDATE runs SET (" OUTCOME ") = (?,?,?,?,?,?,?,?, ?,?,?,?,?, ?,?,?,?,?, ?,?,?,?,?)"
        " WHERE id = ?",
        "llttiidddddddddddddddddl", run->dataset_id, run->dataset_revision, STATE_NAMES[run->state],
        run->note, run->epochs, run->best_epoch, run->seconds, run->seconds_to_best,
        METRIC_VALUES(run->valid), METRIC_VALUES(run->test), METRIC_VALUES(run->baseline), run->id);
    return workspace_end(workspace, ok, error);
}

bool runs_add_points(Workspace *workspace, int64_t run, const CurvePoint *points, int count,
                     Error *error) {
    if (!workspace_begin(workspace, error))
        return false;
    Query query = query_start(
        workspace, "INSERT INTO run_points (run," POINT ") VALUES (?,?,?,?,?, ?,?,?,?,?)", "");
    for (int i = 0; i < count; i++)
        query_repeat(&query, "lddddddddd", run, points[i].epoch, points[i].train_loss,
                     points[i].train_seconds, points[i].seconds, METRIC_VALUES(points[i].valid));
    return workspace_end(workspace, query_finish(&query, error), error);
}

static bool remove_idle(Workspace *workspace, const char *name, Error *error) {
    Arena arena = {0};
    Run run;
    bool ok = runs_find(workspace, name, &arena, &run, error);
    if (ok && workspace_claimed_elsewhere(workspace, CLAIM_RUN, run.id))
        ok = error_set(error, _("the run '%s' is training; pause or cancel it first"), name);
    arena_free(&arena);
    return ok && query_run(workspace, error, "DELETE FROM runs WHERE name = ?", "t", name);
}

bool runs_delete(Workspace *workspace, const char *name, Error *error) {
    return workspace_begin(workspace, error) &&
           workspace_end(workspace, remove_idle(workspace, name, error), error);
}
