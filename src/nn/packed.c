/* The recurrent step's product: a few rows times weights that were laid out once. */
#include "base/numeric.h"
#include "nn/kernels.h"

#include <cblas.h>

enum { PANEL = 64, MOST_ROWS = 6 };

PackedMatrix packed_matrix(Tape *tape, const float *values, int k, int n, bool transposed) {
    size_t size = (size_t)(n + PANEL - 1) / PANEL * PANEL * k;
    float *panels = n % PANEL ? TAPE_ZEROED(tape, float, size) : TAPE_NEW(tape, float, size);
    for (int start = 0; start < n; start += PANEL) {
        int width = MIN(PANEL, n - start);
        float *panel = panels + (size_t)start * k;
        if (transposed)
            cblas_somatcopy(CblasRowMajor, CblasTrans, width, k, 1, values + (size_t)start * k, k,
                            panel, PANEL);
        for (size_t i = 0; !transposed && i < (size_t)k; i++)
            memcpy(panel + i * PANEL, values + i * n + start, width * sizeof(float));
    }
    return (PackedMatrix){k, n, panels};
}

#define UNROLLED _Pragma("GCC unroll 8")

/* Defines the product for one vector size. A tile of up to six rows by `vectors` vectors stays
 * in registers for the whole sum. */
// NOLINTBEGIN(bugprone-macro-parentheses): `target` is an attribute
#define DEFINE_MULTIPLY(name, target, lanes, vectors)                                              \
    typedef float name##Vector __attribute__((vector_size((lanes)*4), aligned(4), may_alias));     \
                                                                                                   \
    target INLINE void name##_tile(const float *a, int rows, int k, const float *b, float *c,      \
                                   int n, int columns) {                                           \
        name##Vector sums[MOST_ROWS][vectors] = {0};                                               \
        for (int i = 0; i < k; i++) {                                                              \
            const name##Vector *line = (const name##Vector *)(b + (size_t)i * PANEL);              \
            UNROLLED for (int r = 0; r < rows; r++) {                                              \
                UNROLLED for (int v = 0; v < (vectors); v++) sums[r][v] += a[r * k + i] * line[v]; \
            }                                                                                      \
        }                                                                                          \
        UNROLLED for (int r = 0; r < rows; r++) {                                                  \
            UNROLLED for (int v = 0; v < (vectors); v++) {                                         \
                float *to = c + r * n + v * (lanes);                                               \
                name##Vector sum = sums[r][v];                                                     \
                if (columns >= (v + 1) * (lanes))                                                  \
                    *(name##Vector *)to += sum;                                                    \
                else                                                                               \
                    add_some(to, (const float *)&sum, columns - v * (lanes));                      \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    target static void name(const float *a, int rows, const PackedMatrix *b, float *c) {           \
        int k = b->k, n = b->n;                                                                    \
        for (int j = 0; j < n; j += (lanes) * (vectors)) {                                         \
            const float *panel = b->panels + (size_t)(j - j % PANEL) * k + j % PANEL;              \
            int r = 0;                                                                             \
            for (; r + MOST_ROWS <= rows && rows - r != 8; r += MOST_ROWS)                         \
                name##_tile(a + r * k, MOST_ROWS, k, panel, c + r * n + j, n, n - j);              \
            for (; r + 4 <= rows; r += 4)                                                          \
                name##_tile(a + r * k, 4, k, panel, c + r * n + j, n, n - j);                      \
            for (; r + 2 <= rows; r += 2)                                                          \
                name##_tile(a + r * k, 2, k, panel, c + r * n + j, n, n - j);                      \
            if (r < rows)                                                                          \
                name##_tile(a + r * k, 1, k, panel, c + r * n + j, n, n - j);                      \
        }                                                                                          \
    }

__attribute__((noinline)) static void add_some(float *to, const float *from, int count) {
    for (int i = 0; i < count; i++)
        to[i] += from[i];
}

DEFINE_MULTIPLY(multiply_anywhere, , 4, 2)
#ifdef __x86_64__
DEFINE_MULTIPLY(multiply_avx2, __attribute__((target("avx2,fma"))), 8, 2)
DEFINE_MULTIPLY(multiply_avx512, __attribute__((target("avx512f"))), 16, 4)
#endif
// NOLINTEND(bugprone-macro-parentheses)

void packed_multiply(const float *a, int rows, const PackedMatrix *b, float *c) {
    void (*multiply)(const float *, int, const PackedMatrix *, float *) = multiply_anywhere;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        multiply = multiply_avx512;
    else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        multiply = multiply_avx2;
#endif
    multiply(a, rows, b, c);
}
