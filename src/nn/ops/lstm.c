/* An LSTM along packed lanes. One step, where x is the row's input projection:
 *
 *   [i, f, o, g] = x + h recurrent       i, f and o through the sigmoid, g through tanh
 *   c' = f c + i g                       h' = o tanh(c')
 *
 * Only h recurrent has to be done step by step. So x comes as one large product, and so does the
 * weights' gradient at the end: (every row's h) transposed, times (every row's gate gradients).
 *
 * The gates' tensor is worked on in place. It holds x, then the activated gates, and after
 * `backward` the gradient of their sums, which is x's gradient too.
 * The output is h BEFORE its row, so no row's input can reach its own output. */
#include "base/numeric.h"
#include "nn/kernels.h"

typedef struct {
    Tensor *gates, *recurrent;
    const Packing *packing;
    float *c_before, *tanh_c; /* R x N */
} LstmSaved;

static void backward(Tape *tape, const Tensor *out, const void *context) {
    const LstmSaved *saved = context;
    const Packing *packing = saved->packing;
    Tensor *gates = saved->gates;
    int n = out->cols;
    PackedMatrix transposed =
        packed_matrix(tape, saved->recurrent->value, 4 * n, n, true, out->rows);
    /* Of the state after the step in hand. Lanes join as the steps go back, with zeros. */
    float *h_grad = TAPE_ZEROED(tape, float, packing->lanes *n);
    float *c_grad = TAPE_ZEROED(tape, float, packing->lanes *n);
    for (int step = packing->steps - 1; step >= 0; step--) {
        int row = packing->first[step], lanes = packing_width(packing, step);
        size_t at = (size_t)row * n;
        lstm_cells_backward(lanes, n, tensor_row(gates, row), saved->c_before + at,
                            saved->tanh_c + at, h_grad, c_grad);
        if (!step)
            break;
        packed_multiply(tensor_row(gates, row), lanes, &transposed, out->grad + at);
        lanes_continue(packing, step, n, out->grad + at, h_grad);
        lanes_continue(packing, step, n, c_grad, c_grad);
    }
    gates->grad = gates->value;
    matmul_add_turned(n, 4 * n, out->rows, out->value, gates->grad,
                      tape_grad(tape, saved->recurrent));
}

Tensor *op_lstm(Tape *tape, Tensor *gates, Tensor *recurrent, const Packing *packing) {
    int n = recurrent->rows;
    Tensor *out = tape_tensor(tape, gates->rows, n);
    LstmSaved saved = {gates, recurrent, packing, TAPE_NEW(tape, float, tensor_size(out)),
                       TAPE_NEW(tape, float, tensor_size(out))};
    PackedMatrix weights = packed_matrix(tape, recurrent->value, n, 4 * n, false, out->rows);
    float *h = tape_carry(tape, 2 * (size_t)packing->lanes * n), *c = h + packing->lanes * n;
    for (int step = 0; step < packing->steps; step++) {
        int row = packing->first[step], lanes = packing_width(packing, step);
        size_t at = (size_t)row * n;
        lanes_continue(packing, step, n, h, out->value + at);
        lanes_continue(packing, step, n, c, saved.c_before + at);
        packed_multiply(out->value + at, lanes, &weights, tensor_row(gates, row));
        lstm_cells_forward(lanes, n, tensor_row(gates, row), saved.c_before + at, c,
                           saved.tanh_c + at, h);
    }
    tape_record(tape, out, backward, &saved, sizeof saved);
    return out;
}
