/* Finds questions with like wording, whatever their numbers and markup. Needs no model. */
#pragma once

#include "base/progress.h"

#include <stddef.h>

#define NEAR_DUPLICATE 0.8f /* the similarity from which two texts are one question reworded */

typedef struct SimilarIndex SimilarIndex;

typedef struct {
    int row;
    float similarity; /* the cosine of TF-IDF vectors of character or word pairs, 0 to 1 */
} SimilarText;

/* The texts are not kept. */
SimilarIndex *similar_index(const char *const *texts, size_t count, Progress *progress,
                            Error *error);

/* Fills up to `most` rows that share wording with the text, nearest first, leaving out the row
 * `except` (or -1). Returns how many, or -1 on failure. One thread at a time. */
int similar_find(SimilarIndex *index, const char *text, int except, SimilarText *nearest, int most,
                 Error *error);

/* The same for the near-duplicates of one of the rows, which is several times quicker. */
int similar_twins(SimilarIndex *index, int row, SimilarText *nearest, int most, Error *error);
void similar_free(SimilarIndex *index);
