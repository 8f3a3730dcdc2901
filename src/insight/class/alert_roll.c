/* Students who are often away, and those who have joined late. */
#include "base/numeric.h"
#include "insight/class/alert_search.h"

#include <stdlib.h>

enum { TESTS_LOOKED_AT = 12, FEWEST_MISSED = 2 };

static int by_student_then_latest(const void *left, const void *right) {
    const Absence *a = *(const Absence *const *)left, *b = *(const Absence *const *)right;
    int order = strcmp(a->id, b->id);
    return order ? order : b->assessment - a->assessment;
}

/* An alert needs the last two tests missed, or else a third of the tests, three at least, and one
 * of the last three. `missed` is one student's absences, the latest first. */
static void check_absences(AlertSearch *search, const Absence *const *missed, int count) {
    const TestResults *results = search->results;
    int student = missed[0]->student;
    size_t first = student < 0 ? 0 : results->first[student];
    size_t sat = student < 0 ? 0 : results->first[student + 1];
    int tests = 0, away = 0, running = 0, lately = 0;
    for (; tests < TESTS_LOOKED_AT && (away < count || sat > first); tests++) {
        if (away < count &&
            (sat == first || missed[away]->assessment > results->scores[sat - 1].test))
            away++;
        else
            sat--;
        running += away == tests + 1;
        lately = tests < 3 ? away : lately;
    }
    bool often = lately && away > FEWEST_MISSED && 3 * away >= tests;
    const char *class_name = student < 0 ? missed[0]->group : results->log->student_group[student];
    if ((!often && running < FEWEST_MISSED) ||
        (search->class_name && strcmp(class_name, search->class_name) != 0))
        return;
    Alert alert = alert_of_kind(ALERT_ABSENT);
    alert.student = student;
    alert.class_name = class_name;
    alert.absence = student < 0 ? missed[0] : NULL;
    alert.weight = alert.points = often ? away : running;
    alert.maximum = often ? tests : running;
    alert_add(search, alert);
}

/* A student is new until they have sat half of their class's tests, or six. */
static void check_newcomer(AlertSearch *search, int student, int earliest_absence) {
    const TestResults *results = search->results;
    const TestScore *first = results->scores + results->first[student];
    int sat = (int)(results->first[student + 1] - results->first[student]), held = 0, before = 0;
    if (!sat || sat >= TESTS_LOOKED_AT / 2 || earliest_absence < first->test)
        return;
    const TestSummary *joined = tests_summary(results, first->test, first->class);
    for (int test = 0; test < results->log->assessment_count; test++) {
        const TestSummary *summary = tests_summary(results, test, first->class);
        bool whole_class = summary && 2 * summary->students > joined->students;
        held += whole_class;
        before += whole_class && test < first->test;
    }
    if (before < FEWEST_MISSED || 2 * sat > held || held - before > TESTS_LOOKED_AT / 2)
        return;
    Alert alert = alert_of_kind(ALERT_NEW);
    alert.student = student;
    alert.weight = alert.test = first->test;
    alert.points = sat;
    alert.maximum = held;
    alert_add(search, alert);
}

void alerts_on_roll(AlertSearch *search) {
    const Log *log = search->results->log;
    const Absence **missed = ARENA_NEW(&search->scratch, const Absence *, log->absence_count);
    int *earliest = ARENA_NEW(&search->scratch, int, log->students.count);
    if (search->scratch.failed)
        return;
    for (int s = 0; s < log->students.count; s++)
        earliest[s] = log->assessment_count;
    for (int i = 0; i < log->absence_count; i++) {
        const Absence *absence = missed[i] = &log->absences[i];
        if (absence->student >= 0)
            earliest[absence->student] = MIN(earliest[absence->student], absence->assessment);
    }
    qsort(missed, log->absence_count, sizeof(Absence *), by_student_then_latest);
    for (int from = 0, to = 0; from < log->absence_count; from = to) {
        while (to < log->absence_count && !strcmp(missed[to]->id, missed[from]->id))
            to++;
        check_absences(search, missed + from, to - from);
    }
    for (int s = 0; s < log->students.count; s++)
        if (log_in_class(log, s, search->class_name))
            check_newcomer(search, s, earliest[s]);
}
