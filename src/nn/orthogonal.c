/* Newton-Schulz iteration: with G = X'X, X becomes X (a + b G + c G G). That applies the polynomial
 * a s + b s^3 + c s^5 to each singular value s. X starts with norm 1, and is turned if need be so
 * that G is the smaller square. */
#include "nn/orthogonal.h"

#include "base/numeric.h"
#include "nn/product.h"

#include <cblas.h>

/* Jordan et al.'s. They raise small values steeply, and leave all between about 0.7 and 1.2. */
static const float A = 3.4445f, B = -4.7750f, C = 2.0315f;
enum { ROUNDS = 5 };

size_t orthogonal_scratch_size(int rows, int cols) {
    return 4 * (size_t)rows * cols;
}

void orthogonalise(float *matrix, int rows, int cols, float *scratch) {
    int m = MAX(rows, cols), n = MIN(rows, cols), size = m * n;
    float *x = scratch, *next = x + size, *gram = next + size, *factor = gram + n * n;
    float scale = 1 / (sqrtf(dot(matrix, matrix, size)) + 1e-20f);
    cblas_somatcopy(CblasRowMajor, rows < cols ? CblasTrans : CblasNoTrans, rows, cols, scale,
                    matrix, cols, x, n);
    for (int round = 0; round < ROUNDS; round++) {
        product_run((Product){n, n, m, x, 1, n, x, n, gram, n, false});
        product_run((Product){n, n, n, gram, n, 1, gram, n, factor, n, false});
        SIMD for (int i = 0; i < n * n; i++) factor[i] = B * gram[i] + C * factor[i];
        for (int i = 0; i < n; i++)
            factor[i * n + i] += A;
        product_run((Product){m, n, n, x, n, 1, factor, n, next, n, false});
        float *spent = x;
        x = next;
        next = spent;
    }
    cblas_somatcopy(CblasRowMajor, rows < cols ? CblasTrans : CblasNoTrans, m, n, 1, x, n, matrix,
                    cols);
}
