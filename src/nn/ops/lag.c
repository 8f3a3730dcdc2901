#include "base/numeric.h"
#include "nn/kernels.h"

typedef struct {
    Tensor *x;
    int distance;
    const Packing *packing;
} Saved;

VECTORISED static void send_back(const Saved *saved, const Tensor *out) {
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
    const Saved *saved = context;
    tape_grad(tape, saved->x);
    send_back(saved, out);
}

Tensor *op_lag(Tape *tape, Tensor *x, int distance, const Packing *packing) {
    Tensor *out = tape_tensor(tape, x->rows, x->cols);
    Timeline past = timeline_new(tape, packing, distance, x->cols);
    float *carry = tape_carry(tape, timeline_carry_size(&past));
    timeline_load(&past, carry);
    memcpy(timeline_at(&past, 0, 0), x->value, tensor_size(x) * sizeof(float));
    timeline_save(&past, carry);
    for (int step = 0; step < packing->steps; step++) {
        int row = packing->first[step], lanes = packing_width(packing, step);
        memcpy(tensor_row(out, row), timeline_at(&past, step - distance, 0),
               (size_t)lanes * x->cols * sizeof(float));
        for (int lane = 0; lane < lanes; lane++)
            if (packing->position[row + lane] < distance)
                memset(tensor_row(out, row + lane), 0, x->cols * sizeof(float));
    }
    tape_record(tape, out, backward, &(Saved){x, distance, packing}, sizeof(Saved));
    return out;
}
