#include "research/run_facts.h"

#include "base/i18n.h"
#include "research/labels.h"
#include "trace/tracer.h"

#include <string.h>

bool run_is_external(const Run *run) {
    return run->state == RUN_DONE && !run->has_weights;
}

double run_valid_rank(const Run *run) {
    return isnan(run->valid.auc) ? 0.5 : run->valid.auc;
}

bool run_can_resume(const Run *run) {
    return run->state == RUN_QUEUED || run->state == RUN_PAUSED || run->state == RUN_CANCELLED;
}

bool run_is_from_other_data(const Run *run) {
    return run->state != RUN_QUEUED && (run->stale || !run->dataset_id);
}

bool run_lacks_added_answers(const Run *run) {
    return run->behind && !run->stale;
}

bool runs_defined_alike(const Run *a, const Run *b) {
    return !strcmp(a->dataset, b->dataset) && !strcmp(a->model, b->model) &&
           a->protocol == b->protocol && !strcmp(a->settings, b->settings) &&
           !strcmp(a->experiment, b->experiment) && a->fold == b->fold && a->seed == b->seed &&
           a->exact_epochs == b->exact_epochs;
}

static void add_point(const Run *run, const CurvePoint *point, Table *table) {
    const char *texts[] = {run->name, run->dataset, run->model, run->settings,
                           run_protocol_label(run)};
    for (int i = 0; i < COUNT_OF(texts); i++)
        table_text(table, texts[i]);
    table_integer(table, run->fold);
    table_integer(table, run->seed);
    double figures[] = {point->epoch,          point->train_loss,    point->valid.auc,
                        point->valid.log_loss, point->train_seconds, point->seconds};
    for (int i = 0; i < COUNT_OF(figures); i++)
        table_real(table, figures[i]);
}

bool curves_table(Workspace *workspace, const Run *runs, int count, Table *table, Error *error) {
    static const Column COLUMNS[] = {{"run", 0},       {"dataset", 0},        {"model", 0},
                                     {"settings", 0},  {"protocol", 0},       {"fold", 0},
                                     {"seed", 0},      {"epoch", 3},          {"train_loss", 6},
                                     {"valid_auc", 6}, {"valid_log_loss", 6}, {"train_seconds", 4},
                                     {"seconds", 4},   {"label", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    Arena arena = {0}, names = {0};
    const char **labels = runs_labels(runs, count, &names);
    bool ok = arena_ok(&names, error);
    for (const Run *run = runs; ok && run < runs + count; run++) {
        CurvePoint *points;
        int point_count;
        ok = runs_curve(workspace, run->id, &arena, &points, &point_count, error);
        for (int i = 0; ok && i < point_count; i++) {
            add_point(run, &points[i], table);
            table_text(table, labels[run - runs]);
        }
        arena_reset(&arena);
    }
    arena_free(&names);
    arena_free(&arena);
    return ok;
}

static void add_vectors(const Names *ids, Vectors vectors, Table *table) {
    for (int i = 0; i < vectors.width; i++) {
        char key[16];
        snprintf(key, sizeof key, "d%d", i + 1);
        table_column_copied(table, key, 6);
    }
    for (int row = 0; row < ids->count; row++) {
        table_text(table, ids->text[row]);
        for (int i = 0; i < vectors.width; i++)
            table_real(table, vectors.values[(size_t)row * vectors.width + i]);
    }
}

static bool add_embeddings(const Run *run, const Tracer *tracer, const Log *log, bool of_concepts,
                           Arena *arena, Table *table, Error *error) {
    Vectors vectors = of_concepts ? tracer_concept_vectors(tracer, arena)
                                  : tracer_question_vectors(tracer, arena);
    if (!arena_ok(arena, error))
        return false;
    if (!vectors.width)
        return error_set(error,
                         of_concepts ? _("model '%s' learns no concept vectors; gakt-irt does")
                                     : _("model '%s' learns no question vectors; gakt-irt does"),
                         run->model);
    table_columns(table, &(Column){of_concepts ? "concept" : "question", 0}, 1);
    add_vectors(of_concepts ? &log->concepts : &log->questions, vectors, table);
    return true;
}

bool embeddings_table(Workspace *workspace, const char *name, bool of_concepts, Table *table,
                      Progress *progress, Error *error) {
    Arena arena = {0};
    Log log = {0};
    Run run;
    Tracer *tracer = NULL;
    if (runs_find(workspace, name, &arena, &run, error) &&
        log_load(workspace, run.dataset, &log, progress, error))
        tracer = tracer_open(workspace, name, &log, error);
    bool ok = tracer && add_embeddings(&run, tracer, &log, of_concepts, &arena, table, error);
    if (tracer)
        tracer_close(tracer);
    log_free(&log);
    arena_free(&arena);
    return ok;
}
