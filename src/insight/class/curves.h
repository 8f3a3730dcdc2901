/* Each class's marks on each concept over time: a point for every test that had the concept, and
 * for every week of answers outside tests. */
#pragma once

#include "insight/class/tests.h"
#include "insight/mastery.h"

enum { ALL_CONCEPTS = -1 };

typedef struct {
    int concept, class; /* or ALL_CONCEPTS, ALL_CLASSES; classes are numbered as in TestResults */
    int test;           /* or -1 for a week */
    double time;        /* of the test, or the week's Monday; NaN when unknown */
    int students, answers;
    double points, maximum; /* all the students' together */
    float mastery; /* those students' mean, just afterwards; NaN without a model or a concept */
} ClassPoint;

/* One class on one concept, in time order. */
typedef struct {
    int count;
    const ClassPoint *points;
} MarksCurve;

typedef struct {
    size_t count;
    ClassPoint *points; /* by concept, then class, then time */
} Curves;

/* `insight` may be NULL, for marks alone. In a test only first attempts count. */
bool curves_trace(const TestResults *results, const Insight *insight, Arena *arena, Curves *curves,
                  Progress *progress, Error *error);

MarksCurve curves_find(const Curves *curves, int concept, int class);

/* The curve's point on the same occasion as another's, or NULL. */
const ClassPoint *curve_point_like(MarksCurve curve, const ClassPoint *like);

/* Each class's mean mastery of the concept today, and after them everyone's; NaN for a class that
 * has not met it. NULL when the arena has failed. */
double *curves_today(const TestResults *results, const ClassMastery *mastery, int concept,
                     Arena *arena);

/* A time may also be a mere counter, which must not pass for a day in 1970. */
static inline bool time_is_date(double time) {
    return time > 631152000 /* 1990 */ && time < 1e11;
}

static inline double curve_share(const ClassPoint *point) {
    return point->points / point->maximum;
}
