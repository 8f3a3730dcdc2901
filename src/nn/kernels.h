/* Arithmetic that several ops share. Matrices are row-major. */
#pragma once

#include "nn/ops.h"
#include "nn/product.h"

/* c = keep * c + a b, where keep is 0 or 1. The product is m x n, summed over k. */
void matmul(int m, int n, int k, const float *a, const float *b, float keep, float *c);

/* c += a b, where a is stored transposed: a weight's gradient from k rows. */
void matmul_add_turned(int m, int n, int k, const float *a, const float *b, float *c);

/* How many rows to take at a time, so that they stay in the cache from one stage to the next. */
enum { MATMUL_BLOCK_ROWS = 96 };

/* The transpose, on the tape. */
const float *transpose(Tape *tape, const float *values, int rows, int cols);

/* Room for what activation_backward needs besides the activated values; NULL if it needs none. */
float *activation_slopes(Tape *tape, Activation activation, size_t count);

/* In place. */
void activation_forward(Activation activation, float *values, float *slopes, size_t count);

/* Turns the gradient of the activated values into that of their inputs, in place. */
void activation_backward(Activation activation, const float *values, const float *slopes,
                         float *grad, size_t count);

/* Adds `grad` to the tensor's gradient, unless it needs none. */
void grad_accumulate(Tape *tape, Tensor *tensor, const float *grad);

/* A dropout mask is a hash of each value's place, so it can be made again and is never stored. */
static inline uint32_t dropout_threshold(float rate) {
    return (uint32_t)(rate * 0x1p32);
}

static inline __attribute__((always_inline)) bool dropout_keeps(uint32_t place,
                                                                uint32_t threshold) {
    place = (place ^ (place >> 16)) * 0x7feb352du;
    place = (place ^ (place >> 15)) * 0x846ca68bu;
    return place >= threshold;
}

/* One LSTM step for `rows` rows of N cells. The 4N gates come as sums and leave activated. */
void lstm_cells_forward(int rows, int width, float *gates, const float *c_before, float *c,
                        float *tanh_c, float *h);

/* `gates` leave as the gradient of their sums. `c_grad` comes as c's and leaves as c_before's. */
void lstm_cells_backward(int rows, int width, float *gates, const float *c_before,
                         const float *tanh_c, const float *h_grad, float *c_grad);

/* Copies a step's lanes, with zeros for those whose sequence starts at that step. */
void lanes_continue(const Packing *packing, int step, int width, const float *from, float *to);
