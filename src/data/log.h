/* A dataset in memory: every student's responses in time order. Read-only once built, so
 * threads may share it. Students, questions and concepts are numbered from 0. */
#pragma once

#include "base/names.h"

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

typedef struct {
    int64_t dataset;  /* its id in the workspace; ids are never reused */
    int64_t revision; /* grows whenever the dataset changes */
    const char *name;

    /* The user's own ids, each unique. In a log without question ids, each distinct set of
     * concepts stands for a question. */
    Names students, questions, concepts;

    /* By student. */
    const char **student_name;  /* what to show; the id when there is no name */
    const char **student_group; /* class or group; "" for none */
    int8_t *fold;               /* 0 to 4, FOLD_HELD_OUT, or FOLD_NONE when the file gave none */
    size_t *first;              /* student s has the responses from first[s] up to first[s + 1] */

    /* By response. */
    size_t responses;
    int *question;
    uint8_t *correct;
    double *time; /* seconds since 1970, NaN when unknown; NULL when no response has one */
    float *score; /* points as a share of the maximum; NULL when all are just right or wrong */

    /* By question. */
    int *concept_first; /* q has concept[concept_first[q]] up to concept[concept_first[q + 1]] */
    int *concept;
    const char **question_text; /* "" for none */
    float *full_marks;          /* 0 where unknown; NULL like `score` */
    bool *concepts_predicted;   /* the tagger gave them, and nobody has confirmed them */
    int *assessment;            /* index into `assessments`, or -1 */

    Attribute *attributes;
    int attribute_count;
    Assessment *assessments; /* in time order */
    int assessment_count;

    Arena storage; /* owns every array above */
} Log;

/* Everyone is in the class NULL. */
static inline bool log_in_class(const Log *log, int student, const char *class_name) {
    return !class_name || !strcmp(log->student_group[student], class_name);
}

/* Safe on a zeroed Log, and after a failed load. */
void log_free(Log *log);
