/* How easy a question proved: the mean share of its marks on students' first attempts. Teachers
 * call it facility, or 难度. Whatever shows or uses a question's ease takes it from here. */
#pragma once

#include "data/log.h"

typedef struct {
    int students;
    double shares; /* the sum of theirs */
} Ease;

/* NaN without students. */
static inline double ease_share(Ease ease) {
    return ease.students ? ease.shares / ease.students : NAN;
}

/* The same in log odds. Half a right and half a wrong answer are added, so that it is finite. */
static inline double ease_logit(Ease ease) {
    return log((ease.shares + 0.5) / (ease.students - ease.shares + 0.5));
}

/* Picks the first attempts out of a log's responses, which it is shown student by student. */
typedef struct {
    const Log *log;
    const char *class_name; /* NULL for everyone; in a test, the class of that day counts */
    int *answered;          /* by question: the last student who did, plus 1 */
} FirstAttempts;

FirstAttempts first_attempts_start(const Log *log, const char *class_name, Arena *arena);

static inline bool first_attempts_take(FirstAttempts *attempts, int student, size_t response) {
    const Log *log = attempts->log;
    int question = log->question[response], test = log->assessment[question];
    if (attempts->answered[question] == student + 1)
        return false;
    attempts->answered[question] = student + 1;
    return !attempts->class_name ||
           !strcmp(log_class_at(log, student, test < 0 ? NAN : log->assessments[test].time),
                   attempts->class_name);
}

/* By question, in one class or among everyone. NULL when the arena has failed. */
Ease *ease_count(const Log *log, const char *class_name, Arena *arena);
