/* Mastery: the share of marks that a student would get today on a concept's usual questions.
 * With a named run it is that model's forecast on the concept's typical questions instead, which
 * has no interval. */
#pragma once

#include "insight/insight.h"

/* Below WEAK a concept needs teaching; from SECURE on it needs no practice.
 * They are 50% and 80% once rounded, so that a figure never contradicts its colour. */
#define MASTERY_WEAK 0.495f
#define MASTERY_SECURE 0.795f

typedef enum {
    LEVEL_WEAK,
    LEVEL_DEVELOPING,
    LEVEL_SECURE,
    LEVEL_UNSEEN,
    LEVEL_TOO_EARLY,
} MasteryLevel;

/* The band that a bare figure lies in, such as a class's mean. For a student, use Mastery.level. */
MasteryLevel mastery_level(float mastery);

/* "weak", "developing", "secure", "not seen yet" or "too early to say"; marked for translation. */
const char *mastery_level_name(MasteryLevel level);

/* One student on one concept. "Recent" is the latest assessment that tested the concept or, for
 * answers outside assessments, the last five. */
typedef struct {
    int concept;
    MasteryLevel level;
    float mastery;   /* NaN without answers, or when the named run never saw the concept */
    float low, high; /* its 80% interval; NaN for a forecast */
    float change;    /* made by the recent answers; NaN when too little came before them */
    int answers, right;
    int recent_answers, recent_right;
    float points, possible; /* the marks won, and on offer */
    float recent_points, recent_possible;
    int earlier, last; /* how many answers the student had given before and after that change */
} Mastery;

/* The heat map. Only concepts that a student has answered have a cell. */
typedef struct {
    const Log *log;
    size_t *first;  /* student s has cells[first[s]] up to cells[first[s + 1]] */
    Mastery *cells; /* by ascending concept within a student; each has a mastery */
    uint64_t *met;  /* by student: bit c % 64 for each concept c, which saves most searches */
    float *overall; /* by student: the mean of their cells, or NaN */
} ClassMastery;

/* With a `class_name`, the other classes' students get no cells. Uses every core. */
bool mastery_of_class(Insight *insight, const char *class_name, Arena *arena, ClassMastery *mastery,
                      Progress *progress, Error *error);

/* The same for some students, in ascending order. */
bool mastery_of_students(Insight *insight, const int *students, int count, Arena *arena,
                         ClassMastery *mastery, Progress *progress, Error *error);

/* NULL for "not seen yet". */
const Mastery *mastery_cell(const ClassMastery *mastery, int student, int concept);

enum { TREND_POINTS = 6 };

typedef struct {
    Mastery now;
    int trend_count;
    float trend[TREND_POINTS]; /* oldest first, spread over the concept's timeline; ends at now */
    int trend_after[TREND_POINTS]; /* how many answers were known at each */
} ConceptProgress;

/* A row for every concept of the log: the weakest first, and those without a mastery last. */
typedef struct {
    int count, seen;
    ConceptProgress *concepts;
} StudentMastery;

/* As it stood once the student's first `after` answers were known; ALL_ANSWERS for today.
 * In every view of mastery, a moment inside an assessment counts as that assessment's end. */
bool mastery_of_student(Insight *insight, int student, int after, Arena *arena,
                        StudentMastery *mastery, Error *error);

/* One answer on the concept, or all of one sitting's answers on it. */
typedef struct {
    int after;      /* how many of the student's answers are known at this point */
    int question;   /* -1 for a sitting */
    int assessment; /* or -1 */
    int answers, right;
    double time; /* NaN when unknown */
    float mastery, low, high;
    float points, possible;
} TimelinePoint;

typedef struct {
    int count;
    TimelinePoint *points;
} Timeline;

bool mastery_timeline(Insight *insight, int student, int concept, Arena *arena, Timeline *timeline,
                      Error *error);

/* Every concept's, from one reading of the history: `(*timelines)[concept]`. */
bool mastery_timelines(Insight *insight, int student, Arena *arena, Timeline **timelines,
                       Error *error);
