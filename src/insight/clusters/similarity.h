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

/* A vector for each concept or question of the log. Each has length 1, so that a dot product is a
 * similarity, or length 0 where nothing is known. */
typedef struct {
    Vectors vectors;
    bool learned; /* by the model; otherwise from residuals that move together across students */
} Similarity;

bool similarity_measure(Insight *insight, Subject subject, Arena *arena, Similarity *similarity,
                        Progress *progress, Error *error);

typedef struct {
    int index;
    float similarity; /* from -1 to 1 */
} Neighbour;

/* Fills in up to `most` others, nearest first, and returns how many. One pass over the vectors. */
int similarity_neighbours(Vectors vectors, int index, Neighbour *neighbours, int most);
