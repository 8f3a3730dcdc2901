/* One step, for each lane:
 *   h, c    = LSTM(gates + [h, context] recurrent)     both from the step before
 *   score_i = scorer . tanh([h, c] query + o_i key)    for the last `window` outputs o_i
 *   context = the sum of softmax(score)_i o_i
 *   o       = tanh([h, context] output)                bounded, as it feeds itself */
#include "base/numeric.h"
#include "nn/kernels.h"

/* Rows in packing order, after the rows of `depth` earlier steps that the tape carries. */
typedef struct {
    const Packing *packing;
    int depth, width;
    float *values;
} StepRows;

/* `step` may be as low as -depth. */
INLINE float *timeline_at(const StepRows *timeline, int step, int lane) {
    const Packing *packing = timeline->packing;
    int row = step < 0 ? step * packing->lanes : packing->first[step];
    return timeline->values +
           (size_t)(timeline->depth * packing->lanes + row + lane) * timeline->width;
}

static StepRows timeline_new(Tape *tape, const Packing *packing, int depth, int width) {
    size_t rows = (size_t)depth * packing->lanes + packing->first[packing->steps];
    return (StepRows){packing, depth, width, TAPE_ZEROED(tape, float, rows *width)};
}

static size_t timeline_carry_size(const StepRows *timeline) {
    return (size_t)timeline->depth * timeline->packing->lanes * timeline->width;
}

static void timeline_load(StepRows *timeline, const float *carry) {
    memcpy(timeline->values, carry, timeline_carry_size(timeline) * sizeof(float));
}

static void timeline_save(const StepRows *timeline, float *carry) {
    const Packing *packing = timeline->packing;
    size_t live = (size_t)packing_width(packing, packing->steps - 1) * timeline->width;
    for (int i = 0; i < timeline->depth; i++)
        memcpy(carry + (size_t)i * packing->lanes * timeline->width,
               timeline_at(timeline, packing->steps - timeline->depth + i, 0),
               live * sizeof(float));
}

typedef struct {
    Tensor *gates;
    WindowWeights weights;
    const Packing *packing;
    int n, a;
    float *h_before, *c_before, *context_before, *h, *c, *tanh_c, *context; /* R x N */
    float *queries;                                                         /* R x A */
    float *attention;                                                       /* R x window */
    float *squashed;                                                        /* A, as scratch */
    StepRows outputs, keys;
} WindowLstmSaved;

/* The gradients that backward builds up. */
typedef struct {
    float *h, *c, *context; /* lanes x N, after the step in hand */
    float *queries, *scores;
    StepRows outputs, keys;
} Grads;

/* A weight matrix's halves, for its two N-wide inputs. */
typedef struct {
    PackedMatrix first, second;
} Halves;

static Halves halves(Tape *tape, const Tensor *weight, bool transposed, int rows) {
    int n = weight->rows / 2, k = transposed ? weight->cols : n, m = transposed ? n : weight->cols;
    return (Halves){packed_matrix(tape, weight->value, k, m, transposed, rows),
                    packed_matrix(tape, tensor_row(weight, n), k, m, transposed, rows)};
}

INLINE int reach_of(const WindowLstmSaved *saved, int row) {
    return MIN(saved->weights.window, saved->packing->position[row]);
}

VECTORISED static void attend_to_window(const WindowLstmSaved *saved, int step) {
    const float *scorer = saved->weights.scorer->value;
    for (int lane = 0; lane < packing_width(saved->packing, step); lane++) {
        size_t row = saved->packing->first[step] + lane;
        int reach = reach_of(saved, (int)row);
        const float *query = saved->queries + row * saved->a;
        float *attention = saved->attention + row * saved->weights.window;
        for (int back = 0; back < reach; back++) {
            const float *key = timeline_at(&saved->keys, step - 1 - back, lane);
            SIMD for (int i = 0; i < saved->a; i++) saved->squashed[i] =
                fast_tanh(query[i] + key[i]);
            attention[back] = dot(scorer, saved->squashed, saved->a);
        }
        if (reach)
            softmax(attention, reach);
        for (int back = 0; back < reach; back++)
            add_scaled(saved->context + row * saved->n, attention[back],
                       timeline_at(&saved->outputs, step - 1 - back, lane), saved->n);
    }
}

VECTORISED static void window_backward(const WindowLstmSaved *saved, const Grads *grads, int step) {
    const float *scorer = saved->weights.scorer->value;
    float *scorer_grad = saved->weights.scorer->grad;
    for (int lane = 0; lane < packing_width(saved->packing, step); lane++) {
        size_t row = saved->packing->first[step] + lane;
        int reach = reach_of(saved, (int)row), n = saved->n;
        const float *query = saved->queries + row * saved->a;
        const float *attention = saved->attention + row * saved->weights.window;
        float *query_grad = grads->queries + row * saved->a,
              *context_grad = grads->context + lane * n;
        for (int back = 0; back < reach; back++) {
            grads->scores[back] =
                dot(context_grad, timeline_at(&saved->outputs, step - 1 - back, lane), n);
            add_scaled(timeline_at(&grads->outputs, step - 1 - back, lane), attention[back],
                       context_grad, n);
        }
        float mean = dot(attention, grads->scores, reach);
        for (int back = 0; back < reach; back++) {
            const float *key = timeline_at(&saved->keys, step - 1 - back, lane);
            float *key_grad = timeline_at(&grads->keys, step - 1 - back, lane);
            float score_grad = attention[back] * (grads->scores[back] - mean);
            SIMD for (int i = 0; i < saved->a; i++) {
                float squashed = fast_tanh(query[i] + key[i]);
                float grad = score_grad * scorer[i] * (1 - squashed * squashed);
                scorer_grad[i] += score_grad * squashed;
                /* The scores' gradients sum to 0, so the slope's 1 would add only rounding here. */
                query_grad[i] -= score_grad * scorer[i] * squashed * squashed;
                key_grad[i] += grad;
            }
        }
    }
}

static void add_weight_grad(Tape *tape, Tensor *weight, int rows, const float *first,
                            const float *second, const float *grad) {
    int n = weight->rows / 2;
    tape_grad(tape, weight);
    matmul_add_turned(n, weight->cols, rows, first, grad, weight->grad);
    matmul_add_turned(n, weight->cols, rows, second, grad, tensor_grad_row(weight, n));
}

static void backward(Tape *tape, const Tensor *out, const void *context) {
    const WindowLstmSaved *saved = context;
    const Packing *packing = saved->packing;
    const WindowWeights *weights = &saved->weights;
    int n = saved->n, a = saved->a, rows = out->rows;
    size_t state = (size_t)packing->lanes * n;
    Grads grads = {TAPE_ZEROED(tape, float, state),
                   TAPE_ZEROED(tape, float, state),
                   TAPE_ZEROED(tape, float, state),
                   TAPE_ZEROED(tape, float, (size_t)rows *a),
                   TAPE_NEW(tape, float, weights->window),
                   timeline_new(tape, packing, weights->window, n),
                   timeline_new(tape, packing, weights->window, a)};
    memcpy(timeline_at(&grads.outputs, 0, 0), out->grad, tensor_size(out) * sizeof(float));
    Halves recurrent = halves(tape, weights->recurrent, true, rows);
    Halves query = halves(tape, weights->query, true, rows),
           output = halves(tape, weights->output, true, rows);
    PackedMatrix key = packed_matrix(tape, weights->key->value, a, n, true, rows);
    tape_grad(tape, weights->scorer);
    for (int step = packing->steps - 1; step >= 0; step--) {
        int lanes = packing_width(packing, step);
        size_t row = packing->first[step];
        float *output_grad = timeline_at(&grads.outputs, step, 0);
        float *gates = tensor_row(saved->gates, (int)row);
        packed_multiply(timeline_at(&grads.keys, step, 0), lanes, &key, output_grad);
        activation_backward(TANH, out->value + row * n, NULL, output_grad, (size_t)lanes * n);
        packed_multiply(output_grad, lanes, &output.first, grads.h);
        packed_multiply(output_grad, lanes, &output.second, grads.context);
        window_backward(saved, &grads, step);
        packed_multiply(grads.queries + row * a, lanes, &query.first, grads.h);
        packed_multiply(grads.queries + row * a, lanes, &query.second, grads.c);
        lstm_cells_backward(lanes, n, gates, saved->c_before + row * n, saved->tanh_c + row * n,
                            grads.h, grads.c);
        packed_multiply(gates, lanes, &recurrent.first, memset(grads.h, 0, state * sizeof(float)));
        packed_multiply(gates, lanes, &recurrent.second,
                        memset(grads.context, 0, state * sizeof(float)));
        lanes_continue(packing, step, n, grads.h, grads.h);
        lanes_continue(packing, step, n, grads.c, grads.c);
        lanes_continue(packing, step, n, grads.context, grads.context);
    }
    saved->gates->grad = saved->gates->value;
    add_weight_grad(tape, weights->recurrent, rows, saved->h_before, saved->context_before,
                    saved->gates->grad);
    add_weight_grad(tape, weights->query, rows, saved->h, saved->c, grads.queries);
    add_weight_grad(tape, weights->output, rows, saved->h, saved->context,
                    timeline_at(&grads.outputs, 0, 0));
    matmul_add_turned(n, a, rows, out->value, timeline_at(&grads.keys, 0, 0),
                      tape_grad(tape, weights->key));
}

static WindowLstmSaved make_room(Tape *tape, Tensor *gates, WindowWeights weights,
                                 const Packing *packing) {
    WindowLstmSaved saved = {gates, weights, packing, .n = weights.key->rows,
                             .a = weights.key->cols};
    size_t rows = gates->rows;
    float **states[] = {&saved.h_before, &saved.c_before, &saved.context_before,
                        &saved.h,        &saved.c,        &saved.tanh_c};
    for (int i = 0; i < COUNT_OF(states); i++)
        *states[i] = TAPE_NEW(tape, float, rows *saved.n);
    saved.context = TAPE_ZEROED(tape, float, rows *saved.n);
    saved.queries = TAPE_ZEROED(tape, float, rows *saved.a);
    saved.attention = TAPE_NEW(tape, float, rows *weights.window);
    saved.squashed = TAPE_NEW(tape, float, saved.a);
    saved.outputs = timeline_new(tape, packing, weights.window, saved.n);
    saved.keys = timeline_new(tape, packing, weights.window, saved.a);
    return saved;
}

Tensor *op_window_lstm(Tape *tape, Tensor *gates, WindowWeights weights, const Packing *packing) {
    WindowLstmSaved saved = make_room(tape, gates, weights, packing);
    int n = saved.n, a = saved.a, rows = gates->rows;
    Halves recurrent = halves(tape, weights.recurrent, false, rows);
    Halves query = halves(tape, weights.query, false, rows),
           output = halves(tape, weights.output, false, rows);
    PackedMatrix key = packed_matrix(tape, weights.key->value, n, a, false, rows);

    size_t state = (size_t)packing->lanes * n, past = timeline_carry_size(&saved.outputs);
    float *carry = tape_carry(tape, 3 * state + past + timeline_carry_size(&saved.keys));
    timeline_load(&saved.outputs, carry + 3 * state);
    timeline_load(&saved.keys, carry + 3 * state + past);
    const float *h = carry, *c = carry + state, *context = carry + 2 * state;
    for (int step = 0; step < packing->steps; step++) {
        int lanes = packing_width(packing, step);
        size_t row = packing->first[step], at = row * n;
        float *sums = tensor_row(gates, (int)row), *o = timeline_at(&saved.outputs, step, 0);
        lanes_continue(packing, step, n, h, saved.h_before + at);
        lanes_continue(packing, step, n, c, saved.c_before + at);
        lanes_continue(packing, step, n, context, saved.context_before + at);
        packed_multiply(saved.h_before + at, lanes, &recurrent.first, sums);
        packed_multiply(saved.context_before + at, lanes, &recurrent.second, sums);
        lstm_cells_forward(lanes, n, sums, saved.c_before + at, saved.c + at, saved.tanh_c + at,
                           saved.h + at);
        h = saved.h + at, c = saved.c + at, context = saved.context + at;
        packed_multiply(h, lanes, &query.first, saved.queries + row * a);
        packed_multiply(c, lanes, &query.second, saved.queries + row * a);
        attend_to_window(&saved, step);
        packed_multiply(h, lanes, &output.first, o);
        packed_multiply(context, lanes, &output.second, o);
        activation_forward(TANH, o, NULL, (size_t)lanes * n);
        packed_multiply(o, lanes, &key, timeline_at(&saved.keys, step, 0));
    }
    size_t live = (size_t)packing_width(packing, packing->steps - 1) * n * sizeof(float);
    memmove(carry, h, live);
    memmove(carry + state, c, live);
    memmove(carry + 2 * state, context, live);
    timeline_save(&saved.outputs, carry + 3 * state);
    timeline_save(&saved.keys, carry + 3 * state + past);

    Tensor *out = tape_constant(tape, gates->rows, n, timeline_at(&saved.outputs, 0, 0));
    out->constant = !tape_learns(tape);
    tape_record(tape, out, backward, &saved, sizeof saved);
    return out;
}
