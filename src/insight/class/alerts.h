/* The few things that a teacher should act on. Alerts rest on marks alone, set beside the class's
 * marks on the same questions, so that each one's reason can be checked by hand. */
#pragma once

#include "base/buffer.h"
#include "base/progress.h"
#include "insight/class/tests.h"

/* The most urgent first. */
typedef enum {
    ALERT_WRONG_KEY,
    ALERT_CLASS_FALL,
    ALERT_COLLAPSE, /* a student's fall, across concepts */
    ALERT_ABSENT,
    ALERT_CLASS_BEHIND, /* on one concept, for its own standard */
    ALERT_GAP,          /* one concept of a strong student */
    ALERT_SLIPPING,     /* a smaller fall, or one on a single concept */
    ALERT_STUCK,        /* one concept of a student who is not strong */
    ALERT_ONE_STRENGTH, /* far behind, but for one concept */
    ALERT_BEHIND,
    ALERT_NEW,
    ALERT_CLASS_RISE,
    ALERT_IMPROVED,
    ALERT_KINDS,
} AlertKind;

/* What does not apply is -1 or NULL. */
typedef struct {
    AlertKind kind;
    int student, concept;
    int test;               /* from which the change dates */
    int question, choice;   /* of a wrong key, and the likely one */
    const char *class_name; /* "" for none */
    const Absence *absence; /* names a student who has never answered, and so has no number */
    double points, maximum; /* the marks in question; or how many, and out of how many */
    double other;           /* the share of marks to compare them with: earlier, or elsewhere */
    double peers;           /* the class's share on the same questions, or the other classes' */
    double weight;          /* orders the alerts of one kind */
    bool one_test;          /* a class's change rests on a single test */
} Alert;

typedef struct {
    int count, left_out;
    Alert *items; /* the most urgent first; a student has at most one */
} Alerts;

/* For one class or for everyone. Unless `all` is set, there is at most one for every six students.
 * Time is linear in the responses. */
bool alerts_raise(const TestResults *results, const char *class_name, bool all, Arena *arena,
                  Alerts *alerts, Progress *progress, Error *error);

/* For scripts, such as "class_fall"; and the translated words. */
const char *alert_id(AlertKind kind);
const char *alert_name(AlertKind kind);

/* Whom an alert without a student's number is about: a class, everyone, or an absentee. */
const char *alert_who(const Alert *alert);

/* Appends its concept or question, if it has one. */
void alert_add_subject(const Log *log, const Alert *alert, Buffer *out);

/* Appends the evidence as one sentence, which names neither student, class nor concept. */
void alert_reason(const Log *log, const Alert *alert, Buffer *out);
