#include "base/numeric.h"
#include "nn/ops.h"

static const float LEAK = 0.2f; /* LeakyReLU's slope below zero */

typedef struct {
    Tensor *x, *messages, *scorer;
    Neighbours graph;
    int heads;
    float *scores;    /* nodes x heads x 2: as the target, and as a neighbour */
    float *attention; /* edges x heads */
} GraphAttentionSaved;

INLINE size_t score_at(const GraphAttentionSaved *saved, int node, int head) {
    return 2 * ((size_t)node * saved->heads + head);
}

INLINE float edge_score(const GraphAttentionSaved *saved, int target, int neighbour, int head) {
    return saved->scores[score_at(saved, target, head)] +
           saved->scores[score_at(saved, neighbour, head) + 1];
}

VECTORISED static void attend(const GraphAttentionSaved *saved, Tensor *out) {
    int n = out->cols, heads = saved->heads;
    const int *first = saved->graph.first, *neighbour = saved->graph.neighbour;
    for (int node = 0; node < saved->messages->rows; node++)
        for (int i = 0; i < 2 * heads; i++)
            saved->scores[score_at(saved, node, 0) + i] =
                dot(tensor_row(saved->messages, node) + i / 2 * n, tensor_row(saved->scorer, i), n);
    for (int target = 0; target < out->rows; target++) {
        float *sum = memset(tensor_row(out, target), 0, n * sizeof(float));
        for (int head = 0; head < heads; head++) {
            float *weight = saved->attention + head, largest = -INFINITY, total = 0;
            for (int edge = first[target]; edge < first[target + 1]; edge++) {
                float score = edge_score(saved, target, neighbour[edge], head);
                weight[edge * heads] = MAX(score, LEAK * score);
                largest = MAX(largest, weight[edge * heads]);
            }
            for (int edge = first[target]; edge < first[target + 1]; edge++)
                total += weight[edge * heads] = fast_exp(weight[edge * heads] - largest);
            for (int edge = first[target]; edge < first[target + 1]; edge++)
                add_scaled(sum, (weight[edge * heads] /= total) / (float)heads,
                           tensor_row(saved->messages, neighbour[edge]) + head * n, n);
        }
        const float *x = tensor_row(saved->x, target);
        SIMD for (int i = 0; i < n; i++) sum[i] = x[i] + fast_tanh(sum[i]);
    }
}

VECTORISED static void attend_backward(const GraphAttentionSaved *saved, const Tensor *out,
                                       float *score_grads, float *weight_grads) {
    int n = out->cols, heads = saved->heads;
    const int *first = saved->graph.first, *neighbour = saved->graph.neighbour;
    for (int target = 0; target < out->rows; target++) {
        float *grad = tensor_grad_row(out, target), *x_grad = tensor_grad_row(saved->x, target);
        const float *y = tensor_row(out, target), *x = tensor_row(saved->x, target);
        SIMD for (int i = 0; i < n; i++) {
            x_grad[i] += grad[i];
            grad[i] *= (1 - (y[i] - x[i]) * (y[i] - x[i])) / (float)heads;
        }
        for (int head = 0; head < heads; head++) {
            const float *weight = saved->attention + head;
            float mean = 0;
            for (int edge = first[target]; edge < first[target + 1]; edge++) {
                int from = neighbour[edge];
                weight_grads[edge] = dot(grad, tensor_row(saved->messages, from) + head * n, n);
                mean += weight[edge * heads] * weight_grads[edge];
                add_scaled(tensor_grad_row(saved->messages, from) + head * n, weight[edge * heads],
                           grad, n);
            }
            for (int edge = first[target]; edge < first[target + 1]; edge++) {
                float slope = edge_score(saved, target, neighbour[edge], head) > 0 ? 1 : LEAK;
                float score_grad = slope * weight[edge * heads] * (weight_grads[edge] - mean);
                score_grads[score_at(saved, target, head)] += score_grad;
                score_grads[score_at(saved, neighbour[edge], head) + 1] += score_grad;
            }
        }
    }
    for (int node = 0; node < saved->messages->rows; node++) {
        for (int i = 0; i < 2 * heads; i++) {
            float grad = score_grads[score_at(saved, node, 0) + i];
            add_scaled(tensor_grad_row(saved->messages, node) + i / 2 * n, grad,
                       tensor_row(saved->scorer, i), n);
            add_scaled(tensor_grad_row(saved->scorer, i), grad,
                       tensor_row(saved->messages, node) + i / 2 * n, n);
        }
    }
}

static void backward(Tape *tape, const Tensor *out, const void *context) {
    const GraphAttentionSaved *saved = context;
    tape_grad(tape, saved->x);
    tape_grad(tape, saved->messages);
    tape_grad(tape, saved->scorer);
    attend_backward(saved, out, TAPE_ZEROED(tape, float, score_at(saved, saved->messages->rows, 0)),
                    TAPE_NEW(tape, float, saved->graph.first[out->rows]));
}

Tensor *op_graph_attention(Tape *tape, Tensor *x, Tensor *messages, Tensor *scorer,
                           Neighbours graph, const float **attention) {
    Tensor *out = tape_tensor(tape, graph.targets, x->cols);
    GraphAttentionSaved saved = {x, messages, scorer, graph, .heads = scorer->rows / 2};
    saved.scores = TAPE_NEW(tape, float, score_at(&saved, messages->rows, 0));
    saved.attention = TAPE_NEW(tape, float, (size_t)graph.first[graph.targets] * saved.heads);
    attend(&saved, out);
    if (attention)
        *attention = saved.attention;
    tape_record(tape, out, backward, &saved, sizeof saved);
    return out;
}
