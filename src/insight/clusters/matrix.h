/* The linear algebra behind similarity, clusters and maps. For insight/ alone.
 * Matrices are row-major. A function that takes an arena does nothing once that has failed. */
#pragma once

#include "base/random.h"
#include "insight/clusters/similarity.h"

static inline const float *vector_at(Vectors vectors, int index) {
    return vectors.values + (size_t)index * vectors.width;
}

/* Scales a vector to `length`, unless it is as good as zero: then it becomes zero. */
void vector_normalise(float *vector, int width, float length);

/* The vectors that are not zero, in a fixed random order: any first few are a fair sample. */
typedef struct {
    Vectors vectors;
    int *origin; /* each one's index among all the vectors */
} VectorSample;

VectorSample sample_vectors(Vectors vectors, Arena *arena);

static inline Vectors vectors_slice(Vectors vectors, int first, int most) {
    int count = vectors.count - first;
    return (Vectors){count < most ? count : most, vectors.width, vector_at(vectors, first)};
}

/* out[i][j] = a[i] . b[j] */
void matrix_dots(Vectors a, Vectors b, float *out);

/* The eigenvectors of the symmetric matrix a'b, as the rows of `axes` (width by width), with
 * their `values` ascending. */
bool matrix_axes(Vectors a, Vectors b, float *axes, float *values, Error *error);

/* Up to `most` of the scores, highest first, without NaNs or index `skip`. Returns how many. */
int highest_scores(const float *scores, int count, int skip, Neighbour *best, int most);

/* Adds a candidate to a list of the `most` highest, and returns the list's new length. */
int keep_highest(Neighbour *best, int count, int most, Neighbour candidate);
