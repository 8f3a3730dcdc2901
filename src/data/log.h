/* A dataset in memory: every student's responses in time order. Read-only once built, so
 * threads may share it. Students, questions and concepts are numbered from 0. */
#pragma once

#include "base/names.h"
#include "data/response.h"

#include <stdint.h>
#include <string.h>

enum { FOLD_COUNT = 5, FOLD_HELD_OUT = -1, FOLD_NONE = -2 };

/* A column of the question bank, other than text and concepts. */
typedef struct {
    const char *name;
    bool numeric;       /* every value that is given is a number */
    const char **value; /* by question; NULL where it is not given */
} Attribute;

/* One sitting of a test. The order of its questions says nothing about time. */
typedef struct {
    const char *name;
    double time; /* NaN when unknown */
} Assessment;

/* Someone who was on the roll for an assessment and has no response to it. Either its sheet listed
 * them, or most of their class sat it and they had sat an earlier one. */
typedef struct {
    int assessment;
    int student; /* -1 for one who has answered nothing at all */
    const char *id, *name,
        *group; /* as the Log gives them for its students; the class is that day's */
} Absence;

/* Before `time`, the student was in the class `before`. */
typedef struct {
    int student;
    double time;
    const char *before;
} ClassMove;

typedef struct {
    int64_t dataset;   /* its id in the workspace; ids are never reused */
    int64_t revision;  /* grows whenever the dataset changes */
    int64_t rewritten; /* the last revision that did more than append: see log_extends */
    const char *name;

    /* The user's own ids, each unique. In a log without question ids, each distinct set of
     * concepts stands for a question. */
    Names students, questions, concepts;
    Names choices; /* what students chose or wrote, for all questions: "A", "B", "3/4" */
    Names strands; /* the concepts' parents in the user's or the tagger's tree */

    /* By student. */
    const char **student_name;  /* what to show; the id when there is no name */
    const char **student_group; /* class or group, as it is now; "" for none */
    int8_t *fold;               /* 0 to 4, FOLD_HELD_OUT, or FOLD_NONE when the file gave none */
    size_t *first;              /* student s has the responses from first[s] up to first[s + 1] */

    /* By response: see data/response.h. `log->all.question` and `log->question` are one array. */
    union {
        Responses all;
        struct {
            size_t responses;
            RESPONSE_COLUMNS
        };
    };

    /* By question, answered yet or not. */
    int *concept_first; /* q has concept[concept_first[q]] up to concept[concept_first[q + 1]] */
    int *concept;
    const char **question_text;    /* "" for none */
    const char **question_answer;  /* its key or model answer; "" for none */
    const char **question_options; /* one a line, each after its label: "A. 12"; "" for none */
    float *full_marks;             /* 0 where unknown; NULL when no question has any */
    bool *concepts_predicted;      /* the tagger gave them, and nobody has confirmed them */
    int *assessment;               /* index into `assessments`, or -1 */

    int *stored_question; /* its number in the workspace; they ascend */

    int *strand; /* by concept: a number in `strands`, or -1 */

    Attribute *attributes;
    int attribute_count;
    Assessment *assessments; /* in time order */
    int assessment_count;
    Absence *absences; /* by assessment */
    int absence_count;
    ClassMove *moves; /* by student, then time */
    int move_count;

    Arena storage; /* owns every array above */
} Log;

/* Everyone is in the class NULL. */
static inline bool log_in_class(const Log *log, int student, const char *class_name) {
    return !class_name || !strcmp(log->student_group[student], class_name);
}

/* The student's class at that time; at NaN, their class now. */
const char *log_class_at(const Log *log, int student, double time);

/* A question's id without its assessment's name: "3" for "Week 7 / 3". */
const char *log_question_label(const Log *log, int question);

/* One student's responses, in time order. */
static inline Responses log_history(const Log *log, int student) {
    return responses_slice(&log->all, log->first[student],
                           log->first[student + 1] - log->first[student]);
}

/* A response's marks. One that is only right or wrong is out of its question's full marks, or 1. */
float log_maximum(const Log *log, size_t response);
float log_points(const Log *log, size_t response);

/* Whether the dataset has only been added to since that revision, so that what was worked out from
 * its rows then still holds for those rows. log_load_at reads just them. */
static inline bool log_extends(const Log *log, int64_t dataset, int64_t revision) {
    return log->dataset == dataset && log->rewritten <= revision && revision <= log->revision;
}

/* Safe on a zeroed Log, and after a failed load. */
void log_free(Log *log);
