#include "tag/row_sums.h"

#include "base/numeric.h"

enum { STRIP = 64 }; /* columns whose sums stay in registers */

/* Sums a strip of every row, and asks memory for the next strip. Shifts take every fourth weight
 * from a vector of them, which is quick on any processor. So lane k of part 4 v + b is column
 * 4 (lanes v + k) + b. */
// NOLINTBEGIN(bugprone-macro-parentheses): `target` is an attribute
#define DEFINE_SUM_STRIP(name, target, lanes)                                                      \
    target static void name(const ScaledRows *rows, size_t column, float *sums) {                  \
        typedef float Floats __attribute__((vector_size(4 * (lanes))));                            \
        typedef int32_t Ints __attribute__((vector_size(4 * (lanes))));                            \
        typedef uint32_t Quads __attribute__((vector_size(4 * (lanes)), aligned(1), may_alias));   \
        Floats parts[STRIP / (lanes)] = {0};                                                       \
        size_t ahead = MIN(2 * STRIP, rows->width - column) - 1;                                   \
        for (int i = 0; i < rows->count; i++) {                                                    \
            const int8_t *row = rows->weights + rows->numbers[i] * rows->width + column;           \
            __builtin_prefetch(row + ahead);                                                       \
            _Pragma("GCC unroll 8") for (int p = 0; p < STRIP / (lanes); p++) {                    \
                Ints raised = (Ints)(((const Quads *)row)[p / 4] << (24 - p % 4 * 8));             \
                parts[p] += rows->factors[i] * __builtin_convertvector(raised >> 24, Floats);      \
            }                                                                                      \
        }                                                                                          \
        _Pragma("GCC unroll 64") for (int k = 0; k < STRIP; k++) sums[column + k] =                \
            parts[k / (4 * (lanes)) * 4 + k % 4][k / 4 % (lanes)];                                 \
    }

DEFINE_SUM_STRIP(sum_strip_8, VECTORISED, 8)
#if defined(__x86_64__) && !defined(KTLAB_PLAIN_KERNELS)
DEFINE_SUM_STRIP(sum_strip_16, __attribute__((target("avx512f"))), 16)
#define SUM_STRIP (__builtin_cpu_supports("avx512f") ? sum_strip_16 : sum_strip_8)
#else
#define SUM_STRIP sum_strip_8
#endif
// NOLINTEND(bugprone-macro-parentheses)

static VECTORISED void sum_narrow(const ScaledRows *rows, float *sums) {
    size_t width = rows->width;
    memset(sums, 0, width * sizeof *sums);
    for (int i = 0; i < rows->count; i++) {
        const int8_t *row = rows->weights + rows->numbers[i] * width;
        float factor = rows->factors[i];
        SIMD for (size_t k = 0; k < width; k++) sums[k] += factor * (float)row[k];
    }
}

void row_sums(const ScaledRows *rows, float *sums) {
    if (rows->width < STRIP)
        sum_narrow(rows, sums);
    else /* the last strip may overlap the one before it */
        for (size_t column = 0; column < rows->width; column += STRIP)
            SUM_STRIP(rows, MIN(column, rows->width - STRIP), sums);
}
