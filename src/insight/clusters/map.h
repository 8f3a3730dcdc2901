/* A two-dimensional picture of the vectors of a Similarity.
 * The same vectors always give the same picture. */
#pragma once

#include "trace/tracer.h"

typedef enum { MAP_TSNE, MAP_PCA } MapMethod;

/* From 0 to 1; NaN for a vector of length 0. */
typedef struct {
    float x, y;
} MapPoint;

/* One point for each vector. */
bool map_project(Vectors vectors, MapMethod method, Arena *arena, MapPoint **points,
                 Progress *progress, Error *error);
