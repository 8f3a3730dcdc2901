#include "nn/kernels.h"

#include "base/numeric.h"

#include <cblas.h>

void matmul(const char *form, int m, int n, int k, const float *a, const float *b, float keep,
            float *c) {
    bool a_turned = form[0] == 'T', b_turned = form[1] == 'T';
    if (m && n)
        cblas_sgemm(CblasRowMajor, a_turned ? CblasTrans : CblasNoTrans,
                    b_turned ? CblasTrans : CblasNoTrans, m, n, k, 1, a, a_turned ? m : k, b,
                    b_turned ? k : n, keep, c, n);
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

const float *activation_forward(Tape *tape, Activation activation, float *values, size_t count) {
    float *slopes = activation == SILU && tape_learns(tape) ? TAPE_NEW(tape, float, count) : NULL;
    activate(activation, values, slopes, count);
    return slopes;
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
