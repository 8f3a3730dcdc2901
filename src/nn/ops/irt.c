#include "base/numeric.h"
#include "nn/ops.h"

typedef struct {
    Tensor *alpha, *theta, *beta, *weight, *bias;
} IrtSaved;

VECTORISED static void combine(const IrtSaved *in, float *terms, Tensor *out) {
    const float *weight = in->weight->value;
    for (int r = 0; r < out->rows; r++) {
        const float *alpha = tensor_row(in->alpha, r), *theta = tensor_row(in->theta, r);
        const float *beta = tensor_row(in->beta, r);
        SIMD for (int i = 0; i < in->weight->cols; i++) terms[i] = alpha[i] * (theta[i] - beta[i]);
        out->value[r] = dot(weight, terms, in->weight->cols) + *in->bias->value;
    }
}

VECTORISED static void distribute(const IrtSaved *in, const Tensor *out) {
    const float *weight = in->weight->value, *alpha = in->alpha->value;
    const float *theta = in->theta->value, *beta = in->beta->value;
    float *weight_grad = in->weight->grad, *alpha_grad = in->alpha->grad;
    float *theta_grad = in->theta->grad, *beta_grad = in->beta->grad;
    int cols = in->weight->cols;
    for (int r = 0; r < out->rows; r++) {
        float grad = out->grad[r];
        size_t at = (size_t)r * cols;
        *in->bias->grad += grad;
        SIMD for (int i = 0; i < cols; i++) {
            float gap = grad * (theta[at + i] - beta[at + i]);
            float slope = grad * weight[i] * alpha[at + i];
            weight_grad[i] += alpha[at + i] * gap;
            alpha_grad[at + i] += weight[i] * gap;
            theta_grad[at + i] += slope;
            beta_grad[at + i] -= slope;
        }
    }
}

static void backward(Tape *tape, const Tensor *out, const void *context) {
    const IrtSaved *in = context;
    Tensor *inputs[] = {in->alpha, in->theta, in->beta, in->weight, in->bias};
    for (int i = 0; i < COUNT_OF(inputs); i++)
        tape_grad(tape, inputs[i]);
    distribute(in, out);
}

Tensor *op_irt(Tape *tape, Tensor *alpha, Tensor *theta, Tensor *beta, Tensor *weight,
               Tensor *bias) {
    IrtSaved saved = {alpha, theta, beta, weight, bias};
    Tensor *out = tape_tensor(tape, alpha->rows, 1);
    combine(&saved, TAPE_NEW(tape, float, weight->cols), out);
    tape_record(tape, out, backward, &saved, sizeof saved);
    return out;
}
