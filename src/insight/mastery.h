/* Mastery: the predicted chance of answering a concept's typical questions. */
#pragma once

#include "insight/insight.h"

/* Below WEAK a concept needs teaching; from SECURE on it needs no practice.
 * They are 50% and 80% once rounded, so that a figure never contradicts its colour. */
#define MASTERY_WEAK 0.495f
#define MASTERY_SECURE 0.795f

typedef enum { LEVEL_WEAK, LEVEL_DEVELOPING, LEVEL_SECURE, LEVEL_UNSEEN } MasteryLevel;

MasteryLevel mastery_level(float mastery);

/* "weak", "developing", "secure" or "not seen yet"; marked for translation. */
const char *mastery_level_name(MasteryLevel level);

/* One student on one concept. "Recent" is the latest assessment that tested the concept or, for
 * answers outside assessments, the last five. */
typedef struct {
    int concept;
    int answers, right;
    int recent_answers, recent_right;
    float mastery; /* NaN without answers: "not seen yet" */
    float change;  /* over the recent answers; NaN when too little came before them */
} Mastery;

/* The heat map. Only concepts that a student has answered have a cell. */
typedef struct {
    const Log *log;
    size_t *first;  /* student s has cells[first[s]] up to cells[first[s + 1]] */
    Mastery *cells; /* by ascending concept within a student */
    uint64_t *met;  /* by student: bit c % 64 for each concept c, which saves most searches */
    float *overall; /* by student: the mean of their cells, or NaN */
} ClassMastery;

/* With a `class_name`, the other classes' students get no cells. */
bool mastery_of_class(Insight *insight, const char *class_name, Arena *arena, ClassMastery *mastery,
                      Progress *progress, Error *error);

/* NULL for "not seen yet". */
const Mastery *mastery_cell(const ClassMastery *mastery, int student, int concept);

enum { TREND_POINTS = 6 };

typedef struct {
    Mastery now;
    int trend_count;
    float trend[TREND_POINTS]; /* oldest first, spread over the concept's timeline; ends at now */
} ConceptProgress;

/* A row for every concept of the log: the weakest first, and those not seen yet last. */
typedef struct {
    int count, seen;
    ConceptProgress *concepts;
} StudentMastery;

/* As it stood once the student's first `after` answers were known; ALL_ANSWERS for today.
 * In every view of mastery, a moment inside an assessment counts as that assessment's end. */
enum { ALL_ANSWERS = -1 };
bool mastery_of_student(Insight *insight, int student, int after, Arena *arena,
                        StudentMastery *mastery, Error *error);

/* One answer on the concept, or all of one assessment's answers on it. */
typedef struct {
    int after;      /* how many of the student's answers are known at this point */
    int question;   /* -1 for an assessment */
    int assessment; /* or -1 */
    int answers, right;
    double time; /* NaN when unknown */
    float mastery;
} TimelinePoint;

typedef struct {
    int count;
    TimelinePoint *points;
} Timeline;

bool mastery_timeline(Insight *insight, int student, int concept, Arena *arena, Timeline *timeline,
                      Error *error);
