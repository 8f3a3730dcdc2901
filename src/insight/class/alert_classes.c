/* A whole class's fall, rise or lag, on one concept or on all.
 *
 * A hard test lowers every class, so a class is read by the gap between its log odds of a mark and
 * the other classes' on the same test. Everyone together, or a class alone, has no such yardstick:
 * its own log odds are read, with room for the questions to have been harder or easier than usual.
 * Tests are pooled by their precisions, and every recent test is tried as the point of change. */
#include "base/numeric.h"
#include "insight/class/alert_search.h"
#include "insight/class/curves.h"

enum { FEWEST_STUDENTS = 8, MOST_READINGS = 12, MOST_SINCE = 6, LATELY = 3 };

/* Variances in squared logits: of a student around their own level, of a class from day to day, and
 * of a question's difficulty. The first and last are the measurement model's usual priors. */
static const double STUDENT_VARIANCE = 0.4, DAY_VARIANCE = 0.02, QUESTION_VARIANCE = 0.36;

/* In logits; near the middle of the scale, 15 marks in 100. */
static const double WORTH_TELLING = 0.6;

typedef struct {
    int test, tests;                                   /* the earliest, and how many */
    double precision, weighted;                        /* the level is weighted / precision */
    double points, maximum, peer_points, peer_maximum; /* the peers are the other classes */
} ClassReading;

static double log_odds(double points, double maximum) {
    double share = CLAMP(points / maximum, 0.03, 0.97);
    return log(share / (1 - share));
}

/* Of one student's log odds, from that many questions. */
static double student_variance(double points, double maximum, double questions) {
    double share = CLAMP(points / maximum, 0.1, 0.9);
    return STUDENT_VARIANCE + 1 / (questions * share * (1 - share));
}

/* `all` is everyone's point, or NULL to read the class's marks alone. */
static ClassReading read_point(const ClassPoint *own, const ClassPoint *all) {
    ClassReading reading = {own->test, .points = own->points, .maximum = own->maximum};
    double questions = (double)own->answers / own->students;
    double level = log_odds(own->points, own->maximum);
    double variance =
        DAY_VARIANCE + student_variance(own->points, own->maximum, questions) / own->students;
    if (all) {
        reading.peer_points = all->points - own->points;
        reading.peer_maximum = all->maximum - own->maximum;
        level -= log_odds(reading.peer_points, reading.peer_maximum);
        variance += student_variance(reading.peer_points, reading.peer_maximum, questions) /
                    (all->students - own->students);
    } else {
        variance += QUESTION_VARIANCE / questions;
    }
    reading.precision = 1 / variance;
    reading.weighted = level / variance;
    return reading;
}

static ClassReading pool(const ClassReading *readings, int count) {
    ClassReading sum = {.test = readings[count - 1].test, .tests = count};
    for (const ClassReading *reading = readings; reading < readings + count; reading++) {
        sum.precision += reading->precision;
        sum.weighted += reading->weighted;
        sum.points += reading->points;
        sum.maximum += reading->maximum;
        sum.peer_points += reading->peer_points;
        sum.peer_maximum += reading->peer_maximum;
    }
    return sum;
}

static double level(ClassReading reading) {
    return reading.weighted / reading.precision;
}

typedef struct {
    AlertSearch *search;
    Curves curves;
    int class;
    bool *miskeyed;          /* by test */
    Alert best[ALERT_KINDS]; /* of the class in hand; a weight of 0 is none */
} ClassSearch;

/* The latest first. Returns how many. */
static int read_curve(const ClassSearch *classes, int concept, int class, bool compared,
                      ClassReading readings[static MOST_READINGS]) {
    MarksCurve own = curves_find(&classes->curves, concept, class);
    MarksCurve everyone = curves_find(&classes->curves, concept, ALL_CLASSES);
    int count = 0;
    for (int i = own.count - 1; i >= 0 && count < MOST_READINGS; i--) {
        const ClassPoint *point = &own.points[i], *all = curve_point_like(everyone, point);
        if (point->test < 0 || point->students < FEWEST_STUDENTS)
            continue;
        bool has_peers = all->students - point->students >= FEWEST_STUDENTS;
        if (!compared && !count && classes->miskeyed[point->test])
            return 0; /* an earlier change may be over by now */
        if (compared ? has_peers : !classes->miskeyed[point->test])
            readings[count++] = read_point(point, compared ? all : NULL);
    }
    return count;
}

static void propose(ClassSearch *classes, AlertKind kind, int concept, ClassReading now,
                    double earlier_share, double evidence) {
    if (evidence < ALERT_EVIDENCE || evidence <= classes->best[kind].weight)
        return;
    Alert *alert = &classes->best[kind];
    *alert = alert_of_kind(kind);
    alert->concept = concept;
    alert->test = now.test;
    alert->one_test = now.tests == 1;
    alert->points = now.points;
    alert->maximum = now.maximum;
    alert->other = earlier_share;
    alert->peers = now.peer_points / now.peer_maximum;
    alert->weight = evidence;
}

/* The mean gap from another class before the test `since`, subtracted from that from then on. NaN
 * unless the two shared tests on both sides. */
static double change_from_class(MarksCurve own, MarksCurve other, int since) {
    double gaps[2] = {0}, weights[2] = {0};
    for (const ClassPoint *point = own.points; point < own.points + own.count; point++) {
        const ClassPoint *same = point->test < 0 ? NULL : curve_point_like(other, point);
        if (!same || same->students < FEWEST_STUDENTS)
            continue;
        double gap =
            log_odds(point->points, point->maximum) - log_odds(same->points, same->maximum);
        gaps[point->test >= since] += point->answers * gap;
        weights[point->test >= since] += point->answers;
    }
    return gaps[1] / weights[1] - gaps[0] / weights[0];
}

/* When one class is taught again, the others all seem to fall behind the rest. So a change must
 * show against most of the other classes, each taken alone. */
static bool most_classes_agree(const ClassSearch *classes, int concept, int since, double change) {
    MarksCurve own = curves_find(&classes->curves, concept, classes->class);
    int majority = 0;
    bool any = false;
    for (int other = 0; other < classes->search->results->class_count; other++) {
        double its = change_from_class(own, curves_find(&classes->curves, concept, other), since);
        if (other == classes->class || isnan(its))
            continue;
        any = true;
        majority += its * copysign(1, change) >= WORTH_TELLING ? 1 : -1;
    }
    return !any || majority > 0;
}

/* The marks themselves must have moved the same way, and the latest test must bear it out. */
static void check_change(ClassSearch *classes, int concept, const ClassReading *readings,
                         int count) {
    for (int since = 1; since < count && since <= MOST_SINCE; since++) {
        ClassReading now = pool(readings, since), before = pool(readings + since, count - since);
        double change = level(now) - level(before), earlier = before.points / before.maximum;
        double latest = level(readings[0]) - level(before);
        if (fabs(change) < WORTH_TELLING || latest / change < 0.5 ||
            (now.points / now.maximum - earlier) * copysign(1, change) < 0.1)
            continue;
        if (now.peer_maximum > 0 && !most_classes_agree(classes, concept, now.test, change))
            continue;
        propose(classes, change < 0 ? ALERT_CLASS_FALL : ALERT_CLASS_RISE, concept, now, earlier,
                fabs(change) / sqrt(1 / now.precision + 1 / before.precision));
    }
}

/* `usual` is the class's gap on everything: a weaker class is not behind on each concept. */
static void check_lag(ClassSearch *classes, int concept, const ClassReading *readings, int count,
                      double usual) {
    ClassReading now = pool(readings, MIN(count, LATELY));
    double lag = fmin(usual, 0) - level(now);
    if (lag >= WORTH_TELLING && fmin(usual, 0) - level(readings[0]) >= lag / 2)
        propose(classes, ALERT_CLASS_BEHIND, concept, now, NAN, lag * sqrt(now.precision));
}

static void check_class(ClassSearch *classes, int class) {
    const TestResults *results = classes->search->results;
    ClassReading readings[MOST_READINGS];
    int count = read_curve(classes, ALL_CONCEPTS, class, true, readings);
    bool compared = count > 0;
    double usual = compared ? level(pool(readings, count)) : 0;
    classes->class = class;
    memset(classes->best, 0, sizeof classes->best);
    for (int k = 0; k <= results->log->concepts.count; k++) {
        int concept = k < results->log->concepts.count ? k : ALL_CONCEPTS;
        count = read_curve(classes, concept, class, compared, readings);
        check_change(classes, concept, readings, count);
        if (compared && count && concept != ALL_CONCEPTS)
            check_lag(classes, concept, readings, count, usual);
    }
    const Alert *fall = &classes->best[ALERT_CLASS_FALL];
    for (int kind = 0; kind < ALERT_KINDS; kind++) {
        Alert *alert = &classes->best[kind];
        bool told =
            kind == ALERT_CLASS_BEHIND && fall->weight > 0 && fall->concept == alert->concept;
        alert->class_name = class == ALL_CLASSES ? NULL : results->classes[class];
        if (alert->weight > 0 && !told)
            alert_add(classes->search, *alert);
    }
}

static bool shares_a_test(const TestResults *results, int class) {
    for (int test = 0; test < results->log->assessment_count; test++)
        if (results->tests[test].class_count > 1 && tests_summary(results, test, class))
            return true;
    return false;
}

bool alerts_on_classes(AlertSearch *search, Progress *progress, Error *error) {
    const TestResults *results = search->results;
    const Log *log = results->log;
    if (!log->assessment_count)
        return true;
    ClassSearch classes = {search,
                           .miskeyed = ARENA_NEW(&search->scratch, bool, log->assessment_count)};
    if (!curves_trace(results, NULL, &search->scratch, &classes.curves, progress, error))
        return false;
    for (int q = 0; q < log->questions.count; q++)
        if (search->keys[q] >= 0 && log->assessment[q] >= 0)
            classes.miskeyed[log->assessment[q]] = true;
    int wanted = tests_class_named(results, search->class_name);
    for (int class = 0; class < results->class_count; class ++)
        if ((wanted == ALL_CLASSES || class == wanted) && tests_latest(results, class) >= 0)
            check_class(&classes, class);
    if (shares_a_test(results, wanted))
        check_class(&classes, ALL_CLASSES);
    return true;
}
