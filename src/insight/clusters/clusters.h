/* k-means clusters of the vectors of a Similarity, where the answers bear them out.
 * The same answers always give the same clusters. */
#pragma once

#include "insight/clusters/similarity.h"

enum { MOST_CLUSTERS = 200, NAMING_MEMBERS = 3 };

typedef struct {
    int count;        /* numbered from the largest; shown from 1; 0 where there is no structure */
    float silhouette; /* from -1 to 1; NaN for fewer than two clusters */
    int *cluster;     /* by vector; -1 for one in none */
    int *first;       /* cluster c has members[first[c]] up to members[first[c + 1]] */
    int *members;     /* the most answered first; without clusters, all that have a vector */
    int member_count;
    /* By cluster, from 0 to 1: its mean Jaccard index with the likest cluster of a resample. */
    float stability[MOST_CLUSTERS];
} Clusters;

/* With `k` 0, the number of clusters is chosen by silhouette, and there are none unless the answers
 * move together more than by chance, in clusters that are stable on the whole. Otherwise there are
 * up to `k`, however weak. */
bool clusters_find(const Similarity *similarity, int k, Arena *arena, Clusters *clusters,
                   Progress *progress, Error *error);

/* Appends a cluster's name: those of its most answered members. */
void clusters_add_name(const Clusters *clusters, int cluster, const Names *names, Buffer *out);

/* What to say where there are no clusters; translated. */
const char *clusters_none_found(Subject subject);
