#include "nn/kernels.h"

#include "base/numeric.h"

#include <cblas.h>

VECTORISED static void rows_times_column(int m, int k, const float *a, const float *b, float keep,
                                         float *c) {
    for (int r = 0; r < m; r++)
        c[r] = (keep ? c[r] : 0) + dot(a + (size_t)r * k, b, k);
}

void matmul(int m, int n, int k, const float *a, const float *b, float keep, float *c) {
    if (n == 1)
        rows_times_column(m, k, a, b, keep, c);
    else
        product_run((Product){m, n, k, a, k, 1, b, n, c, n, keep != 0});
}

void matmul_add_turned(int m, int n, int k, const float *a, const float *b, float *c) {
    for (size_t done = 0; done < (size_t)k; done += MATMUL_BLOCK_ROWS) {
        int rows = MIN(k - (int)done, MATMUL_BLOCK_ROWS);
        if (n == 1) /* a column lies in memory as a row does */
            product_run((Product){1, m, rows, b + done, 0, 1, a + done * m, m, c, m, true});
        else
            product_run((Product){m, n, rows, a + done * m, 1, m, b + done * n, n, c, n, true});
    }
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
