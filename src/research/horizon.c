#include "research/horizon.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "research/run_facts.h"
#include "trace/metrics.h"
#include "trace/tracer.h"

#include <limits.h>

static const Column FIGURES[] = {{"responses", 0}, {"auc", 4},      {"baseline_auc", 4},
                                 {"accuracy", 4},  {"log_loss", 4}, {"protocol", 0}};

/* Some of the scored responses, student by student. */
typedef struct {
    size_t count;
    float *p, *baseline;
    uint8_t *correct;
} Subset;

static Subset subset_new(const Scored *scored, Arena *arena) {
    return (Subset){0, ARENA_NEW(arena, float, scored->count),
                    ARENA_NEW(arena, float, scored->count),
                    ARENA_NEW(arena, uint8_t, scored->count)};
}

/* Takes those with `fewest` to `most` earlier answers. A student's first scored one has 1. */
static void subset_take(Subset *subset, const Scored *scored, size_t fewest, size_t most) {
    subset->count = 0;
    for (int i = 0; i < scored->predictions.student_count; i++) {
        size_t end = MIN(scored->first[i + 1], scored->first[i] + most);
        for (size_t at = scored->first[i] + fewest - 1; at < end; at++, subset->count++) {
            subset->p[subset->count] = scored->p[at];
            subset->baseline[subset->count] = scored->baseline[at];
            subset->correct[subset->count] = scored->correct[at];
        }
    }
}

static bool add_figures(const Scored *scored, const Subset *subset, Table *table, Error *error) {
    Metrics own, baseline;
    if (!metrics_measure(subset->p, subset->correct, subset->count, &own, error) ||
        !metrics_measure(subset->baseline, subset->correct, subset->count, &baseline, error))
        return false;
    table_integer(table, (int64_t)subset->count);
    table_real(table, own.auc);
    table_real(table, baseline.auc);
    table_real(table, own.accuracy);
    table_real(table, own.log_loss);
    table_text(table, run_protocol_label(&scored->run));
    return true;
}

bool horizon_lengths(const Scored *scored, Table *table, Error *error) {
    static const int EDGES[] = {1, 5, 10, 20, 50, 100, 200, 500, 1000, INT_MAX};
    table_columns(table, &(Column){"history", 0}, 1);
    table_columns(table, FIGURES, COUNT_OF(FIGURES));
    Arena arena = {0};
    Subset subset = subset_new(scored, &arena);
    bool ok = arena_ok(&arena, error);
    for (const int *edge = EDGES; ok && *edge < INT_MAX; edge++) {
        subset_take(&subset, scored, edge[0], edge[1] - 1);
        if (!subset.count)
            break;
        char name[32];
        snprintf(name, sizeof name, edge[1] < INT_MAX ? "%d to %d" : "%d+", edge[0], edge[1] - 1);
        table_text(table, name);
        ok = add_figures(scored, &subset, table, error);
    }
    arena_free(&arena);
    return ok;
}

/* Returns how many students have a response to predict. */
static int pose(const Scored *scored, int steps, int step, Inquiry *inquiries, Probe *probes,
                float *p) {
    int count = 0;
    for (int i = 0; i < scored->predictions.student_count; i++) {
        Responses history = log_history(scored->log, scored->predictions.students[i]);
        int asked = (int)history.count - steps;
        if (asked <= 0)
            continue;
        for (int j = 0; j < asked; j++)
            probes[j] = (Probe){steps + j - (step - 1), history.question[steps + j]};
        inquiries[count++] = (Inquiry){history, probes, asked, p, NULL};
        probes += asked;
        p += asked;
    }
    return count;
}

static bool check_ahead(const Run *run, Error *error) {
    if (run_is_external(run))
        return error_set(error,
                         _("run '%s' holds another tool's predictions, and cannot make new ones"),
                         run->name);
    return !run_is_leaky(run) ||
           error_set(
               error,
               _("run '%s' follows the paper protocol, which leaks answers; use a strict run"),
               run->name);
}

bool horizon_ahead(Workspace *workspace, const Scored *scored, int steps, Table *table,
                   Progress *progress, Error *error) {
    if (!check_ahead(&scored->run, error))
        return false;
    size_t longest = 0;
    for (int i = 0; i < scored->predictions.student_count; i++)
        longest = MAX(longest, scored->first[i + 1] - scored->first[i]);
    steps = (int)MIN((size_t)steps, longest);
    table_columns(table, &(Column){"steps", 0}, 1);
    table_columns(table, FIGURES, COUNT_OF(FIGURES));
    Arena arena = {0};
    Subset subset = subset_new(scored, &arena);
    Inquiry *inquiries = ARENA_NEW(&arena, Inquiry, scored->predictions.student_count);
    Probe *probes = ARENA_NEW(&arena, Probe, scored->count);
    Tracer *tracer = arena_ok(&arena, error)
                         ? tracer_open(workspace, scored->run.name, scored->log, error)
                         : NULL;
    bool ok = tracer;
    if (ok)
        subset_take(&subset, scored, steps, INT_MAX);
    for (int step = 1; ok && step <= steps; step++) {
        table_integer(table, step);
        ok = tracer_ask(tracer, inquiries, pose(scored, steps, step, inquiries, probes, subset.p),
                        progress, error) &&
             add_figures(scored, &subset, table, error);
    }
    if (tracer)
        tracer_close(tracer);
    arena_free(&arena);
    return ok;
}
