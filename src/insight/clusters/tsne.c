#include "insight/clusters/tsne.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "insight/clusters/matrix.h"

enum { LANDMARKS = 2000, PERPLEXITY = 30, ANCHORS = 5, BLOCK = 128 };
enum { EARLY_STEPS = 125, STEPS = 450, EXAGGERATION = 12 };

/* Coordinates are stored as all the xs, then all the ys. */
typedef struct {
    Vectors landmarks;
    int count, links;      /* landmarks, and neighbours of each */
    Neighbour *neighbours; /* `similarity` becomes the affinity */
    float *place, *pull, *push, *speed, *gain;
    float *scores; /* BLOCK by count */
} Embedding;

/* Row `index` of the similarities to the landmarks. Rows are asked for in order, from `first`. */
static const float *similarities(Embedding *layout, Vectors vectors, int first, int index) {
    int row = (index - first) % BLOCK;
    if (!row)
        matrix_dots(vectors_slice(vectors, index, BLOCK), layout->landmarks, layout->scores);
    return layout->scores + row * layout->count;
}

/* Turns similarities into a Gaussian's shares, with the width that gives the perplexity. */
static void to_affinities(Neighbour *neighbours, int count, float perplexity) {
    float weight[3 * PERPLEXITY], sum = 1, low = -5, high = 15;
    for (int halving = 0; halving < 16; halving++) {
        float middle = (low + high) / 2, sharpness = expf(middle), mean = 0;
        sum = 0;
        for (int i = 0; i < count; i++) {
            float gap = sharpness * (neighbours[0].similarity - neighbours[i].similarity);
            sum += weight[i] = fast_exp(-MIN(gap, 30));
            mean += weight[i] * gap;
        }
        *(logf(sum) + mean / sum > logf(perplexity) ? &low : &high) = middle;
    }
    for (int i = 0; i < count; i++)
        neighbours[i].similarity = weight[i] / sum;
}

static void link_landmarks(Embedding *layout) {
    for (int i = 0; i < layout->count; i++) {
        Neighbour *neighbours = layout->neighbours + i * layout->links;
        highest_scores(similarities(layout, layout->landmarks, 0, i), layout->count, i, neighbours,
                       layout->links);
        to_affinities(neighbours, layout->links, MAX(1.5f, (float)layout->links / 3));
    }
}

static void attract(Embedding *layout) {
    int n = layout->count;
    const float *x = layout->place, *y = x + n;
    float *pull = memset(layout->pull, 0, 2 * sizeof(float) * n);
    const Neighbour *link = layout->neighbours;
    for (int i = 0; i < n; i++) {
        float sum_x = 0, sum_y = 0;
        for (int k = 0; k < layout->links; k++, link++) {
            int j = link->index;
            float dx = x[i] - x[j], dy = y[i] - y[j];
            float force = link->similarity / (1 + dx * dx + dy * dy);
            sum_x += force * dx;
            sum_y += force * dy;
            pull[j] -= force * dx;
            pull[n + j] -= force * dy;
        }
        pull[i] += sum_x;
        pull[n + i] += sum_y;
    }
}

/* Returns the sum of the Student-t kernel over all pairs. */
VECTORISED static double repel(const float *x, const float *y, int n, float *push) {
    double total = 0;
    for (int i = 0; i < n; i++) {
        float sum = 0, sum_x = 0, sum_y = 0;
#pragma omp simd reduction(+ : sum, sum_x, sum_y)
        for (int j = 0; j < n; j++) {
            float dx = x[i] - x[j], dy = y[i] - y[j], near = 1 / (1 + dx * dx + dy * dy);
            sum += near;
            sum_x += near * near * dx;
            sum_y += near * near * dy;
        }
        push[i] = sum_x;
        push[n + i] = sum_y;
        total += sum - 1;
    }
    return total;
}

static void descend(Embedding *layout, bool early) {
    int n = layout->count;
    attract(layout);
    float push = (float)(1 / repel(layout->place, layout->place + n, n, layout->push));
    float pull = (early ? EXAGGERATION : 1) / (2 * (float)n);
    float rate = (float)n / (early ? EXAGGERATION : 2), momentum = early ? 0.5f : 0.8f;
    for (int i = 0; i < 2 * n; i++) {
        float slope = pull * layout->pull[i] - push * layout->push[i];
        float gain = slope * layout->speed[i] < 0 ? layout->gain[i] + 0.2f : layout->gain[i] * 0.8f;
        layout->gain[i] = MAX(gain, 0.01f);
        layout->speed[i] = momentum * layout->speed[i] - rate * layout->gain[i] * slope;
        layout->place[i] += layout->speed[i];
    }
}

/* Exaggeration can squeeze a tight cluster to a single point, which nothing would then open. */
static void shake(Embedding *layout, Random *random) {
    for (int i = 0; i < 2 * layout->count; i++) {
        layout->place[i] += 1e-3f * (float)random_normal(random);
        layout->gain[i] = 1;
    }
}

/* Anchors that lie far from the nearest one hardly count, so no point falls between clusters. */
static MapPoint place_among(const MapPoint *points, const Neighbour *anchors, int count) {
    MapPoint nearest = points[anchors[0].index], sum = {0};
    float total = 0;
    for (int i = 0; i < count; i++) {
        MapPoint anchor = points[anchors[i].index];
        float dx = anchor.x - nearest.x, dy = anchor.y - nearest.y;
        float weight = 1 / ((4 + dx * dx + dy * dy) * (1.001f - anchors[i].similarity));
        sum = (MapPoint){sum.x + weight * anchor.x, sum.y + weight * anchor.y};
        total += weight;
    }
    return (MapPoint){sum.x / total, sum.y / total};
}

static bool arrange_landmarks(Embedding *layout, MapPoint *points, Progress *progress,
                              Error *error) {
    int n = layout->count;
    link_landmarks(layout);
    for (int i = 0; i < n; i++) {
        layout->place[i] = 0.01f * points[i].x;
        layout->place[n + i] = 0.01f * points[i].y;
    }
    Random random = random_seeded(1, 2);
    progress_begin(progress, _("Drawing the map"), STEPS);
    for (int step = 0; step < STEPS; step++) {
        if (step == 0 || step == EARLY_STEPS)
            shake(layout, &random);
        descend(layout, step < EARLY_STEPS);
        if (!progress_update(progress, step, error))
            return false;
    }
    for (int i = 0; i < n; i++)
        points[i] = (MapPoint){layout->place[i], layout->place[n + i]};
    return true;
}

bool tsne_arrange(Vectors vectors, MapPoint *points, Arena *scratch, Progress *progress,
                  Error *error) {
    int n = MIN(vectors.count, LANDMARKS), links = MIN(3 * PERPLEXITY, MAX(3, n / 2));
    if (n <= links)
        return true;
    Embedding layout = {.landmarks = vectors_slice(vectors, 0, n),
                        .count = n,
                        .links = links,
                        .neighbours = ARENA_NEW(scratch, Neighbour, n * links),
                        .place = ARENA_NEW(scratch, float, 2 * n),
                        .pull = ARENA_NEW(scratch, float, 2 * n),
                        .push = ARENA_NEW(scratch, float, 2 * n),
                        .speed = ARENA_NEW(scratch, float, 2 * n),
                        .gain = ARENA_NEW(scratch, float, 2 * n),
                        .scores = ARENA_NEW(scratch, float, BLOCK *n)};
    if (!arena_ok(scratch, error) || !arrange_landmarks(&layout, points, progress, error))
        return false;
    for (int i = n; i < vectors.count; i++) {
        Neighbour anchors[ANCHORS];
        int found = highest_scores(similarities(&layout, vectors, n, i), n, -1, anchors, ANCHORS);
        points[i] = place_among(points, anchors, found);
        if (i % BLOCK == 0 && !progress_update(progress, STEPS, error))
            return false;
    }
    return true;
}
