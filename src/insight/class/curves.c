#include "insight/class/curves.h"

#include "base/i18n.h"
#include "data/ease.h"
#include "measure/number_map.h"
#include "measure/posterior.h"

#include <stdlib.h>

enum { DAY = 86400, WEEK = 7 * DAY, FIRST_MONDAY = 4 * DAY /* 5 January 1970 */ };

typedef struct {
    ClassPoint point;
    int student;        /* the last to add to it, plus 1 */
    float last_mastery; /* and what they added to `masteries` */
    double masteries;
} PointSums;

typedef struct {
    const TestResults *results;
    const Insight *insight;
    Posterior posterior;
    FirstAttempts first;
    NumberMap curve_of, point_of; /* the first numbers a concept and class for the second's keys */
    ARRAY(PointSums) sums;
} Tracing;

static PointSums *sums_for(Tracing *tracing, const ClassPoint *point) {
    uint64_t pair = (uint64_t)(point->concept + 1) << 32 | (uint32_t)point->class;
    int *curve = number_map_place(&tracing->curve_of, pair);
    if (!curve)
        return NULL;
    if (*curve < 0)
        *curve = (int)tracing->curve_of.count;
    int occasion = point->test >= 0     ? point->test
                   : isnan(point->time) ? -1
                                        : -1 - (int)(point->time / WEEK);
    int *place = number_map_place(&tracing->point_of, (uint64_t)*curve << 32 | (uint32_t)occasion);
    if (place && *place < 0 && ARRAY_PUSH(tracing->sums, (PointSums){.point = *point}))
        *place = (int)tracing->sums.count - 1;
    return place && *place >= 0 ? &tracing->sums.items[*place] : NULL;
}

static bool add_to_point(Tracing *tracing, const ClassPoint *where, int student, size_t response,
                         float mastery) {
    PointSums *sums = sums_for(tracing, where);
    if (!sums)
        return false;
    if (sums->student != student + 1) {
        sums->student = student + 1;
        sums->last_mastery = 0;
        sums->point.students++;
    }
    sums->masteries += (double)mastery - sums->last_mastery;
    sums->last_mastery = mastery;
    sums->point.answers++;
    sums->point.points += log_points(tracing->results->log, response);
    sums->point.maximum += log_maximum(tracing->results->log, response);
    return true;
}

static ClassPoint occasion_of(const Log *log, size_t response) {
    int test = log->assessment[log->question[response]];
    if (test >= 0)
        return (ClassPoint){.test = test, .time = log->assessments[test].time};
    double time = log->time ? log->time[response] : NAN;
    double monday = floor((time - FIRST_MONDAY) / WEEK) * WEEK + FIRST_MONDAY;
    return (ClassPoint){.test = -1, .time = time_is_date(time) ? monday : NAN};
}

static bool trace_student(Tracing *tracing, int student) {
    const Log *log = tracing->results->log;
    Posterior *posterior = tracing->insight ? &tracing->posterior : NULL;
    Responses history = log_history(log, student);
    bool ok = !posterior || posterior_start(posterior, &tracing->insight->calibration);
    const char *class_name = NULL;
    int class = 0;
    for (size_t at = 0; ok && at < history.count; at++) {
        size_t i = log->first[student] + at;
        if (posterior && posterior->answers <= at &&
            !posterior_advance(posterior, log, student, &history))
            return false;
        ClassPoint where = occasion_of(log, i);
        if (where.test >= 0 && !first_attempts_take(&tracing->first, student, i))
            continue;
        if (class_name != log_class_at(log, student, where.time)) {
            class_name = log_class_at(log, student, where.time);
            class = tests_class_named(tracing->results, class_name);
        }
        const int *first = log->concept_first + log->question[i];
        for (int k = first[0]; ok && k <= first[1]; k++) {
            where.concept = k < first[1] ? log->concept[k] : ALL_CONCEPTS;
            float mastery = posterior && k < first[1]
                                ? posterior_concept(posterior, where.concept).mastery
                                : NAN;
            where.class = class;
            ok = add_to_point(tracing, &where, student, i, mastery);
            where.class = ALL_CLASSES;
            ok = ok && add_to_point(tracing, &where, student, i, mastery);
        }
    }
    return ok;
}

static int by_curve(const ClassPoint *a, const ClassPoint *b) {
    return a->concept != b->concept ? a->concept - b->concept : a->class - b->class;
}

/* The tests are in time order already, dated or not; the weeks follow them. */
static int by_curve_then_time(const void *left, const void *right) {
    const ClassPoint *a = left, *b = right;
    if (by_curve(a, b))
        return by_curve(a, b);
    if (a->test >= 0 || b->test >= 0)
        return a->test < 0 ? 1 : b->test < 0 ? -1 : a->test - b->test;
    double first = isnan(a->time) ? 0 : a->time, second = isnan(b->time) ? 0 : b->time;
    return (first > second) - (first < second);
}

bool curves_trace(const TestResults *results, const Insight *insight, Arena *arena, Curves *curves,
                  Progress *progress, Error *error) {
    const Log *log = results->log;
    Tracing tracing = {results, insight, .first = first_attempts_start(log, NULL, arena)};
    bool ok = arena_ok(arena, error);
    progress_begin(progress, _("Following the classes"), log->students.count);
    for (int s = 0; ok && s < log->students.count; s++)
        ok = (trace_student(&tracing, s) || error_memory(error)) &&
             (s % 256 || progress_update(progress, s, error));
    *curves = (Curves){tracing.sums.count, ARENA_NEW(arena, ClassPoint, tracing.sums.count)};
    ok = ok && arena_ok(arena, error);
    for (size_t i = 0; ok && tracing.sums.items && i < tracing.sums.count; i++) {
        const PointSums *sums = &tracing.sums.items[i];
        curves->points[i] = sums->point;
        curves->points[i].mastery = (float)(sums->masteries / sums->point.students);
    }
    if (ok)
        qsort(curves->points, curves->count, sizeof(ClassPoint), by_curve_then_time);
    posterior_free(&tracing.posterior);
    number_map_free(&tracing.curve_of);
    number_map_free(&tracing.point_of);
    free(tracing.sums.items);
    return ok;
}

MarksCurve curves_find(const Curves *curves, int concept, int class) {
    ClassPoint wanted = {concept, .class = class};
    size_t low = 0, high = curves->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (by_curve(&curves->points[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < curves->count && !by_curve(&curves->points[high], &wanted))
        high++;
    return (MarksCurve){(int)(high - low), curves->points + low};
}

const ClassPoint *curve_point_like(MarksCurve curve, const ClassPoint *like) {
    if (!curve.count)
        return NULL;
    ClassPoint wanted = {curve.points->concept, curve.points->class, like->test,
                         .time = like->time};
    return bsearch(&wanted, curve.points, curve.count, sizeof wanted, by_curve_then_time);
}

double *curves_today(const TestResults *results, const ClassMastery *mastery, int concept,
                     Arena *arena) {
    int everyone = results->class_count;
    double *means = ARENA_NEW(arena, double, everyone + 1);
    double *students = ARENA_NEW(arena, double, everyone + 1);
    if (arena->failed)
        return NULL;
    for (int s = 0; s < results->log->students.count; s++) {
        const Mastery *cell = mastery_cell(mastery, s, concept);
        if (!cell)
            continue;
        int class = tests_class_named(results, results->log->student_group[s]);
        means[class] += cell->mastery;
        means[everyone] += cell->mastery;
        students[class]++;
        students[everyone]++;
    }
    for (int class = 0; class <= everyone; class ++)
        means[class] /= students[class];
    return means;
}
