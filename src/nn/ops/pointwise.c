/* Ops that treat each value, or each row, on its own. */
#include "base/numeric.h"
#include "nn/kernels.h"

#include <assert.h>

typedef struct {
    Tensor *a, *b;
} Operands;

static Tensor *combined(Tape *tape, Tensor *a, Tensor *b, int cols, Backward *backward) {
    assert(a->rows == b->rows && a->cols == b->cols);
    Tensor *out = tape_tensor(tape, a->rows, cols);
    out->constant = a->constant && b->constant;
    tape_record(tape, out, backward, &(Operands){a, b}, sizeof(Operands));
    return out;
}

VECTORISED static void add(float *out, const float *a, const float *b, size_t count) {
    SIMD for (size_t i = 0; i < count; i++) out[i] = a[i] + b[i];
}

static void add_backward(Tape *tape, const Tensor *out, const void *context) {
    const Operands *pair = context;
    grad_accumulate(tape, pair->a, out->grad);
    grad_accumulate(tape, pair->b, out->grad);
}

Tensor *op_add(Tape *tape, Tensor *a, Tensor *b) {
    Tensor *out = combined(tape, a, b, a->cols, add_backward);
    add(out->value, a->value, b->value, tensor_size(out));
    return out;
}

VECTORISED static void multiply(float *out, bool keep, const float *a, const float *b,
                                size_t count) {
    if (keep)
        SIMD for (size_t i = 0; i < count; i++) out[i] += a[i] * b[i];
    else
        SIMD for (size_t i = 0; i < count; i++) out[i] = a[i] * b[i];
}

static void multiply_backward(Tape *tape, const Tensor *out, const void *context) {
    const Operands *pair = context;
    Tensor *factors[] = {pair->a, pair->b};
    for (int i = 0; i < 2; i++) {
        if (factors[i]->constant)
            continue;
        float keep, *grad = tape_grad_keeping(tape, factors[i], &keep);
        multiply(grad, keep, out->grad, factors[1 - i]->value, tensor_size(out));
    }
}

Tensor *op_multiply(Tape *tape, Tensor *a, Tensor *b) {
    Tensor *out = combined(tape, a, b, a->cols, multiply_backward);
    multiply(out->value, false, a->value, b->value, tensor_size(out));
    return out;
}

VECTORISED static void dot_rows(const Tensor *a, const Tensor *b, float *out) {
    for (int r = 0; r < a->rows; r++)
        out[r] = dot(tensor_row(a, r), tensor_row(b, r), a->cols);
}

VECTORISED static void add_scaled_rows(float *sums, const float *scales, const Tensor *x) {
    for (int r = 0; r < x->rows; r++)
        add_scaled(sums + (size_t)r * x->cols, scales[r], tensor_row(x, r), x->cols);
}

static void row_dot_backward(Tape *tape, const Tensor *out, const void *context) {
    const Operands *pair = context;
    if (!pair->a->constant)
        add_scaled_rows(tape_grad(tape, pair->a), out->grad, pair->b);
    if (!pair->b->constant)
        add_scaled_rows(tape_grad(tape, pair->b), out->grad, pair->a);
}

Tensor *op_row_dot(Tape *tape, Tensor *a, Tensor *b) {
    Tensor *out = combined(tape, a, b, 1, row_dot_backward);
    dot_rows(a, b, out->value);
    return out;
}

static Tensor *copy_of(Tape *tape, const Tensor *x) {
    Tensor *out = tape_tensor(tape, x->rows, x->cols);
    out->constant = x->constant;
    memcpy(out->value, x->value, tensor_size(x) * sizeof(float));
    return out;
}

typedef struct {
    Tensor *x;
    Activation activation;
    float *slopes;
} Activated;

static void activate_backward(Tape *tape, const Tensor *out, const void *context) {
    const Activated *saved = context;
    activation_backward(saved->activation, out->value, saved->slopes, out->grad, tensor_size(out));
    grad_accumulate(tape, saved->x, out->grad);
}

Tensor *op_activate(Tape *tape, Tensor *x, Activation activation) {
    Tensor *out = copy_of(tape, x);
    Activated saved = {x, activation, activation_slopes(tape, activation, tensor_size(out))};
    activation_forward(activation, out->value, saved.slopes, tensor_size(out));
    tape_record(tape, out, activate_backward, &saved, sizeof saved);
    return out;
}

VECTORISED static void softmax_rows(Tensor *x) {
    for (int r = 0; r < x->rows; r++)
        softmax(tensor_row(x, r), x->cols);
}

VECTORISED static void softmax_rows_backward(const Tensor *out) {
    for (int r = 0; r < out->rows; r++) {
        float *p = tensor_row(out, r), *grad = tensor_grad_row(out, r);
        float mean = dot(p, grad, out->cols);
        SIMD for (int i = 0; i < out->cols; i++) grad[i] = p[i] * (grad[i] - mean);
    }
}

static void softmax_backward(Tape *tape, const Tensor *out, const void *context) {
    softmax_rows_backward(out);
    grad_accumulate(tape, *(Tensor *const *)context, out->grad);
}

Tensor *op_softmax(Tape *tape, Tensor *x) {
    Tensor *out = copy_of(tape, x);
    softmax_rows(out);
    tape_record(tape, out, softmax_backward, &x, sizeof x);
    return out;
}
