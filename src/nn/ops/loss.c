/* Losses end the tape, so each writes its gradient as it goes. */
#include "base/numeric.h"
#include "nn/ops.h"

double op_logistic_loss(Tape *tape, Tensor *logits, const uint8_t *labels, float scale) {
    float *grad = logits->constant ? NULL : tape_grad(tape, logits);
    double sum = 0;
    for (int r = 0; r < logits->rows; r++) {
        float logit = logits->value[r];
        sum += softplus(labels[r] ? -logit : logit);
        if (grad)
            grad[r] += scale * (sigmoid(logit) - (float)labels[r]);
    }
    tape->loss += scale * sum;
    return sum;
}

double op_squared_loss(Tape *tape, Tensor *x, const float *targets, float scale) {
    float *grad = x->constant ? NULL : tape_grad(tape, x);
    double sum = 0;
    for (int r = 0; r < x->rows; r++) {
        float miss = x->value[r] - targets[r];
        sum += miss * miss;
        if (grad)
            grad[r] += 2 * scale * miss;
    }
    tape->loss += scale * sum;
    return sum;
}

VECTORISED static double shrink_rows(const Tensor *x, const float *scales) {
    double sum = 0;
    for (int r = 0; r < x->rows; r++) {
        sum += scales[r] * dot(tensor_row(x, r), tensor_row(x, r), x->cols);
        add_scaled(tensor_grad_row(x, r), 2 * scales[r], tensor_row(x, r), x->cols);
    }
    return sum;
}

void op_ridge_loss(Tape *tape, Tensor *x, const float *scales) {
    if (x->constant)
        return;
    tape_grad(tape, x);
    tape->loss += shrink_rows(x, scales);
}
