/* A product is cut into strips of columns, and each strip into tiles of a few rows. A tile's sums
 * stay in vector registers over the whole of k, so each step loads one line of b, broadcasts one
 * value of a for each row, and does rows x vectors multiply-adds. The widest tile leaves just
 * enough registers for those loads: 6 x 4 of AVX-512's 32, and 6 x 2 of AVX2's 16. */
#include "nn/product.h"

#include "base/numeric.h"

#include <cblas.h>

enum {
    MOST_TILE_ROWS = 8,
    WIDEST_STRIP = 64,
    /* A strip of b is read once for each tile. Rows far apart compete for the same sets of the
     * first-level cache, so it is copied together, this many floats at a time, once enough rows
     * share the cost. */
    COPIED_FLOATS = 8192,
    ROWS_WORTH_A_COPY = 24,
};

/* Does the product's first `columns` columns. */
typedef struct {
    int columns;
    void (*run)(const Product *product);
} Strip;

#define UNROLLED _Pragma("GCC unroll 8")

// NOLINTBEGIN(bugprone-macro-parentheses): `target` is an attribute
#define DEFINE_STRIP(name, target, lanes, vectors, most_rows)                                      \
    typedef float name##Vector __attribute__((vector_size((lanes)*4), aligned(4), may_alias));     \
                                                                                                   \
    target INLINE void name##_tile(const Product *p, int first, int rows) {                        \
        name##Vector sums[MOST_TILE_ROWS][vectors];                                                \
        const float *a = p->a + first * p->a_row, *b = p->b;                                       \
        float *c = p->c + first * p->c_row;                                                        \
        size_t a_row = p->a_row, a_col = p->a_col, b_row = p->b_row, c_row = p->c_row;             \
        UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < (vectors); v++)       \
            sums[r][v] = (name##Vector){0};                                                        \
        for (int left = p->k; left; left--, a += a_col, b += b_row)                                \
            UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < (vectors); v++)   \
                sums[r][v] += a[r * a_row] * ((const name##Vector *)b)[v];                         \
        if (p->add)                                                                                \
            UNROLLED for (int r = 0; r < rows; r++) UNROLLED for (int v = 0; v < (vectors); v++)   \
                sums[r][v] += ((name##Vector *)(c + r * c_row))[v];                                \
        UNROLLED for (int r = 0; r < rows; r++)                                                    \
            UNROLLED for (int v = 0; v < (vectors); v++)((name##Vector *)(c + r * c_row))[v] =     \
                sums[r][v];                                                                        \
    }                                                                                              \
                                                                                                   \
    target static void name(const Product *p) {                                                    \
        int r = 0, m = p->m;                                                                       \
        for (; r + (most_rows) <= m && m - r != (most_rows) + 2; r += (most_rows))                 \
            name##_tile(p, r, most_rows);                                                          \
        for (; r + 4 <= m; r += 4)                                                                 \
            name##_tile(p, r, 4);                                                                  \
        for (; r + 2 <= m; r += 2)                                                                 \
            name##_tile(p, r, 2);                                                                  \
        if (r < m)                                                                                 \
            name##_tile(p, r, 1);                                                                  \
    }

DEFINE_STRIP(plain_8, , 4, 2, 6)
DEFINE_STRIP(plain_4, , 4, 1, 8)
DEFINE_STRIP(plain_1, , 1, 1, 8)
static const Strip PLAIN[] = {{8, plain_8}, {4, plain_4}, {1, plain_1}};

#ifdef __x86_64__
DEFINE_STRIP(avx2_16, __attribute__((target("avx2,fma"))), 8, 2, 6)
DEFINE_STRIP(avx2_8, __attribute__((target("avx2,fma"))), 8, 1, 8)
DEFINE_STRIP(avx512_64, __attribute__((target("avx512f"))), 16, 4, 6)
DEFINE_STRIP(avx512_32, __attribute__((target("avx512f"))), 16, 2, 8)
DEFINE_STRIP(avx512_16, __attribute__((target("avx512f"))), 16, 1, 8)
static const Strip AVX2[] = {{16, avx2_16}, {8, avx2_8}, {4, plain_4}, {1, plain_1}};
static const Strip AVX512[] = {{WIDEST_STRIP, avx512_64},
                               {32, avx512_32},
                               {16, avx512_16},
                               {8, avx2_8},
                               {4, plain_4},
                               {1, plain_1}};
#endif
// NOLINTEND(bugprone-macro-parentheses)

/* Widest first. A build with KTLAB_PLAIN_KERNELS uses only what its compiler flags allow. */
static const Strip *strips_here(void) {
#if defined(__x86_64__) && !defined(KTLAB_PLAIN_KERNELS)
    bool avx512 = __builtin_cpu_supports("avx512f");
    bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    return avx512 ? AVX512 : avx2 ? AVX2 : PLAIN;
#elif defined(__x86_64__)
    return __BIGGEST_ALIGNMENT__ >= 64 ? AVX512 : __BIGGEST_ALIGNMENT__ >= 32 ? AVX2 : PLAIN;
#else
    return PLAIN;
#endif
}

VECTORISED static void copy_strip(float *to, const float *from, size_t step, int rows,
                                  int columns) {
    for (int r = 0; r < rows; r++, to += columns, from += step)
        if (columns % 16)
            SIMD for (int i = 0; i < columns; i++) to[i] = from[i];
        else
            for (int at = 0; at < columns; at += 16)
                SIMD for (int i = at; i < at + 16; i++) to[i] = from[i];
}

static void run_on_copies(const Strip *strip, const Product *whole) {
    _Alignas(64) float copy[COPIED_FLOATS];
    Product part = *whole;
    part.b = copy;
    part.b_row = strip->columns;
    for (int done = 0; done < whole->k; done += part.k, part.add = true) {
        part.k = MIN(whole->k - done, COPIED_FLOATS / strip->columns);
        part.a = whole->a + done * whole->a_col;
        copy_strip(copy, whole->b + done * whole->b_row, whole->b_row, part.k, strip->columns);
        strip->run(&part);
    }
}

void product_run(Product product) {
    bool copies = product.m >= ROWS_WORTH_A_COPY && product.b_row > WIDEST_STRIP && product.k > 16;
    for (const Strip *strip = strips_here(); product.n; strip++) {
        for (int width = strip->columns; product.n >= width;
             product.n -= width, product.b += width, product.c += width) {
            if (copies)
                run_on_copies(strip, &product);
            else
                strip->run(&product);
        }
    }
}

PackedMatrix packed_matrix(Tape *tape, const float *values, int k, int n, bool transposed,
                           int rows) {
    if (!transposed && rows < ROWS_WORTH_A_COPY)
        return (PackedMatrix){k, n, n, values};
    int strip = strips_here()->columns;
    float *strips = TAPE_NEW(tape, float, (size_t)k *n);
    for (int start = 0; start < n; start += strip) {
        int width = MIN(strip, n - start);
        float *to = strips + (size_t)start * k;
        if (transposed)
            cblas_somatcopy(CblasRowMajor, CblasTrans, width, k, 1, values + (size_t)start * k, k,
                            to, width);
        else
            copy_strip(to, values + start, n, k, width);
    }
    return (PackedMatrix){k, n, strip, strips};
}

void packed_multiply(const float *a, int rows, const PackedMatrix *b, float *c) {
    for (int start = 0; start < b->n; start += b->strip) {
        int width = MIN(b->strip, b->n - start);
        product_run((Product){rows, width, b->k, a, b->k, 1, b->strips + (size_t)start * b->k,
                              width, c + start, b->n, true});
    }
}
