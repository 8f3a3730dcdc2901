/* k-means clusters of the vectors of a Similarity.
 * The same vectors always give the same clusters. */
#pragma once

#include "trace/tracer.h"

enum { MOST_CLUSTERS = 200 };

typedef struct {
    int count;        /* numbered from the largest; shown from 1 */
    float silhouette; /* from -1 to 1; NaN for a single cluster */
    int *cluster;     /* by vector; -1 for a vector of length 0 */
    int *first;       /* cluster c has members[first[c]] up to members[first[c + 1]] */
    int *members;     /* the most central first */
} Clusters;

/* With `k` 0, the number of clusters is chosen by silhouette. There may be fewer than `k`. */
bool clusters_find(Vectors vectors, int k, Arena *arena, Clusters *clusters, Progress *progress,
                   Error *error);
