#include "base/numeric.h"
#include "nn/kernels.h"

typedef struct {
    Tensor *x;
    float rate;
    uint32_t seed;
} DropoutSaved;

INLINE float mask(uint32_t place, uint32_t threshold, float scale) {
    return dropout_keeps(place, threshold) ? scale : 0;
}

VECTORISED static void drop(const DropoutSaved *saved, const float *x, float *out, bool keep) {
    uint32_t threshold = dropout_threshold(saved->rate), seed = saved->seed;
    float scale = 1 / (1 - saved->rate);
    int count = (int)tensor_size(saved->x);
    if (keep)
        SIMD for (int i = 0; i < count; i++) out[i] += x[i] * mask(seed + i, threshold, scale);
    else
        SIMD for (int i = 0; i < count; i++) out[i] = x[i] * mask(seed + i, threshold, scale);
}

static void backward(Tape *tape, const Tensor *out, const void *context) {
    const DropoutSaved *saved = context;
    float keep, *grad = tape_grad_keeping(tape, saved->x, &keep);
    drop(saved, out->grad, grad, keep);
}

Tensor *op_dropout(Tape *tape, Tensor *x, float rate) {
    if (!tape_learns(tape) || rate <= 0)
        return x;
    DropoutSaved saved = {x, rate, (uint32_t)random_next(&tape->random)};
    Tensor *out = tape_tensor(tape, x->rows, x->cols);
    out->constant = x->constant;
    drop(&saved, x->value, out->value, false);
    tape_record(tape, out, backward, &saved, sizeof saved);
    return out;
}
