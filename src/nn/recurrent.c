/* What the recurrent ops share: the LSTM cell, and moving along packed lanes. */
#include "base/numeric.h"
#include "nn/kernels.h"

/* A row's gates are four blocks of N: input, forget, output, candidate. */
VECTORISED static void cells_forward(int rows, int n, float *gates, const float *c_before, float *c,
                                     float *tanh_c, float *h) {
    for (int at = 0; at < rows * n; at += n, gates += 4 * n) {
        SIMD for (int i = 0; i < 3 * n; i++) gates[i] = sigmoid(gates[i]);
        SIMD for (int i = 0; i < n; i++) {
            gates[3 * n + i] = fast_tanh(gates[3 * n + i]);
            c[at + i] = gates[n + i] * c_before[at + i] + gates[i] * gates[3 * n + i];
        }
        SIMD for (int i = 0; i < n; i++) {
            tanh_c[at + i] = fast_tanh(c[at + i]);
            h[at + i] = gates[2 * n + i] * tanh_c[at + i];
        }
    }
}

void lstm_cells_forward(int rows, int width, float *gates, const float *c_before, float *c,
                        float *tanh_c, float *h) {
    cells_forward(rows, width, gates, c_before, c, tanh_c, h);
}

/* With t = tanh(c'), c' has the gradient d = (its own) + (that of h') o (1 - t^2). The gates then
 * get d g, d c, (that of h') t and d i, each times its activation's slope, and c gets d f. */
VECTORISED static void cells_backward(int rows, int n, float *gates, const float *c_before,
                                      const float *tanh_c, const float *h_grad, float *c_grad) {
    for (int at = 0; at < rows * n; at += n, gates += 4 * n) {
        SIMD for (int i = 0; i < n; i++) {
            float input = gates[i], forget = gates[n + i], output = gates[2 * n + i];
            float candidate = gates[3 * n + i], squashed = tanh_c[at + i];
            float cell = c_grad[at + i] + h_grad[at + i] * output * (1 - squashed * squashed);
            gates[i] = cell * candidate * input * (1 - input);
            gates[n + i] = cell * c_before[at + i] * forget * (1 - forget);
            gates[2 * n + i] = h_grad[at + i] * squashed * output * (1 - output);
            gates[3 * n + i] = cell * input * (1 - candidate * candidate);
            c_grad[at + i] = cell * forget;
        }
    }
}

void lstm_cells_backward(int rows, int width, float *gates, const float *c_before,
                         const float *tanh_c, const float *h_grad, float *c_grad) {
    cells_backward(rows, width, gates, c_before, tanh_c, h_grad, c_grad);
}

void lanes_continue(const Packing *packing, int step, int width, const float *from, float *to) {
    int lanes = packing_width(packing, step);
    if (from != to)
        memcpy(to, from, (size_t)lanes * width * sizeof(float));
    for (int lane = 0; lane < lanes; lane++)
        if (!packing->position[packing->first[step] + lane])
            memset(to + lane * width, 0, width * sizeof(float));
}
