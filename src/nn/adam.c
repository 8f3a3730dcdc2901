#include "nn/adam.h"

#include "base/numeric.h"
#include "nn/orthogonal.h"

#include <stdlib.h>

/* Kingma and Ba's usual constants. */
static const float MEAN_KEPT = 0.9f, VARIANCE_KEPT = 0.999f, EPSILON = 1e-8f;

/* Workers take turns by blocks of rows, so they seldom share a cache line. */
enum { BLOCK_ROWS = 16 };

typedef struct {
    Adam *adam;
    Tape *tapes;
    double squares[POOL_MOST_THREADS];
    float clipping, step_size, variance_scale;
} AdamStep;

bool adam_init(Adam *adam, Params *params, AdamSettings settings, Error *error) {
    *adam = (Adam){settings, params, .mean = params_new_block(params),
                   .variance = params_new_block(params)};
    size_t scratch = 0;
    for (const Param *param = params->items; param < params->items + params->count; param++)
        scratch += param->orthogonal ? orthogonal_scratch_size(param->rows, param->cols) : 0;
    if (scratch && !(adam->scratch = memory_large(scratch * sizeof(float))))
        return error_memory(error);
    if (settings.averaging > 0) {
        adam->average = params_new_block(params);
        adam->averaged_at = calloc(params->rows + 1, sizeof *adam->averaged_at);
        if (!adam->average || !adam->averaged_at)
            return error_memory(error);
        memcpy(adam->average, params->values, params->size * sizeof(float));
    }
    return (adam->mean && adam->variance) || error_memory(error);
}

void adam_free(Adam *adam) {
    free(adam->scratch);
    free(adam->mean);
    free(adam->variance);
    free(adam->average);
    free(adam->averaged_at);
    *adam = (Adam){0};
}

/* Visits the rows that one worker owns. */
// NOLINTBEGIN(bugprone-macro-parentheses): `param` and `row` are names to declare
#define EACH_OWN_ROW(params, param, row, worker, workers)                                          \
    for (const Param *param = (params)->items; param < (params)->items + (params)->count; param++) \
        for (int block = (worker)*BLOCK_ROWS; !param->frozen && block < param->rows;               \
             block += (workers)*BLOCK_ROWS)                                                        \
            for (int row = block, end = MIN(block + BLOCK_ROWS, param->rows); row < end; row++)
// NOLINTEND(bugprone-macro-parentheses)

VECTORISED static double gather_rows(const Params *params, Tape *tapes, int worker, int workers) {
    double squares = 0;
    EACH_OWN_ROW(params, param, row, worker, workers) {
        size_t flag = param->first_row + row, at = param->offset + (size_t)row * param->cols;
        float *sum = tapes[0].grads + at;
        for (int other = 1; other < workers; other++) {
            if (!tapes[other].touched[flag])
                continue;
            float *grad = tapes[other].grads + at;
            SIMD for (int i = 0; i < param->cols; i++) {
                sum[i] += grad[i];
                grad[i] = 0;
            }
            tapes[other].touched[flag] = 0;
            tapes[0].touched[flag] = 1;
        }
        if (tapes[0].touched[flag])
            squares += dot(sum, sum, param->cols);
    }
    return squares;
}

static void gather(void *context, int worker, int workers) {
    AdamStep *step = context;
    step->squares[worker] = gather_rows(step->adam->params, step->tapes, worker, workers);
}

/* Brings a row's average to `step`; the row has not changed since it was last averaged.
 * Early steps keep less, so that the starting weights fade at once: the average spans about the
 * last ninth of the steps or, with the noisier orthogonal ones, the last third. */
INLINE void average_row(Adam *adam, const Param *param, int row, int64_t step) {
    int64_t *reached = &adam->averaged_at[param->first_row + row];
    if (*reached == step)
        return;
    float kept =
        MIN(adam->settings.averaging, (float)step / (float)(step + (adam->scratch ? 3 : 9)));
    if (step - *reached > 1)
        kept = powf(kept, (float)(step - *reached));
    *reached = step;
    size_t at = param->offset + (size_t)row * param->cols;
    const float *value = adam->params->values + at;
    float *average = adam->average + at;
    SIMD for (int i = 0; i < param->cols; i++) average[i] =
        value[i] + kept * (average[i] - value[i]);
}

/* A large table's touched rows are scattered, and the processor cannot guess the next. */
enum { CACHED_ROWS = 1024, BLOCKS_AHEAD = 2 };

INLINE void prefetch_row(const Adam *adam, const Param *param, int row) {
    size_t at = param->offset + (size_t)row * param->cols;
    prefetch(adam->mean + at, param->cols);
    prefetch(adam->variance + at, param->cols);
    prefetch(adam->params->values + at, param->cols);
    if (adam->average)
        prefetch(adam->average + at, param->cols);
}

VECTORISED static void update_rows(const AdamStep *step, int worker, int workers) {
    Adam *adam = step->adam;
    Tape *tape = step->tapes;
    float clipping = step->clipping, size = step->step_size, scale = step->variance_scale;
    EACH_OWN_ROW(adam->params, param, row, worker, workers) {
        int ahead = row + workers * BLOCK_ROWS * BLOCKS_AHEAD;
        if (param->rows > CACHED_ROWS && ahead < param->rows &&
            tape->touched[param->first_row + ahead])
            prefetch_row(adam, param, ahead);
        if (param->orthogonal || !tape->touched[param->first_row + row])
            continue;
        tape->touched[param->first_row + row] = 0;
        if (adam->average)
            average_row(adam, param, row, adam->steps - 1);
        size_t at = param->offset + (size_t)row * param->cols;
        float *value = adam->params->values + at, *grad = tape->grads + at;
        float *mean = adam->mean + at, *variance = adam->variance + at;
        float kept = param->rows > 1 ? 1 - adam->settings.rate * adam->settings.decay : 1;
        SIMD for (int i = 0; i < param->cols; i++) {
            float g = grad[i] * clipping;
            grad[i] = 0;
            mean[i] = MEAN_KEPT * mean[i] + (1 - MEAN_KEPT) * g;
            variance[i] = VARIANCE_KEPT * variance[i] + (1 - VARIANCE_KEPT) * g * g;
            value[i] = kept * value[i] - size * mean[i] / (sqrtf(variance[i] * scale) + EPSILON);
        }
    }
}

/* Nesterov momentum, made orthogonal, and scaled so that its values are as large as Adam's usually
 * are: about a fifth of the rate (Liu et al. 2025). */
VECTORISED static void update_matrix(const AdamStep *step, const Param *param, float *scratch) {
    Adam *adam = step->adam;
    float *value = param_row(adam->params, param, 0), *grad = step->tapes->grads + param->offset;
    float *mean = adam->mean + param->offset, rate = adam->settings.rate, clipping = step->clipping;
    int size = param->rows * param->cols;
    for (int row = 0; adam->average && row < param->rows; row++)
        average_row(adam, param, row, adam->steps - 1);

    SIMD for (int i = 0; i < size; i++) {
        mean[i] = MEAN_KEPT * mean[i] + (1 - MEAN_KEPT) * clipping * grad[i];
        grad[i] = MEAN_KEPT * mean[i] + (1 - MEAN_KEPT) * clipping * grad[i];
    }
    orthogonalise(grad, param->rows, param->cols, scratch);
    float kept = 1 - rate * adam->settings.decay,
          length = 0.2f * rate * sqrtf((float)MAX(param->rows, param->cols));
    SIMD for (int i = 0; i < size; i++) {
        value[i] = kept * value[i] - length * grad[i];
        grad[i] = 0;
    }
    memset(step->tapes->touched + param->first_row, 0, param->rows);
}

/* Each matrix goes to the worker with the least so far. */
static void update_matrices(const AdamStep *step, int worker, int workers) {
    const Params *params = step->adam->params;
    size_t loads[POOL_MOST_THREADS] = {0}, scratch = 0;
    for (const Param *param = params->items; param < params->items + params->count; param++) {
        if (!param->orthogonal || param->frozen)
            continue;
        int least = 0;
        for (int other = 1; other < workers; other++)
            least = loads[other] < loads[least] ? other : least;
        loads[least] += param_bytes(param);
        if (least == worker)
            update_matrix(step, param, step->adam->scratch + scratch);
        scratch += orthogonal_scratch_size(param->rows, param->cols);
    }
}

static void update(void *context, int worker, int workers) {
    update_rows(context, worker, workers);
    update_matrices(context, worker, workers);
}

bool adam_step(Adam *adam, Tape *tapes, Pool *pool) {
    AdamStep step = {.adam = adam, .tapes = tapes};
    pool_run(pool, gather, &step);
    double squares = 0;
    for (int worker = 0; worker < pool_size(pool); worker++)
        squares += step.squares[worker];
    if (!isfinite(squares))
        return false;
    double steps = (double)++adam->steps;

    step.clipping = (float)MIN(1, adam->settings.clip / sqrt(squares + 1e-30));
    step.step_size = (float)(adam->settings.rate / (1 - pow(MEAN_KEPT, steps)));
    step.variance_scale = (float)(1 / (1 - pow(VARIANCE_KEPT, steps)));
    pool_run(pool, update, &step);
    return true;
}

float *adam_result(Adam *adam) {
    if (!adam->average)
        return adam->params->values;
    EACH_OWN_ROW(adam->params, param, row, 0, 1) {
        average_row(adam, param, row, adam->steps);
    }
    const Params *params = adam->params;
    for (const Param *param = params->items; param < params->items + params->count; param++)
        if (param->frozen)
            memcpy(adam->average + param->offset, param_row(params, param, 0), param_bytes(param));
    return adam->average;
}
