/* Every op against finite differences; the recurrent ones also against their own longer runs. */
#include "base/numeric.h"
#include "gradients.h"
#include "nn/adam.h"
#include "nn/kernels.h"
#include "nn/orthogonal.h"
#include "testing.h"

#include <stdlib.h>

enum { ROWS = 11, N = 3, SLOTS = 4, MOST_INPUTS = 6 };

/* Three lanes; the first two each hold two sequences. */
static const Packing PACKING = {3, 5, (const int[]){0, 3, 6, 8, 10, 11},
                                (const int[]){0, 0, 0, 1, 1, 1, 2, 0, 0, 1, 1}};

typedef Tensor *Apply(Tape *tape, Tensor **in, const Packing *packing);

#define OP(name, ...)                                                                              \
    static Tensor *name(Tape *tape, Tensor **in, const Packing *packing) {                         \
        (void)packing;                                                                             \
        return __VA_ARGS__;                                                                        \
    }

/* The recurrent ops use up their gates, which a parameter cannot allow. */
static Tensor *copied(Tape *tape, Tensor *x) {
    return op_activate(tape, x, LINEAR);
}

static const int INDEX[] = {2, 0, 2, 9, 1, -1}, FIRST[] = {0, 1, 1, 4, 6};
static const float WEIGHT[] = {0.5f, -1, 2, 3, 0.25f, 1};
static const int EDGES[] = {0, 3, 4, 7}, NEIGHBOUR[] = {0, 3, 4, 1, 2, 0, 4};
static const int READ_ROW[] = {0, 4, 4, 7, 10};

OP(biased, op_linear(tape, INPUTS(in[0], in[1]), in[2], in[3], TANH))
OP(started, op_linear(tape, INPUTS(in[0]), in[1], in[2], SILU))
OP(bare, op_linear(tape, INPUTS(in[0]), in[1], NULL, SIGMOID))
OP(rectified, op_activate(tape, in[0], RELU))
OP(softened, op_activate(tape, in[0], SOFTPLUS))
OP(mean_rows, op_lookup(tape, in[0], (Lookup){4, INDEX, FIRST, NULL}))
OP(weighted_rows, op_lookup(tape, in[0], (Lookup){6, INDEX, NULL, WEIGHT}))
OP(sum, op_add(tape, in[0], op_add(tape, in[0], in[1])))
OP(product, op_multiply(tape, in[0], op_multiply(tape, in[0], in[1])))
OP(shares, op_softmax(tape, in[0]))
OP(dots, op_row_dot(tape, in[0], in[1]))
OP(normed, op_add_and_norm(tape, in[0], in[1], in[2], in[3]))
OP(dropped, op_dropout(tape, in[0], 0.4f))
OP(irt, op_irt(tape, in[0], in[1], in[2], in[3], in[4]))
OP(graph, op_graph_attention(tape, in[0], in[1], in[2], (Neighbours){3, EDGES, NEIGHBOUR}, NULL))
OP(lstm, op_lstm(tape, copied(tape, in[0]), in[1], packing))
OP(lag_one, op_lag(tape, in[0], 1, packing))
OP(lag_two, op_lag(tape, in[0], 2, packing))
OP(window, op_window_lstm(tape, copied(tape, in[0]),
                          (WindowWeights){2, in[1], in[2], in[3], in[4], in[5]}, packing))
OP(memory, op_memory(tape, (MemoryAccess){in[0], in[1], in[2], in[3], in[4], NULL}, packing))
OP(probed_memory,
   op_memory(tape, (MemoryAccess){in[0], in[1], in[2], in[3], in[4], READ_ROW}, packing))

typedef struct {
    const char *name;
    Apply *apply;
    int shapes[MOST_INPUTS][2];
    bool recurrent;
} Case;

static const Case CASES[] = {
    {"biased", biased, {{ROWS, 2}, {ROWS, N}, {2 + N, 4}, {1, 4}}, false},
    {"started", started, {{ROWS, N}, {N, 2}, {ROWS, 2}}, false},
    {"bare", bare, {{ROWS, N}, {N, 2}}, false},
    {"rectified", rectified, {{ROWS, N}}, false},
    {"softened", softened, {{ROWS, N}}, false},
    {"mean_rows", mean_rows, {{4, N}}, false},
    {"weighted_rows", weighted_rows, {{4, N}}, false},
    {"sum", sum, {{ROWS, N}, {ROWS, N}}, false},
    {"product", product, {{ROWS, N}, {ROWS, N}}, false},
    {"shares", shares, {{ROWS, N}}, false},
    {"dots", dots, {{ROWS, N}, {ROWS, N}}, false},
    {"normed", normed, {{ROWS, 4}, {ROWS, 4}, {1, 4}, {1, 4}}, false},
    {"dropped", dropped, {{ROWS, N}}, false},
    {"irt", irt, {{ROWS, N}, {ROWS, N}, {ROWS, N}, {1, N}, {1, 1}}, false},
    {"graph", graph, {{5, N}, {5, 2 * N}, {4, N}}, false},
    {"lstm", lstm, {{ROWS, 4 * N}, {N, 4 * N}}, true},
    {"lag_one", lag_one, {{ROWS, N}}, true},
    {"lag_two", lag_two, {{ROWS, N}}, true},
    {"window",
     window,
     {{ROWS, 4 * N}, {2 * N, 4 * N}, {2 * N, 2}, {N, 2}, {1, 2}, {2 * N, N}},
     true},
    {"memory", memory, {{SLOTS, N}, {ROWS, SLOTS}, {ROWS, N}, {ROWS, N}, {ROWS, SLOTS}}, true},
    {"probed", probed_memory, {{SLOTS, N}, {ROWS, SLOTS}, {ROWS, N}, {ROWS, N}, {5, SLOTS}}, false},
};

typedef struct {
    const Case *op;
    Params params;
    int from, to; /* steps of PACKING */
    float out[ROWS * N];
} Trial;

static void start_trial(Trial *trial, const Case *op) {
    *trial = (Trial){op, .to = PACKING.steps};
    for (int i = 0; i < MOST_INPUTS && op->shapes[i][0]; i++)
        params_add(&trial->params, op->name, op->shapes[i][0], op->shapes[i][1], 0.7f);
    assert_non_null(trial->params.values = params_new_block(&trial->params));
    params_randomise(&trial->params, &(Random){3});
}

static Tensor *apply(Tape *tape, const Trial *trial) {
    int skipped = PACKING.first[trial->from], *first = TAPE_NEW(tape, int, PACKING.steps + 1);
    for (int step = trial->from; step <= trial->to; step++)
        first[step - trial->from] = PACKING.first[step] - skipped;
    Packing *packing = TAPE_NEW(tape, Packing, 1);
    *packing = (Packing){PACKING.lanes, trial->to - trial->from, first, PACKING.position + skipped};
    Tensor *in[MOST_INPUTS];
    for (int i = 0; i < trial->params.count; i++) {
        in[i] = tape_param(tape, &trial->params.items[i]);
        if (in[i]->rows == ROWS) {
            in[i]->value = tensor_row(in[i], skipped);
            in[i]->rows = first[packing->steps];
        }
    }
    return trial->op->apply(tape, in, packing);
}

/* The losses, on a fixed mixture of the outputs. */
static void lose(Tape *tape, void *context) {
    static const float MIXTURE[] = {0.9f, -0.6f, 1.3f, 0.4f}, TARGETS[ROWS] = {1, -1, 0.5f};
    static const uint8_t LABELS[ROWS] = {1, 0, 0, 1, 1, 0, 1};
    Tensor *out = apply(tape, context);
    Tensor *mixed =
        op_linear(tape, INPUTS(out), tape_constant(tape, out->cols, 1, MIXTURE), NULL, LINEAR);
    op_logistic_loss(tape, mixed, LABELS, 0.7f);
    op_squared_loss(tape, mixed, TARGETS, 0.3f);
    op_ridge_loss(tape, out, (const float[ROWS]){0.1f, 0, 0.05f});
}

TEST(gradients_match_finite_differences) {
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Trial trial;
        start_trial(&trial, &CASES[i]);
        assert_gradients(&trial.params, lose, &trial, 1000);
        free(trial.params.values);
    }
}

static void keep_output(Tape *tape, void *context) {
    Trial *trial = context;
    Tensor *out = apply(tape, trial);
    memcpy(trial->out + PACKING.first[trial->from] * N, out->value,
           tensor_size(out) * sizeof(float));
}

TEST(state_carries_from_batch_to_batch) {
    for (const Case *op = CASES; op < CASES + COUNT_OF(CASES); op++) {
        for (int stride = 1; op->recurrent && stride < PACKING.steps; stride++) {
            Trial whole, cut;
            start_trial(&whole, op);
            start_trial(&cut, op);
            Tape one = {.params = &whole.params}, other = {.params = &cut.params};
            assert_true(tape_run(&one, keep_output, &whole));
            for (; cut.from < PACKING.steps; cut.from = cut.to) {
                cut.to = MIN(cut.from + stride, PACKING.steps);
                assert_true(tape_run(&other, keep_output, &cut));
            }
            for (int i = 0; i < ROWS * N; i++)
                assert_near(cut.out[i], whole.out[i], 1e-6);
            tape_free(&one);
            tape_free(&other);
            free(whole.params.values);
            free(cut.params.values);
        }
    }
}

static void run_window_with_large_weights(Tape *tape, void *context) {
    Trial *trial = context;
    for (size_t i = 0; i < trial->params.size; i++)
        trial->params.values[i] *= 30;
    keep_output(tape, trial);
}

TEST(outputs_that_feed_themselves_stay_bounded) {
    const Case *op = CASES;
    while (op->apply != window)
        op++;
    Trial trial;
    start_trial(&trial, op);
    Tape tape = {.params = &trial.params};
    assert_true(tape_run(&tape, run_window_with_large_weights, &trial));
    for (int i = 0; i < ROWS * N; i++)
        assert_near(trial.out[i], 0, 1);
    tape_free(&tape);
    free(trial.params.values);
}

static void check_packed(Tape *tape, void *context) {
    Random *random = context;
    int rows = 1 + random_below(random, 20), k = 1 + random_below(random, 40);
    int n = 1 + random_below(random, 150), transposed = random_below(random, 2);
    float *a = TAPE_NEW(tape, float, (rows + n) * k), *b = a + rows * k;
    float *c = TAPE_ZEROED(tape, float, rows *n);
    for (int i = 0; i < (rows + n) * k; i++)
        a[i] = (float)random_normal(random);
    PackedMatrix packed = packed_matrix(tape, b, k, n, transposed, 2 * rows);
    packed_multiply(a, rows, &packed, c);
    for (int i = 0; i < rows * n; i++) {
        double expected = 0;
        for (int j = 0; j < k; j++)
            expected += (double)a[i / n * k + j] * b[transposed ? i % n * k + j : j * n + i % n];
        assert_near(c[i], expected, 1e-4);
        if (transposed)
            assert_near(dot(a + i / n * k, b + i % n * k, k), expected, 1e-4);
    }
}

TEST(packed_products_match_plain_ones_at_any_shape) {
    Tape tape = {0};
    Random random = {1};
    for (int i = 0; i < 200; i++)
        assert_true(tape_run(&tape, check_packed, &random));
    tape_free(&tape);
}

enum { MANY_ROWS = 401, WIDE_IN = 139, WIDE_OUT = 75 };

/* Half the squared outputs, so that the outputs' gradient is the outputs. */
static void lose_squares(Tape *tape, void *context) {
    const Param *params = ((const Params *)context)->items;
    Tensor *out = op_layer(tape, ((Layer){(Param *)params + 1, (Param *)params + 2}), LINEAR,
                           tape_param(tape, params));
    memcpy(tape_grad(tape, out), out->value, tensor_size(out) * sizeof(float));
}

TEST(a_layer_larger_than_its_blocks_and_tiles_matches_plain_sums) {
    Params params = {0};
    const Param *x = params_add(&params, "x", MANY_ROWS, WIDE_IN, 0.2f);
    Layer layer = params_add_layer(&params, "layer", WIDE_IN, WIDE_OUT);
    layer.bias->spread = 1;
    double *expected = calloc(params.size, sizeof *expected);
    float *values = params.values = params_new_block(&params);
    assert_true(expected && values);
    params_randomise(&params, &(Random){1});
    for (size_t r = 0; r < MANY_ROWS; r++) {
        for (size_t j = 0; j < WIDE_OUT; j++) {
            size_t row = x->offset + r * WIDE_IN, column = layer.weight->offset + j;
            double out = values[layer.bias->offset + j];
            for (size_t i = 0; i < WIDE_IN; i++)
                out += (double)values[row + i] * values[column + i * WIDE_OUT];
            expected[layer.bias->offset + j] += out;
            for (size_t i = 0; i < WIDE_IN; i++) {
                expected[row + i] += out * values[column + i * WIDE_OUT];
                expected[column + i * WIDE_OUT] += out * values[row + i];
            }
        }
    }
    Tape tape;
    Error error;
    assert_ok(tape_init(&tape, &params, true, &error), &error);
    assert_true(tape_run(&tape, lose_squares, &params));
    for (size_t i = 0; i < params.size; i++)
        assert_near(tape.grads[i], expected[i], 1e-4 * (1 + fabs(expected[i])));
    tape_free(&tape);
    free(expected);
    free(values);
}

TEST(fast_functions_match_libm) {
    for (int i = -8000; i <= 8000; i++) {
        float x = (float)i / 100;
        assert_near(fast_exp(x) / exp((double)x), 1, 1e-6);
        assert_near(fast_tanh(x), tanh((double)x), 1e-6);
    }
    assert_true(isnan(sigmoid(NAN)));
}

/* Row 0 gets the gradients 3 and then 4, the second clipped to 3.5; row 1 gets none. */
TEST(adam_matches_values_worked_out_by_formula) {
    Params params = {0};
    params_add(&params, "table", 2, 1, 0)->mean = 1;
    assert_non_null(params.values = params_new_block(&params));
    params_randomise(&params, &(Random){1});
    Error error;
    Tape tape;
    Adam adam;
    Pool *pool = pool_create(1, &error);
    assert_ok(pool && tape_init(&tape, &params, true, &error) &&
                  adam_init(&adam, &params, (AdamSettings){0.1f, 0.5f, 3.5f, 0}, &error),
              &error);
    double mean = 0, variance = 0, expected = 1;
    for (int step = 1; step <= 2; step++) {
        tape.grads[0] = (float)(2 + step);
        tape.touched[0] = 1;
        assert_true(adam_step(&adam, &tape, pool));
        double grad = step == 1 ? 3 : 3.5;
        mean = 0.9 * mean + 0.1 * grad;
        variance = 0.999 * variance + 0.001 * grad * grad;
        expected = 0.95 * expected -
                   0.1 * mean / (1 - pow(0.9, step)) / sqrt(variance / (1 - pow(0.999, step)));
        assert_near(params.values[0], expected, 1e-5);
    }
    tape.grads[0] = INFINITY;
    tape.touched[0] = 1;
    assert_false(adam_step(&adam, &tape, pool));
    assert_near(params.values[0], expected, 1e-5);
    assert_near(params.values[1], 1, 0);
    adam_free(&adam);
    tape_free(&tape);
    pool_free(pool);
    free(params.values);
}

/* Two orthogonal rows, one a hundred times as long as the other; and the same as columns. */
TEST(an_orthogonal_step_keeps_the_directions_and_evens_their_lengths) {
    static const float ROW[2][3] = {{0.6f, 0.8f, 0}, {0, 0, -1}}, LENGTH[] = {5, 0.05f};
    for (int turned = 0; turned < 2; turned++) {
        float matrix[6], scratch[24];
        for (int i = 0; i < 6; i++)
            matrix[turned ? i % 3 * 2 + i / 3 : i] = LENGTH[i / 3] * ROW[i / 3][i % 3];
        assert_true(orthogonal_scratch_size(2, 3) <= COUNT_OF(scratch));
        orthogonalise(matrix, 2 + turned, 3 - turned, scratch);
        for (int i = 0; i < 6; i++) {
            double s = LENGTH[i / 3] / hypot(5, 0.05);
            for (int round = 0; round < 5; round++)
                s = 3.4445 * s - 4.7750 * pow(s, 3) + 2.0315 * pow(s, 5);
            assert_near(s, 0.95, 0.3);
            assert_near(matrix[turned ? i % 3 * 2 + i / 3 : i], s * ROW[i / 3][i % 3], 1e-4);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(state_carries_from_batch_to_batch),
        cmocka_unit_test(outputs_that_feed_themselves_stay_bounded),
        cmocka_unit_test(packed_products_match_plain_ones_at_any_shape),
        cmocka_unit_test(a_layer_larger_than_its_blocks_and_tiles_matches_plain_sums),
        cmocka_unit_test(fast_functions_match_libm),
        cmocka_unit_test(an_orthogonal_step_keeps_the_directions_and_evens_their_lengths),
        cmocka_unit_test(adam_matches_values_worked_out_by_formula),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
