/* A resample is a weight for each student: how often they were drawn. So the responses are sorted
 * once, and each pass over them serves a block of resamples side by side. */
#include "research/bootstrap.h"

#include "base/arena.h"
#include "base/i18n.h"
#include "base/numeric.h"
#include "base/pool.h"
#include "base/random.h"

#include <stdlib.h>

enum { LANES = 16, LOOK_AHEAD = 24 };

static const double SMALLEST_P = 1e-7; /* keeps the log loss finite */

typedef struct {
    float p;
    unsigned student : 31, correct : 1;
} Ranked;

typedef struct {
    double responses, hits, loss, squared_error;
} Sums;

typedef struct {
    Ranked *ranked; /* ascending */
    Sums *sums;     /* by student */
} Side;

typedef struct {
    int students, seed;
    size_t count;
    Side sides[2];
    float *weights;                    /* [worker][student][lane] */
    double (*values)[2][FIGURE_COUNT]; /* by sample; sample 0 is the data as it is */
    int blocks, next_block;
} Bootstrap;

static int by_p(const void *left, const void *right) {
    float a = ((const Ranked *)left)->p, b = ((const Ranked *)right)->p;
    return (a > b) - (a < b);
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void prepare_side(const Pairs *pairs, const float *p, Side *side) {
    for (int student = 0; student < pairs->students; student++) {
        Sums *sums = &side->sums[student];
        for (size_t i = pairs->first[student]; i < pairs->first[student + 1]; i++) {
            bool correct = pairs->correct[i];
            double likelihood = correct ? p[i] : 1.0 - p[i];
            side->ranked[i] = (Ranked){p[i], student, correct};
            sums->responses++;
            sums->hits += (p[i] > 0.5f) == correct;
            sums->loss -= log(MAX(likelihood, SMALLEST_P));
            sums->squared_error += (1 - likelihood) * (1 - likelihood);
        }
    }
    qsort(side->ranked, pairs->first[pairs->students], sizeof *side->ranked, by_p);
}

/* Each right answer earns the weight of the wrong ones below it, and half of those that tie. */
VECTORISED static void weigh_auc(const Ranked *ranked, size_t count, const float *weights,
                                 double auc[static LANES]) {
    double area[LANES] = {0}, right[LANES] = {0}, wrong[LANES] = {0};
    for (size_t i = 0; i < count;) {
        double tied_right[LANES] = {0}, tied_wrong[LANES] = {0};
        do {
            const float *weight = weights + (size_t)ranked[i].student * LANES;
            if (i + LOOK_AHEAD < count)
                __builtin_prefetch(weights + (size_t)ranked[i + LOOK_AHEAD].student * LANES);
            double correct = ranked[i].correct;
            SIMD for (int lane = 0; lane < LANES; lane++) {
                tied_right[lane] += correct * weight[lane];
                tied_wrong[lane] += (1 - correct) * weight[lane];
            }
            i++;
        } while (i < count && ranked[i].p == ranked[i - 1].p);
        SIMD for (int lane = 0; lane < LANES; lane++) {
            area[lane] += tied_right[lane] * (wrong[lane] + 0.5 * tied_wrong[lane]);
            right[lane] += tied_right[lane];
            wrong[lane] += tied_wrong[lane];
        }
    }
    for (int lane = 0; lane < LANES; lane++)
        auc[lane] = right[lane] * wrong[lane] > 0 ? area[lane] / (right[lane] * wrong[lane]) : NAN;
}

static void weigh_side(Bootstrap *bootstrap, int block, int which, const float *weights) {
    const Side *side = &bootstrap->sides[which];
    double auc[LANES];
    weigh_auc(side->ranked, bootstrap->count, weights, auc);
    Sums totals[LANES] = {0};
    for (int student = 0; student < bootstrap->students; student++) {
        const Sums *sums = &side->sums[student];
        for (int lane = 0; lane < LANES; lane++) {
            double weight = weights[(size_t)student * LANES + lane];
            totals[lane].responses += weight * sums->responses;
            totals[lane].hits += weight * sums->hits;
            totals[lane].loss += weight * sums->loss;
            totals[lane].squared_error += weight * sums->squared_error;
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        double *value = bootstrap->values[block * LANES + lane][which];
        value[FIGURE_AUC] = auc[lane];
        value[FIGURE_ACCURACY] = totals[lane].hits / totals[lane].responses;
        value[FIGURE_LOG_LOSS] = totals[lane].loss / totals[lane].responses;
        value[FIGURE_RMSE] = sqrt(totals[lane].squared_error / totals[lane].responses);
    }
}

static void resample_block(void *context, int worker, int workers __attribute__((unused))) {
    Bootstrap *bootstrap = context;
    int block = bootstrap->next_block + worker, students = bootstrap->students;
    if (block >= bootstrap->blocks)
        return;
    float *weights = bootstrap->weights + (size_t)worker * students * LANES;
    memset(weights, 0, (size_t)students * LANES * sizeof *weights);
    for (int lane = 0; lane < LANES; lane++) {
        int sample = block * LANES + lane;
        Random random = random_seeded(bootstrap->seed, sample);
        for (int draw = 0; draw < students; draw++)
            weights[(size_t)(sample ? random_below(&random, students) : draw) * LANES + lane]++;
    }
    for (int which = 0; which < 2; which++)
        weigh_side(bootstrap, block, which, weights);
}

static double quantile(const double *sorted, int count, double share) {
    double place = share * (count - 1);
    int below = (int)place, above = MIN(below + 1, count - 1);
    return sorted[below] + (place - below) * (sorted[above] - sorted[below]);
}

static Difference summarise(const Bootstrap *bootstrap, Figure figure, int resamples,
                            double *gaps) {
    Difference difference = {
        {bootstrap->values[0][0][figure], bootstrap->values[0][1][figure]}, NAN, NAN, NAN};
    int count = 0, not_above = 0, not_below = 0;
    for (int sample = 1; sample <= resamples; sample++) {
        double gap = bootstrap->values[sample][0][figure] - bootstrap->values[sample][1][figure];
        if (isnan(gap))
            continue;
        gaps[count++] = gap;
        not_above += gap <= 0;
        not_below += gap >= 0;
    }
    if (!count)
        return difference;
    qsort(gaps, count, sizeof *gaps, ascending);
    difference.low = quantile(gaps, count, 0.025);
    difference.high = quantile(gaps, count, 0.975);
    difference.p_value = fmin(1, 2.0 * (MIN(not_above, not_below) + 1) / (count + 1));
    return difference;
}

bool bootstrap_pairs(const Pairs *pairs, int resamples, int seed,
                     Difference differences[static FIGURE_COUNT], Progress *progress,
                     Error *error) {
    Pool *pool = pool_create(MIN(pool_cores(), POOL_MOST_THREADS), error);
    if (!pool)
        return false;
    Arena arena = {0};
    Bootstrap bootstrap = {.students = pairs->students,
                           .seed = seed,
                           .count = pairs->first[pairs->students],
                           .blocks = resamples / LANES + 1};
    for (int which = 0; which < 2; which++)
        bootstrap.sides[which] = (Side){ARENA_NEW(&arena, Ranked, bootstrap.count),
                                        ARENA_NEW(&arena, Sums, pairs->students)};
    bootstrap.weights = ARENA_NEW(&arena, float, (size_t)pool_size(pool) * pairs->students * LANES);
    bootstrap.values = arena_alloc(&arena, bootstrap.blocks * LANES, sizeof *bootstrap.values);
    double *gaps = ARENA_NEW(&arena, double, resamples);
    bool ok = arena_ok(&arena, error);
    progress_begin(progress, _("Resampling students"), bootstrap.blocks);
    for (int which = 0; ok && which < 2; which++)
        prepare_side(pairs, pairs->p[which], &bootstrap.sides[which]);
    for (; ok && bootstrap.next_block < bootstrap.blocks; bootstrap.next_block += pool_size(pool)) {
        pool_run(pool, resample_block, &bootstrap);
        ok = progress_update(progress, bootstrap.next_block, error);
    }
    for (int figure = 0; ok && figure < FIGURE_COUNT; figure++)
        differences[figure] = summarise(&bootstrap, figure, resamples, gaps);
    arena_free(&arena);
    pool_free(pool);
    return ok;
}
