#include "nn/kernels.h"

#include "base/numeric.h"

#include <cblas.h>

typedef struct {
    int m, n, k;
} Tile;

/* OpenBLAS's AVX-512 kernels run a product of up to a million terms without copying its operands,
 * and so up to a third faster. Its other kernels copy them for each call, and do better on few. */
static bool prefers_tiles(void) {
    return strstr("SkylakeX Cooperlake SapphireRapids", openblas_get_corename());
}

int matmul_block_rows(void) {
    return prefers_tiles() ? 96 : 384;
}

static void multiply_in_tiles(bool turned, Tile whole, Tile tile, const float *a, const float *b,
                              float keep, float *c) {
    size_t n = whole.n, a_width = turned ? whole.m : whole.k;
    for (int k = 0; k < whole.k; k += tile.k)
        for (int i = 0; i < whole.m; i += tile.m)
            for (int j = 0; j < whole.n; j += tile.n)
                cblas_sgemm(CblasRowMajor, turned ? CblasTrans : CblasNoTrans, CblasNoTrans,
                            MIN(tile.m, whole.m - i), MIN(tile.n, whole.n - j),
                            MIN(tile.k, whole.k - k), 1,
                            a + (turned ? k * a_width + i : i * a_width + k), (int)a_width,
                            b + k * n + j, whole.n, k ? 1 : keep, c + i * n + j, whole.n);
}

void matmul(int m, int n, int k, const float *a, const float *b, float keep, float *c) {
    Tile whole = {m, n, k};
    multiply_in_tiles(false, whole, prefers_tiles() ? (Tile){96, 64, 128} : whole, a, b, keep, c);
}

void matmul_add_turned(int m, int n, int k, const float *a, const float *b, float *c) {
    Tile whole = {m, n, k};
    multiply_in_tiles(true, whole, prefers_tiles() ? (Tile){128, 64, 96} : whole, a, b, 1, c);
}

const float *transpose(Tape *tape, const float *values, int rows, int cols) {
    float *turned = TAPE_NEW(tape, float, (size_t)rows *cols);
    cblas_somatcopy(CblasRowMajor, CblasTrans, rows, cols, 1, values, cols, turned, rows);
    return turned;
}

#define EACH(statement) SIMD for (size_t i = 0; i < count; i++) statement

VECTORISED static void activate(Activation activation, float *x, float *slopes, size_t count) {
    if (activation == TANH) {
        EACH(x[i] = fast_tanh(x[i]));
    } else if (activation == SIGMOID) {
        EACH(x[i] = sigmoid(x[i]));
    } else if (activation == RELU) {
        EACH(x[i] = x[i] < 0 ? 0 : x[i]);
    } else if (activation == SILU && !slopes) {
        EACH(x[i] *= sigmoid(x[i]));
    } else if (activation == SILU) {
        SIMD for (size_t i = 0; i < count; i++) {
            float gate = sigmoid(x[i]);
            x[i] *= gate;
            slopes[i] = gate + x[i] * (1 - gate);
        }
    } else if (activation == SOFTPLUS) {
        for (size_t i = 0; i < count; i++)
            x[i] = softplus(x[i]);
    }
}

float *activation_slopes(Tape *tape, Activation activation, size_t count) {
    return activation == SILU && tape_learns(tape) ? TAPE_NEW(tape, float, count) : NULL;
}

void activation_forward(Activation activation, float *values, float *slopes, size_t count) {
    activate(activation, values, slopes, count);
}

VECTORISED static void deactivate(Activation activation, const float *y, const float *slopes,
                                  float *grad, size_t count) {
    if (activation == TANH) {
        EACH(grad[i] *= 1 - y[i] * y[i]);
    } else if (activation == SIGMOID) {
        EACH(grad[i] *= y[i] * (1 - y[i]));
    } else if (activation == RELU) {
        EACH(grad[i] = y[i] > 0 ? grad[i] : 0);
    } else if (activation == SILU) {
        EACH(grad[i] *= slopes[i]);
    } else if (activation == SOFTPLUS) {
        EACH(grad[i] *= 1 - fast_exp(-y[i]));
    }
}

void activation_backward(Activation activation, const float *values, const float *slopes,
                         float *grad, size_t count) {
    deactivate(activation, values, slopes, grad, count);
}

VECTORISED static void add_to(float *sum, const float *x, size_t count) {
    EACH(sum[i] += x[i]);
}

void grad_accumulate(Tape *tape, Tensor *tensor, const float *grad) {
    if (tensor->constant)
        return;
    float keep, *sum = tape_grad_keeping(tape, tensor, &keep);
    if (keep)
        add_to(sum, grad, tensor_size(tensor));
    else
        memcpy(sum, grad, tensor_size(tensor) * sizeof(float));
}
