#include "research/compare.h"

#include "base/i18n.h"
#include "research/bootstrap.h"
#include "research/scored.h"
#include "trace/metrics.h"

#include <string.h>

/* With fewer, nearly every resample repeats another, and the interval is far too narrow. */
enum { FEWEST_STUDENTS = 5 };

static const Column COLUMNS[] = {
    {"metric", 0}, {"first", 4},   {"second", 4}, {"baseline", 4}, {"difference", 4}, {"low", 4},
    {"high", 4},   {"p_value", 4}, {"better", 0}, {"students", 0}, {"protocol", 0},
};

static bool refuse(const Run *a, const Run *b, const char *reason, Error *error) {
    return error_set(error,
                     _("'%s' and '%s' are scored on different responses: %s; compare runs of one "
                       "dataset, protocol and fold"),
                     a->name, b->name, reason);
}

const char *compare_obstacle(const Run *a, const Run *b) {
    if (strcmp(a->dataset, b->dataset) != 0)
        return _("the datasets differ");
    if (a->protocol != b->protocol)
        return _("the protocols differ");
    return a->fold != b->fold ? _("the folds differ") : NULL;
}

static bool check_comparable(Workspace *workspace, const Comparison *comparison, Error *error) {
    Arena arena = {0};
    Run a, b;
    bool ok = runs_find(workspace, comparison->runs[0], &arena, &a, error) &&
              runs_find(workspace, comparison->runs[1], &arena, &b, error) &&
              (!compare_obstacle(&a, &b) || refuse(&a, &b, compare_obstacle(&a, &b), error));
    arena_free(&arena);
    return ok;
}

static bool check_students(const Scored *a, const Scored *b, Error *error) {
    int students = a->predictions.student_count;
    if (students != b->predictions.student_count || a->count != b->count ||
        memcmp(a->predictions.students, b->predictions.students, students * sizeof(int)) != 0)
        return refuse(&a->run, &b->run, _("the students differ"), error);
    return students >= FEWEST_STUDENTS ||
           error_set(error,
                     _("an interval needs at least %d students in the fold, and this one has %d"),
                     FEWEST_STUDENTS, students);
}

static void add_rows(const Scored sides[static 2], const Difference *differences, Metrics baseline,
                     Table *table) {
    const struct {
        const char *name;
        bool higher_is_better;
        double baseline;
    } figures[FIGURE_COUNT] = {
        [FIGURE_AUC] = {"auc", true, baseline.auc},
        [FIGURE_ACCURACY] = {"accuracy", true, baseline.accuracy},
        [FIGURE_LOG_LOSS] = {"log_loss", false, baseline.log_loss},
        [FIGURE_RMSE] = {"rmse", false, baseline.rmse},
    };
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        const Difference *difference = &differences[figure];
        bool first_is_higher = difference->low > 0, second_is_higher = difference->high < 0;
        const Run *better = &sides[first_is_higher != figures[figure].higher_is_better].run;
        table_text(table, figures[figure].name);
        table_real(table, difference->value[0]);
        table_real(table, difference->value[1]);
        table_real(table, figures[figure].baseline);
        table_real(table, difference->value[0] - difference->value[1]);
        table_real(table, difference->low);
        table_real(table, difference->high);
        table_real(table, difference->p_value);
        table_text(table, first_is_higher || second_is_higher ? better->name : NULL);
        table_integer(table, sides[0].predictions.student_count);
        table_text(table, run_protocol_label(&sides[0].run));
    }
}

static bool resample(const Scored sides[static 2], const Comparison *comparison, Table *table,
                     Progress *progress, Error *error) {
    const Scored *a = &sides[0];
    Pairs pairs = {a->predictions.student_count, a->first, a->correct, {a->p, sides[1].p}};
    Difference differences[FIGURE_COUNT];
    Metrics baseline;
    if (!metrics_measure(a->baseline, a->correct, a->count, &baseline, error) ||
        !bootstrap_pairs(&pairs, comparison->resamples, comparison->seed, differences, progress,
                         error))
        return false;
    add_rows(sides, differences, baseline, table);
    return true;
}

bool compare_runs(Workspace *workspace, const Comparison *comparison, Table *table,
                  Progress *progress, Error *error) {
    Scored sides[2] = {0};
    bool ok = check_comparable(workspace, comparison, error);
    for (int which = 0; ok && which < 2; which++)
        ok = scored_load(workspace, comparison->runs[which], comparison->validation,
                         which ? &sides[0].loaded : NULL, &sides[which], progress, error);
    ok = ok && check_students(&sides[0], &sides[1], error) &&
         resample(sides, comparison, table, progress, error);
    scored_free(&sides[1]);
    scored_free(&sides[0]);
    return ok;
}
