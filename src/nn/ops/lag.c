#include "base/numeric.h"
#include "nn/kernels.h"

typedef struct {
    Tensor *x;
    int distance;
    const Packing *packing;
} LagSaved;

VECTORISED static void send_back(const LagSaved *saved, const Tensor *out) {
    const Packing *packing = saved->packing;
    for (int step = saved->distance; step < packing->steps; step++) {
        int row = packing->first[step], source = packing->first[step - saved->distance];
        for (int lane = 0; lane < packing_width(packing, step); lane++)
            if (packing->position[row + lane] >= saved->distance)
                add_scaled(tensor_grad_row(saved->x, source + lane), 1,
                           tensor_grad_row(out, row + lane), out->cols);
    }
}

static void backward(Tape *tape, const Tensor *out, const void *context) {
    const LagSaved *saved = context;
    tape_grad(tape, saved->x);
    send_back(saved, out);
}

/* The lanes' rows `distance` before the step. Those before the batch are carried, a step a slot. */
static const float *earlier_rows(const LagSaved *saved, const float *carry, int step) {
    return step < saved->distance
               ? carry + (size_t)step * saved->packing->lanes * saved->x->cols
               : tensor_row(saved->x, saved->packing->first[step - saved->distance]);
}

Tensor *op_lag(Tape *tape, Tensor *x, int distance, const Packing *packing) {
    LagSaved saved = {x, distance, packing};
    Tensor *out = tape_tensor(tape, x->rows, x->cols);
    size_t slot = (size_t)packing->lanes * x->cols, row_bytes = x->cols * sizeof(float);
    float *carry = tape_carry(tape, distance * slot);
    for (int step = 0; step < packing->steps; step++) {
        int row = packing->first[step], lanes = packing_width(packing, step);
        memcpy(tensor_row(out, row), earlier_rows(&saved, carry, step), lanes * row_bytes);
        for (int lane = 0; lane < lanes; lane++)
            if (packing->position[row + lane] < distance)
                memset(tensor_row(out, row + lane), 0, row_bytes);
    }
    for (int i = 0; i < distance; i++)
        memcpy(carry + i * slot, earlier_rows(&saved, carry, packing->steps + i),
               packing_width(packing, packing->steps - 1) * row_bytes);
    tape_record(tape, out, backward, &saved, sizeof saved);
    return out;
}
