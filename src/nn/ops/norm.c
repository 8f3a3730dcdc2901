/* Layer normalisation of a residual sum. With z = (x - its mean) / its deviation and
 * h = the output's gradient * gain, x's gradient is (h - mean(h) - z * mean(h z)) / the deviation.
 */
#include "base/numeric.h"
#include "nn/kernels.h"

static const float EPSILON = 1e-5f; /* added to the variance, as in PyTorch */

typedef struct {
    Tensor *a, *b, *gain, *bias;
    float *z, *inverse_deviation;
    const float *ones;
} NormSaved;

VECTORISED static void normalise(const NormSaved *op, Tensor *out) {
    int n = out->cols;
    const float *gain = op->gain->value, *bias = op->bias->value;
    for (int r = 0; r < out->rows; r++) {
        const float *a = tensor_row(op->a, r), *b = tensor_row(op->b, r);
        float *z = op->z + (size_t)r * n;
        SIMD for (int i = 0; i < n; i++) z[i] = a[i] + b[i];
        float mean = dot(z, op->ones, n) / (float)n;
        SIMD for (int i = 0; i < n; i++) z[i] -= mean;
        op->inverse_deviation[r] = 1 / sqrtf(dot(z, z, n) / (float)n + EPSILON);
    }
    for (int r = 0; r < out->rows; r++) {
        float *z = op->z + (size_t)r * n, *y = tensor_row(out, r), scale = op->inverse_deviation[r];
        SIMD for (int i = 0; i < n; i++) {
            z[i] *= scale;
            y[i] = z[i] * gain[i] + bias[i];
        }
    }
}

/* Turns the output's gradient into the sum's, in place. */
VECTORISED static void denormalise(const NormSaved *op, const Tensor *out) {
    int n = out->cols;
    const float *gain = op->gain->value;
    float *gain_grad = op->gain->grad, *bias_grad = op->bias->grad;
    for (int r = 0; r < out->rows; r++) {
        const float *z = op->z + (size_t)r * n, scale = op->inverse_deviation[r];
        float *grad = tensor_grad_row(out, r);
        SIMD for (int i = 0; i < n; i++) {
            gain_grad[i] += grad[i] * z[i];
            bias_grad[i] += grad[i];
            grad[i] *= gain[i];
        }
        float mean = dot(grad, op->ones, n) / (float)n, along = dot(grad, z, n) / (float)n;
        SIMD for (int i = 0; i < n; i++) grad[i] = scale * (grad[i] - mean - z[i] * along);
    }
}

static void backward(Tape *tape, const Tensor *out, const void *context) {
    const NormSaved *op = context;
    tape_grad(tape, op->gain);
    tape_grad(tape, op->bias);
    denormalise(op, out);
    grad_accumulate(tape, op->a, out->grad);
    grad_accumulate(tape, op->b, out->grad);
}

Tensor *op_add_and_norm(Tape *tape, Tensor *a, Tensor *b, Tensor *gain, Tensor *bias) {
    Tensor *out = tape_tensor(tape, a->rows, a->cols);
    NormSaved op = {a,
                    b,
                    gain,
                    bias,
                    TAPE_NEW(tape, float, tensor_size(out)),
                    TAPE_NEW(tape, float, out->rows),
                    tape_ones(tape, 1, out->cols)->value};
    normalise(&op, out);
    tape_record(tape, out, backward, &op, sizeof op);
    return out;
}
