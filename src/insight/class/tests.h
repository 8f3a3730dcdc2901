/* Each test's results, as a teacher would add them up by hand: totals, ranks, means and bands.
 * A test is one of the log's assessments. Needs no model. */
#pragma once

#include "data/log.h"

/* The bands start at these percentages of full marks. */
enum { BAND_COUNT = 5, BAND_PASS = 2, BAND_EXCELLENT = 4 };
extern const int BAND_STARTS[BAND_COUNT];

enum { ALL_CLASSES = -1 };

/* One student's paper. Only the first attempt at each question counts. */
typedef struct {
    int student, test;
    int class; /* the student's on that day: a number in TestResults.classes */
    /* The maximum is that of the questions answered, or the class's usual one where that is
     * higher: a question left out earns nothing. */
    double points, maximum;
    int rank, class_rank; /* by share of marks; equal shares have the same rank: 1, 2, 2, 4 */
} TestScore;

/* One class's results in a test, or everyone's. A class that did not sit it has none. */
typedef struct {
    int test, class; /* or ALL_CLASSES */
    int students, absent;
    const TestScore **scores;                        /* one for each student, the best first */
    double maximum;                                  /* the commonest */
    double mean, deviation, median, lowest, highest; /* in points; the deviation divides by n */
    double share;                                    /* the mean share of marks */
    int bands[BAND_COUNT];                           /* students, from the lowest band up */
} TestSummary;

typedef struct {
    TestSummary all; /* it has no students if nobody has sat the test yet */
    int class_count;
    TestSummary *classes;    /* by ascending class */
    const Absence *absences; /* all.absent of them */
} TestResult;

typedef struct {
    const Log *log;
    int class_count;
    const char **classes; /* in natural order; "" is the class of those who have none */
    TestResult *tests;    /* by assessment */
    size_t *first;        /* student s has scores[first[s]] up to scores[first[s + 1]] */
    TestScore *scores;    /* in the tests' order within a student */
} TestResults;

/* One pass over the responses, and a sort of the papers. */
bool tests_mark(const Log *log, Arena *arena, TestResults *results, Error *error);

/* A class's number; ALL_CLASSES for NULL, and class_count for a name that is no class's. */
int tests_class_named(const TestResults *results, const char *name);

/* These give NULL where the class or the student did not sit the test. */
const TestSummary *tests_summary(const TestResults *results, int test, int class);
const TestScore *tests_score(const TestResults *results, int student, int test);

/* The paper that the student wrote before this one, or NULL. */
const TestScore *tests_score_before(const TestResults *results, const TestScore *score);

/* The last test that the class sat, or -1. */
int tests_latest(const TestResults *results, int class);

/* The share of the students in this band or above. */
double tests_rate(const TestSummary *summary, int band);

static inline double score_share(const TestScore *score) {
    return score->points / score->maximum;
}

/* How far the share of marks has moved since the student's paper before, or NaN. */
double score_change(const TestResults *results, const TestScore *score);

/* The test of that name. */
bool tests_find(const Log *log, const char *name, int *test, Error *error);
