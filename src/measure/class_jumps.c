/* If three classes gain on a fourth, either they were taught again, or it fell and the questions
 * were easy. The posterior has a peak for each story, so it is summed on a grid and not iterated.
 * Given u = z + b, and whether it is a time of re-teaching, the classes are independent:
 *
 *     p(u, time) = p(u) p(time) * the product over c of
 *                  the sum over moves of p(move | time) N(surprise[c] - u; move + e[c] + noise[c])
 */
#include "measure/class_jumps.h"

#include "base/numeric.h"

/* A term has too few stages to fit these. A class stays, is taught again, or jumps either way. One
 * stage in twelve is a time of re-teaching, when each class has a chance of a third of rising by
 * about 1.6 logits. They were chosen on simulated terms, whose error hardly changes when any of
 * the chances is halved or doubled. */
enum { MOVES = 3, TIMES = 2, SHARED_MOVES = 2 };
static const Gaussian MOVE[MOVES] = {{0, 0}, {1.6f, 0.5f}, {0, 2.5f}};
static const float TIME_CHANCE[TIMES] = {0.92f, 0.08f};
static const float MOVE_CHANCE[TIMES][MOVES] = {{0.97f, 0.02f, 0.01f}, {0.64f, 0.35f, 0.01f}};
static const float SHARED_VARIANCE[SHARED_MOVES] = {0, 2.5f};
static const float SHARED_CHANCE[SHARED_MOVES] = {0.99f, 0.01f};

enum { POINTS = 25 };
static const float NEGLIGIBLE = 1e-5f; /* of a point's weight */

typedef struct {
    float u[POINTS], step;
    float weight[POINTS][TIMES]; /* they add up to 1 */
} JumpGrid;

/* Short of a constant factor, and never 0. */
static float density(float x, float variance) {
    return expf(-MIN(x * x / variance / 2, 60.0f)) / sqrtf(variance);
}

static void weigh_moves(const ClassTrack *track, float u, float likelihood[static MOVES]) {
    for (int m = 0; m < MOVES; m++)
        likelihood[m] = density(track->surprise - u - MOVE[m].mean,
                                track->variance + track->noise + MOVE[m].variance);
}

static float mix(const float *chances, const float *likelihood, int count) {
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += chances[i] * likelihood[i];
    return sum;
}

static float weigh_shared(float u, float variance, float likelihood[static SHARED_MOVES]) {
    for (int m = 0; m < SHARED_MOVES; m++)
        likelihood[m] = density(u, variance + SHARED_VARIANCE[m]);
    return mix(SHARED_CHANCE, likelihood, SHARED_MOVES);
}

static JumpGrid weigh_grid(const ClassTrack *tracks, int count, float variance, float low,
                           float high) {
    JumpGrid grid = {.step = (high - low) / (POINTS - 1)};
    float most = -INFINITY, total = 0, likelihood[MOVES];
    for (int i = 0; i < POINTS; i++) {
        float *weight = grid.weight[i], u = grid.u[i] = low + (float)i * grid.step;
        float prior = weigh_shared(u, variance, likelihood);
        for (int t = 0; t < TIMES; t++)
            weight[t] = logf(prior * TIME_CHANCE[t]);
        for (const ClassTrack *track = tracks; track < tracks + count; track++) {
            weigh_moves(track, u, likelihood);
            for (int t = 0; t < TIMES; t++)
                weight[t] += logf(mix(MOVE_CHANCE[t], likelihood, MOVES));
        }
        most = MAX(most, MAX(weight[0], weight[1]));
    }
    for (int i = 0; i < POINTS; i++)
        for (int t = 0; t < TIMES; t++)
            total += grid.weight[i][t] = expf(grid.weight[i][t] - most);
    for (int i = 0; i < POINTS; i++)
        for (int t = 0; t < TIMES; t++)
            grid.weight[i][t] /= total;
    return grid;
}

/* A first grid over every story, and a finer one over those that it leaves open. */
static JumpGrid find_grid(const ClassTrack *tracks, int count, float variance) {
    static const float MARGIN = 2;
    float low = 0, high = 0;
    for (const ClassTrack *track = tracks; track < tracks + count; track++) {
        low = MIN(low, track->surprise);
        high = MAX(high, track->surprise);
    }
    JumpGrid grid = weigh_grid(tracks, count, variance, low - MARGIN, high + MARGIN);
    int first = 0, last = POINTS - 1;
    while (first < last && grid.weight[first][0] + grid.weight[first][1] < NEGLIGIBLE)
        first++;
    while (first < last && grid.weight[last][0] + grid.weight[last][1] < NEGLIGIBLE)
        last--;
    return weigh_grid(tracks, count, variance, grid.u[first] - grid.step, grid.u[last] + grid.step);
}

/* The variance is that given u, since the doubt about u is common to all the classes. */
static void update_track(ClassTrack *track, const JumpGrid *grid) {
    float change = 0, variance = 0, jump = 0, likelihood[MOVES];
    for (int i = 0; i < POINTS; i++) {
        if (grid->weight[i][0] + grid->weight[i][1] < NEGLIGIBLE)
            continue;
        weigh_moves(track, grid->u[i], likelihood);
        for (int t = 0; t < TIMES; t++) {
            float total = mix(MOVE_CHANCE[t], likelihood, MOVES), mean = 0, square = 0;
            for (int m = 0; m < MOVES; m++) {
                float chance = MOVE_CHANCE[t][m] * likelihood[m] / total;
                float own = track->variance + MOVE[m].variance, kept = own / (own + track->noise);
                float e = MOVE[m].mean + kept * (track->surprise - grid->u[i] - MOVE[m].mean);
                mean += chance * e;
                square += chance * (e * e + kept * track->noise);
                jump +=
                    grid->weight[i][t] * chance * (MOVE[m].variance + MOVE[m].mean * MOVE[m].mean);
            }
            change += grid->weight[i][t] * mean;
            variance += grid->weight[i][t] * MAX(0, square - mean * mean);
        }
    }
    track->offset += change;
    track->variance = variance;
    track->jump = jump;
}

Gaussian class_jumps_filter(ClassTrack *tracks, int count, float z, float b) {
    JumpGrid grid = find_grid(tracks, count, z + b);
    float mean_u = 0, mean_b = 0, square_b = 0, likelihood[SHARED_MOVES];
    for (int i = 0; i < POINTS; i++) {
        float u = grid.u[i], weight = grid.weight[i][0] + grid.weight[i][1];
        float total = weigh_shared(u, z + b, likelihood);
        mean_u += weight * u;
        for (int m = 0; m < SHARED_MOVES; m++) {
            float chance = weight * SHARED_CHANCE[m] * likelihood[m] / total;
            float own = z + SHARED_VARIANCE[m], share = b / (own + b);
            mean_b += chance * share * u;
            square_b += chance * share * (share * u * u + own);
        }
    }
    for (int c = 0; c < count; c++)
        update_track(&tracks[c], &grid);
    return (Gaussian){mean_u - mean_b, MAX(1e-4f, square_b - mean_b * mean_b)};
}
