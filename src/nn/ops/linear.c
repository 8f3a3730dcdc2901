#include "base/numeric.h"
#include "nn/kernels.h"

#include <assert.h>

typedef struct {
    Tensor *inputs[MOST_LINEAR_INPUTS + 1], *weight, *start;
    Activation activation;
    const float *slopes;
} Saved;

VECTORISED static void add_rows(float *sum, const float *rows, int count, int cols) {
    for (int r = 0; r < count; r++)
        add_scaled(sum, 1, rows + (size_t)r * cols, cols);
}

VECTORISED static void repeat_row(float *rows, const float *row, int count, int cols) {
    for (int r = 0; r < count; r++, rows += cols)
        SIMD for (int i = 0; i < cols; i++) rows[i] = row[i];
}

static void backward(Tape *tape, const Tensor *out, const void *context) {
    const Saved *saved = context;
    Tensor *weight = saved->weight, *start = saved->start;
    activation_backward(saved->activation, out->value, saved->slopes, out->grad, tensor_size(out));
    int at = 0;
    for (Tensor *const *input = saved->inputs; *input; at += (*input++)->cols) {
        Tensor *x = *input;
        if (!weight->constant)
            matmul("TN", x->cols, out->cols, out->rows, x->value, out->grad, 1,
                   tape_grad(tape, weight) + (size_t)at * out->cols);
        if (!x->constant) {
            float keep, *grad = tape_grad_keeping(tape, x, &keep);
            matmul("NT", x->rows, x->cols, out->cols, out->grad, tensor_row(weight, at), keep,
                   grad);
        }
    }
    if (start && start->rows == out->rows)
        grad_accumulate(tape, start, out->grad);
    else if (start && !start->constant)
        add_rows(tape_grad(tape, start), out->grad, out->rows, out->cols);
}

Tensor *op_linear(Tape *tape, Tensor *const *inputs, Tensor *weight, Tensor *start,
                  Activation activation) {
    Saved saved = {.weight = weight, .start = start, .activation = activation};
    Tensor *out = tape_tensor(tape, inputs[0]->rows, weight->cols);
    out->constant = weight->constant && (!start || start->constant);
    if (start && start->rows == out->rows)
        memcpy(out->value, start->value, tensor_size(out) * sizeof(float));
    else if (start)
        repeat_row(out->value, start->value, out->rows, out->cols);
    int at = 0;
    for (int i = 0; inputs[i]; at += inputs[i++]->cols) {
        assert(i < MOST_LINEAR_INPUTS && inputs[i]->rows == out->rows);
        saved.inputs[i] = inputs[i];
        out->constant &= inputs[i]->constant;
        matmul("NN", out->rows, out->cols, inputs[i]->cols, inputs[i]->value,
               tensor_row(weight, at), start || i, out->value);
    }
    assert(at == weight->rows);
    saved.slopes = activation_forward(tape, activation, out->value, tensor_size(out));
    tape_record(tape, out, backward, &saved, sizeof saved);
    return out;
}
