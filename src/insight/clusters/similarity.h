/* Which concepts, and which questions, belong together. */
#pragma once

#include "insight/insight.h"

typedef enum { SUBJECT_CONCEPTS, SUBJECT_QUESTIONS } Subject;

static inline const Names *subject_names(const Log *log, Subject subject) {
    return subject == SUBJECT_QUESTIONS ? &log->questions : &log->concepts;
}

/* Its column in a table. */
static inline const char *subject_key(Subject subject) {
    return subject == SUBJECT_QUESTIONS ? "question" : "concept";
}

enum { MOST_RESAMPLES = 12 };

/* A direction and a strength for each concept or question of the log. Two are as similar as the dot
 * product of their directions, times both strengths. */
typedef struct {
    Vectors vectors; /* each of length 1, or of length 0 where nothing is known */
    float *strength; /* from 0, without evidence, to 1 */
    int components;  /* in which the answers move together more than by chance */
    bool learned;    /* the vectors are a named run's; otherwise they come from the answers */
    const int *answers;

    int resamples;
    Vectors resampled[MOST_RESAMPLES]; /* each from the answers of a random half of the students */
} Similarity;

/* clusters_find needs `resample`, and nothing else does. */
bool similarity_measure(Insight *insight, Subject subject, bool resample, Arena *arena,
                        Similarity *similarity, Progress *progress, Error *error);

typedef struct {
    int index;
    float similarity; /* from -1 to 1 */
} Neighbour;

/* Fills in up to `most` others, nearest first, and returns how many. One pass over the vectors. */
int similarity_neighbours(const Similarity *similarity, int index, Neighbour *neighbours, int most);

/* A concept's questions. */
typedef struct {
    int count;
    int *questions;   /* by falling attention, and otherwise the most answered first */
    float *attention; /* beside them, NaN where there is none; NULL without a run that has it */
} RelatedQuestions;

/* Check the arena. */
RelatedQuestions similarity_questions_of(const Insight *insight, int concept, Arena *arena);
