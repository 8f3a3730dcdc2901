/* k is chosen and the centres are found on a sample; then they are refined on every vector. */
#include "insight/clusters/clusters.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "insight/clusters/matrix.h"

#include <stdlib.h>

enum { SAMPLE = 1200, STARTS = 4, SMALL_STARTS = 20, MOST_ROUNDS = 25, BLOCK = 256 };

/* Below this, a cluster is not to be trusted (Hennig's usual reading of the Jaccard index). */
static const float STABLE = 0.6f;
static const int TRIED_K[] = {2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 16, 20, 25, 30};

typedef struct {
    int k;
    float *centres;
    int *cluster;
    float *distance; /* squared, to the vector's centre */
    double spread;   /* their sum */
} Partition;

typedef struct {
    Vectors all, sample;
    float *apart;  /* the distances within the sample */
    float *scores; /* BLOCK by MOST_CLUSTERS */
    Partition trial, best_start, best;
    Random random;
} Clustering;

static Partition partition_new(int count, int width, Arena *arena) {
    return (Partition){.centres = ARENA_NEW(arena, float, MOST_CLUSTERS *width),
                       .cluster = ARENA_NEW(arena, int, count),
                       .distance = ARENA_NEW(arena, float, count)};
}

static void swap(Partition *a, Partition *b) {
    Partition kept = *a;
    *a = *b;
    *b = kept;
}

/* k-means++. Ends with fewer than k centres when there are no more distinct vectors. */
static void seed_centres(Clustering *clustering, int k, Partition *partition) {
    Vectors sample = clustering->sample;
    float *distance = partition->distance;
    int chosen = random_below(&clustering->random, sample.count);
    for (partition->k = 0; partition->k < k && chosen >= 0; partition->k++) {
        memcpy(partition->centres + partition->k * sample.width, vector_at(sample, chosen),
               sample.width * sizeof(float));
        const float *apart = clustering->apart + (size_t)chosen * sample.count;
        double total = 0;
        for (int i = 0; i < sample.count; i++) {
            distance[i] = MIN(partition->k ? distance[i] : INFINITY, apart[i] * apart[i]);
            total += distance[i];
        }
        double left = random_uniform(&clustering->random) * total;
        chosen = -1;
        for (int i = 0; i < sample.count && left >= 0; i++)
            if (distance[i] > 0) {
                chosen = i;
                left -= distance[i];
            }
    }
}

/* Puts each vector with its nearest centre. Returns how many moved. */
static int assign(Clustering *clustering, Vectors vectors, Partition *partition) {
    Vectors centres = {partition->k, vectors.width, partition->centres};
    float half_square[MOST_CLUSTERS];
    for (int c = 0; c < centres.count; c++)
        half_square[c] = dot(vector_at(centres, c), vector_at(centres, c), centres.width) / 2;
    int moved = 0;
    partition->spread = 0;
    for (int i = 0; i < vectors.count; i++) {
        if (i % BLOCK == 0)
            matrix_dots(vectors_slice(vectors, i, BLOCK), centres, clustering->scores);
        const float *score = clustering->scores + i % BLOCK * centres.count;
        int nearest = 0;
        float best = -INFINITY;
        for (int c = 0; c < centres.count; c++)
            if (score[c] - half_square[c] > best) {
                best = score[c] - half_square[c];
                nearest = c;
            }
        moved += partition->cluster[i] != nearest;
        partition->cluster[i] = nearest;
        partition->spread += partition->distance[i] = 1 - 2 * best;
    }
    return moved;
}

/* A centre without members stays where it is. */
VECTORISED static void move_centres(Vectors vectors, Partition *partition) {
    int sizes[MOST_CLUSTERS] = {0}, width = vectors.width;
    for (int i = 0; i < vectors.count; i++)
        if (!sizes[partition->cluster[i]]++)
            memset(partition->centres + partition->cluster[i] * width, 0, width * sizeof(float));
    for (int i = 0; i < vectors.count; i++)
        add_scaled(partition->centres + partition->cluster[i] * width,
                   1 / (float)sizes[partition->cluster[i]], vector_at(vectors, i), width);
}

static void settle(Clustering *clustering, Vectors vectors, Partition *partition) {
    assign(clustering, vectors, partition);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        move_centres(vectors, partition);
        if (assign(clustering, vectors, partition) <= vectors.count / 1000)
            break;
    }
}

/* Of the sample, whose vectors are the first of all. A vector alone in its cluster scores 0. */
static float silhouette(const Clustering *clustering, const Partition *partition) {
    int count = clustering->sample.count, sizes[MOST_CLUSTERS] = {0};
    for (int i = 0; i < count; i++)
        sizes[partition->cluster[i]]++;
    if (sizes[partition->cluster[0]] == count)
        return NAN;
    double total = 0;
    for (int i = 0; i < count; i++) {
        int own = partition->cluster[i];
        float sums[MOST_CLUSTERS] = {0}, outside = INFINITY;
        for (int j = 0; j < count; j++)
            sums[partition->cluster[j]] += clustering->apart[(size_t)i * count + j];
        for (int c = 0; c < partition->k; c++)
            if (c != own && sizes[c])
                outside = MIN(outside, sums[c] / (float)sizes[c]);
        if (sizes[own] > 1) {
            float inside = sums[own] / (float)(sizes[own] - 1);
            total += (outside - inside) / MAX(MAX(outside, inside), 1e-9f);
        }
    }
    return (float)(total / count);
}

static void partition_sample(Clustering *clustering, int k) {
    int starts = clustering->sample.count < SAMPLE / 4 ? SMALL_STARTS : STARTS;
    for (int start = 0; start < starts; start++) {
        seed_centres(clustering, k, &clustering->trial);
        settle(clustering, clustering->sample, &clustering->trial);
        if (!start || clustering->trial.spread < clustering->best_start.spread)
            swap(&clustering->trial, &clustering->best_start);
    }
}

static void measure_distances(Clustering *clustering) {
    size_t count = clustering->sample.count;
    matrix_dots(clustering->sample, clustering->sample, clustering->apart);
    for (float *apart = clustering->apart; apart < clustering->apart + count * count; apart++)
        *apart = *apart < 1 - 1e-6f ? sqrtf(2 - 2 * *apart) : 0;
}

static bool partition_all(Clustering *clustering, int k, Progress *progress, Error *error) {
    measure_distances(clustering);
    const int *tried = k ? &k : TRIED_K;
    int tries = k ? 1 : COUNT_OF(TRIED_K);
    float best = NAN;
    progress_begin(progress, _("Finding clusters"), tries + 1);
    for (int i = 0; i < tries && (!i || tried[i] <= clustering->sample.count / 2); i++) {
        partition_sample(clustering, MIN(tried[i], MOST_CLUSTERS));
        float score = silhouette(clustering, &clustering->best_start);
        if (!i || score > best) {
            best = score;
            swap(&clustering->best_start, &clustering->best);
        }
        if (!progress_update(progress, i + 1, error))
            return false;
    }
    settle(clustering, clustering->all, &clustering->best);
    return true;
}

typedef struct {
    int size, cluster, index;
    int answers;
} Member;

static int in_listing_order(const void *left, const void *right) {
    const Member *a = left, *b = right;
    if (a->cluster != b->cluster)
        return a->size != b->size ? b->size - a->size : a->cluster - b->cluster;
    return a->answers != b->answers ? b->answers - a->answers : a->index - b->index;
}

/* Without a partition, the members are listed in no cluster. */
static void list_members(const Partition *partition, VectorSample sample, const int *answers,
                         Member *members, Clusters *clusters) {
    int sizes[MOST_CLUSTERS] = {0}, count = clusters->member_count = sample.vectors.count;
    for (int i = 0; partition && i < count; i++)
        sizes[partition->cluster[i]]++;
    for (int i = 0; i < count; i++) {
        int cluster = partition ? partition->cluster[i] : 0, index = sample.origin[i];
        members[i] = (Member){sizes[cluster], cluster, index, answers[index]};
    }
    qsort(members, count, sizeof *members, in_listing_order);
    clusters->count = 0;
    for (int i = 0; i < count; i++) {
        clusters->count += partition && (!i || members[i].cluster != members[i - 1].cluster);
        if (partition)
            clusters->first[clusters->count] = i + 1;
        clusters->members[i] = members[i].index;
        clusters->cluster[members[i].index] = clusters->count - 1;
    }
}

/* Clusters the sample afresh by a resample's vectors, and adds each cluster's best Jaccard index.
 * `shared` has room for a count for each pair of clusters. */
static void compare_resample(Clustering *clustering, Vectors resampled, const int *origin,
                             float *values, int *shared, Clusters *clusters) {
    int count = clustering->sample.count, width = resampled.width, k = clusters->count;
    int ours[MOST_CLUSTERS] = {0}, theirs[MOST_CLUSTERS] = {0};
    for (int i = 0; i < count; i++)
        memcpy(values + i * width, vector_at(resampled, origin[i]), width * sizeof *values);
    clustering->sample = (Vectors){count, width, values};
    measure_distances(clustering);
    partition_sample(clustering, k);
    memset(shared, 0, k * k * sizeof *shared);
    for (int i = 0; i < count; i++) {
        int our = clusters->cluster[origin[i]], their = clustering->best_start.cluster[i];
        ours[our]++;
        theirs[their]++;
        shared[our * k + their]++;
    }
    for (int our = 0; our < k; our++) {
        float best = 0;
        for (int their = 0; ours[our] && their < k; their++) {
            int both = shared[our * k + their];
            best = MAX(best, (float)both / (float)(ours[our] + theirs[their] - both));
        }
        clusters->stability[our] += best;
    }
}

/* Returns the mean over the members. */
static float measure_stability(Clustering *clustering, const Similarity *similarity,
                               const int *origin, Arena *scratch, Clusters *clusters) {
    float *values = ARENA_NEW(scratch, float, SAMPLE * similarity->resampled[0].width), sum = 0;
    int *shared = ARENA_NEW(scratch, int, clusters->count * clusters->count);
    for (int i = 0; !scratch->failed && i < similarity->resamples; i++)
        compare_resample(clustering, similarity->resampled[i], origin, values, shared, clusters);
    for (int c = 0; c < clusters->count; c++) {
        clusters->stability[c] /= (float)similarity->resamples;
        sum += clusters->stability[c] * (float)(clusters->first[c + 1] - clusters->first[c]);
    }
    return sum / (float)clusters->member_count;
}

static bool cluster_sample(const Similarity *similarity, VectorSample sample, int k, Arena *scratch,
                           Clusters *clusters, Progress *progress, Error *error) {
    Vectors all = sample.vectors, few = vectors_slice(all, 0, SAMPLE);
    int widest = MAX(all.width, similarity->resampled[0].width);
    Clustering clustering = {.all = all,
                             .sample = few,
                             .apart = ARENA_NEW(scratch, float, few.count *few.count),
                             .scores = ARENA_NEW(scratch, float, BLOCK *MOST_CLUSTERS),
                             .trial = partition_new(all.count, widest, scratch),
                             .best_start = partition_new(all.count, widest, scratch),
                             .best = partition_new(all.count, widest, scratch),
                             .random = random_seeded(1, 1)};
    Member *members = ARENA_NEW(scratch, Member, all.count);
    if (!arena_ok(scratch, error))
        return false;
    if (k || similarity->components) {
        if (!partition_all(&clustering, k, progress, error))
            return false;
        clusters->silhouette = silhouette(&clustering, &clustering.best);
        list_members(&clustering.best, sample, similarity->answers, members, clusters);
        float stability =
            measure_stability(&clustering, similarity, sample.origin, scratch, clusters);
        if (k || (stability >= STABLE && clusters->count > 1))
            return arena_ok(scratch, error);
    }
    clusters->silhouette = NAN;
    list_members(NULL, sample, similarity->answers, members, clusters);
    return arena_ok(scratch, error);
}

bool clusters_find(const Similarity *similarity, int k, Arena *arena, Clusters *clusters,
                   Progress *progress, Error *error) {
    Vectors vectors = similarity->vectors;
    *clusters = (Clusters){.silhouette = NAN,
                           .cluster = ARENA_NEW(arena, int, vectors.count),
                           .first = ARENA_NEW(arena, int, MOST_CLUSTERS + 1),
                           .members = ARENA_NEW(arena, int, vectors.count)};
    if (!arena_ok(arena, error))
        return false;
    for (int i = 0; i < vectors.count; i++)
        clusters->cluster[i] = -1;
    Arena scratch = {0};
    VectorSample sample = sample_vectors(vectors, &scratch);
    bool ok = arena_ok(&scratch, error) &&
              (!sample.vectors.count ||
               cluster_sample(similarity, sample, k, &scratch, clusters, progress, error));
    arena_free(&scratch);
    return ok;
}

void clusters_add_name(const Clusters *clusters, int cluster, const Names *names, Buffer *out) {
    const int *first = clusters->first + cluster;
    for (int i = 0; i < MIN(first[1] - first[0], NAMING_MEMBERS); i++)
        buffer_printf(out, "%s%s", i ? ", " : "", names->text[clusters->members[first[0] + i]]);
}

const char *clusters_none_found(Subject subject) {
    return subject == SUBJECT_CONCEPTS
               ? _("These answers show no clusters. Beyond general ability, doing well on one "
                   "concept says little about another.")
               : _("These answers show no clusters. Beyond general ability, doing well on one "
                   "question says little about another.");
}
