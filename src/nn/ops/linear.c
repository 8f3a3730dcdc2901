#include "base/numeric.h"
#include "nn/kernels.h"

#include <assert.h>

typedef struct {
    Tensor *inputs[MOST_LINEAR_INPUTS + 1], *weight, *start;
    Activation activation;
    float *slopes;
} LinearSaved;

/* A step of 0 stays on one row: to sum the rows, or to add one to each. */
VECTORISED static void add_rows(float *to, size_t to_step, const float *from, size_t from_step,
                                int count, int cols) {
    for (int r = 0; r < count; r++)
        add_scaled(to + r * to_step, 1, from + r * from_step, cols);
}

static float *slopes_at(const LinearSaved *saved, int row) {
    return saved->slopes ? saved->slopes + (size_t)row * saved->weight->cols : NULL;
}

static void backward(Tape *tape, const Tensor *out, const void *context) {
    const LinearSaved *saved = context;
    Tensor *const *inputs = saved->inputs, *weight = saved->weight, *start = saved->start;
    const float *turned[MOST_LINEAR_INPUTS] = {0};
    float keep[MOST_LINEAR_INPUTS] = {0};
    int n = out->cols, block = MATMUL_BLOCK_ROWS;
    for (int i = 0, at = 0; inputs[i]; at += inputs[i++]->cols) {
        if (inputs[i]->constant)
            continue;
        turned[i] = transpose(tape, tensor_row(weight, at), inputs[i]->cols, n);
        tape_grad_keeping(tape, inputs[i], &keep[i]);
    }
    float *weight_grad = weight->constant ? NULL : tape_grad(tape, weight);
    bool biased = start && start->rows != out->rows && !start->constant;
    float *bias_grad = biased ? tape_grad(tape, start) : NULL;
    for (int row = 0; row < out->rows; row += block) {
        int rows = MIN(block, out->rows - row);
        float *grad = tensor_grad_row(out, row);
        activation_backward(saved->activation, tensor_row(out, row), slopes_at(saved, row), grad,
                            (size_t)rows * n);
        for (int i = 0, at = 0; inputs[i]; at += inputs[i++]->cols) {
            const Tensor *x = inputs[i];
            if (weight_grad)
                matmul_add_turned(x->cols, n, rows, tensor_row(x, row), grad,
                                  weight_grad + (size_t)at * n);
            if (turned[i])
                matmul(rows, x->cols, n, grad, turned[i], keep[i], tensor_grad_row(x, row));
        }
        if (bias_grad)
            add_rows(bias_grad, 0, grad, n, rows, n);
    }
    if (start && start->rows == out->rows)
        grad_accumulate(tape, start, out->grad);
}

static void forward_block(const LinearSaved *saved, Tensor *out, int row, int rows) {
    const Tensor *start = saved->start;
    float *sums = tensor_row(out, row);
    for (int i = 0, at = 0; saved->inputs[i]; at += saved->inputs[i++]->cols)
        matmul(rows, out->cols, saved->inputs[i]->cols, tensor_row(saved->inputs[i], row),
               tensor_row(saved->weight, at), i > 0, sums);
    size_t step = start && start->rows == out->rows ? out->cols : 0;
    if (start)
        add_rows(sums, out->cols, start->value + row * step, step, rows, out->cols);
    activation_forward(saved->activation, sums, slopes_at(saved, row), (size_t)rows * out->cols);
}

Tensor *op_linear(Tape *tape, Tensor *const *inputs, Tensor *weight, Tensor *start,
                  Activation activation) {
    LinearSaved saved = {.weight = weight, .start = start, .activation = activation};
    Tensor *out = tape_tensor(tape, inputs[0]->rows, weight->cols);
    out->constant = weight->constant && (!start || start->constant);
    int width = 0;
    for (int i = 0; inputs[i]; width += inputs[i++]->cols) {
        assert(i < MOST_LINEAR_INPUTS && inputs[i]->rows == out->rows);
        saved.inputs[i] = inputs[i];
        out->constant &= inputs[i]->constant;
    }
    assert(width == weight->rows);
    saved.slopes = activation_slopes(tape, activation, tensor_size(out));
    for (int row = 0, block = MATMUL_BLOCK_ROWS; row < out->rows; row += block)
        forward_block(&saved, out, row, MIN(block, out->rows - row));
    tape_record(tape, out, backward, &saved, sizeof saved);
    return out;
}
