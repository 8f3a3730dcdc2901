/* What two cores can do, as JSON: GFLOP/s in a large SGEMM, and in bare multiply-adds. */
#include "base/numeric.h"
#include "base/pool.h"
#include "base/progress.h"

#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>

enum { THREADS = 2, TRIES = 5, SIDE = 3072, ROUNDS = 50000000, VECTOR = 16 };

/* Independent sums hide the latency, if they fit in registers: 12 with AVX-512, 6 with AVX2. */
enum { MANY_CHAINS = 12, FEW_CHAINS = 6 };

typedef struct {
    int chains;
    float results[THREADS];
} Spin;

INLINE float multiply_add(int chains, float factor) {
    float sums[MANY_CHAINS * VECTOR], total = 0;
    for (int i = 0; i < chains * VECTOR; i++)
        sums[i] = (float)i;
    for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 12
        for (int chain = 0; chain < chains; chain++)
            SIMD for (int i = 0; i < VECTOR; i++) sums[chain * VECTOR + i] =
                sums[chain * VECTOR + i] * factor + factor;
    }
    for (int i = 0; i < chains * VECTOR; i++)
        total += sums[i];
    return total;
}

VECTORISED static float spin_chains(int chains, float factor) {
    return chains == MANY_CHAINS ? multiply_add(MANY_CHAINS, factor)
                                 : multiply_add(FEW_CHAINS, factor);
}

static void spin_worker(void *context, int worker, int workers) {
    Spin *spin = context;
    spin->results[worker] = spin_chains(spin->chains, 1 / (float)workers);
}

static double fma_rate(Pool *pool) {
    double best = 0;
    for (int i = 0; i < 2 * TRIES; i++) {
        Spin spin = {.chains = i % 2 ? MANY_CHAINS : FEW_CHAINS};
        double start = clock_seconds();
        pool_run(pool, spin_worker, &spin);
        best =
            fmax(best, 2e-9 * THREADS * ROUNDS * spin.chains * VECTOR / (clock_seconds() - start));
    }
    return best;
}

static double sgemm_rate(float *matrices) {
    size_t size = (size_t)SIDE * SIDE;
    for (size_t i = 0; i < 2 * size; i++)
        matrices[i] = (float)(i % 101) / 101 - 0.5f;
    openblas_set_num_threads(THREADS);
    double best = 0;
    for (int i = 0; i < TRIES; i++) {
        double start = clock_seconds();
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, SIDE, SIDE, SIDE, 1, matrices, SIDE,
                    matrices + size, SIDE, 0, matrices + 2 * size, SIDE);
        best = fmax(best, 2e-9 * SIDE * SIDE * SIDE / (clock_seconds() - start));
    }
    return best;
}

int main(void) {
    Error error;
    Pool *pool = pool_create(THREADS, &error);
    float *matrices = calloc((size_t)3 * SIDE * SIDE, sizeof(float));
    bool ok = pool && (matrices || error_memory(&error));
    if (ok) {
        double fma = fma_rate(pool);
        printf("{\"fma\":%.1f,\"sgemm\":%.1f,\"kernels\":\"%s\"}\n", fma, sgemm_rate(matrices),
               openblas_get_corename());
    } else {
        fprintf(stderr, "peak_rates: %s\n", error.message);
    }
    free(matrices);
    pool_free(pool);
    return !ok || fflush(stdout);
}
