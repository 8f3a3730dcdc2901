/* The attention op against its formula, worked out plainly in double precision. */
#include "base/numeric.h"
#include "gradients.h"
#include "nn/ops.h"
#include "testing.h"

#include <stdlib.h>

enum { HEADS = 2, WIDTH = 5, N = HEADS * WIDTH, LONGEST = 37, ROWS = 1 + LONGEST + 16 };
enum { QUERIES, KEYS, VALUES, DECAY, INPUT_COUNT };

typedef struct {
    Params params;
    bool sees_itself, decays;
    float dropout;
    Window each[3];
    int position[ROWS];
    float out[ROWS][N];
    double distance[HEADS][ROWS][LONGEST + 1];
} AttentionTrial;

/* With extra rows, the long window is 17 responses and then 20 probes. */
static AttentionTrial *new_trial(int variant, bool extra) {
    AttentionTrial *trial = calloc(1, sizeof *trial);
    assert_non_null(trial);
    trial->sees_itself = variant & 1;
    trial->decays = variant & 2;
    Window each[] = {{0, 1, 0}, {1, extra ? 17 : LONGEST, extra ? 20 : 0}, {1 + LONGEST, 16, 0}};
    memcpy(trial->each, each, sizeof each);
    for (const Window *window = each; window < each + 3; window++)
        for (int i = 0; i < window->length + window->extra; i++)
            trial->position[window->first + i] =
                i < window->length ? i : MIN(i - window->length, window->length);
    for (int i = QUERIES; i <= VALUES; i++)
        params_add(&trial->params, "input", ROWS, N, 1);
    Param *decay = params_add(&trial->params, "decay", 1, HEADS, 0.1f);
    decay->mean = 0.5f;
    decay->frozen = !trial->decays;
    assert_non_null(trial->params.values = params_new_block(&trial->params));
    params_randomise(&trial->params, &(Random){5});
    return trial;
}

static void free_trial(AttentionTrial *trial) {
    free(trial->params.values);
    free(trial);
}

/* The loss is the sum of each output times this. */
static float cost_of(int row, int col) {
    return (float)((row * 7 + col * 3) % 5 - 2) / 8;
}

static void attend(Tape *tape, void *context) {
    AttentionTrial *trial = context;
    const Param *in = trial->params.items;
    Windows *windows = TAPE_NEW(tape, Windows, 1);
    *windows = (Windows){3, trial->each, trial->position};
    AttentionInputs inputs = {tape_param(tape, in + QUERIES),
                              tape_param(tape, in + KEYS),
                              tape_param(tape, in + VALUES),
                              HEADS,
                              trial->sees_itself,
                              trial->decays ? tape_param(tape, in + DECAY) : NULL,
                              trial->dropout};
    Tensor *out = op_attention(tape, inputs, windows);
    memcpy(trial->out, out->value, sizeof trial->out);
    for (int i = 0; tape_learns(tape) && i < ROWS * N; i++) {
        tape_grad(tape, out)[i] = cost_of(i / N, i % N);
        tape->loss += (double)cost_of(i / N, i % N) * out->value[i];
    }
}

static void plain_softmax(const double *scores, int count, double *p) {
    double sum = 0;
    for (int j = 0; j < count; j++)
        sum += p[j] = exp(scores[j]);
    for (int j = 0; j < count; j++)
        p[j] /= sum;
}

/* One head of one row. The distances stay as they were unless `measures`. */
static void plain_row(AttentionTrial *trial, int first, int row, int head, bool measures,
                      double out[WIDTH]) {
    const Params *params = &trial->params;
    int position = trial->position[row], count = position + trial->sees_itself, at = head * WIDTH;
    double scores[LONGEST + 1] = {0}, p[LONGEST + 1] = {0}, later = 0,
                            *distance = trial->distance[head][row];
    for (int j = 0; j < count; j++)
        for (int d = at; d < at + WIDTH; d++)
            scores[j] +=
                (double)param_row(params, params->items + QUERIES, row)[d] *
                param_row(params, params->items + KEYS, j < position ? first + j : row)[d] /
                sqrt(WIDTH);
    plain_softmax(scores, count, p);
    for (int j = count - 1; trial->decays && j >= 0; later += p[j--]) {
        distance[j] = measures ? sqrt(later * (position - j)) : distance[j];
        scores[j] *= exp(-distance[j] * param_row(params, params->items + DECAY, 0)[head]);
    }
    plain_softmax(scores, count, p);
    for (int d = 0; d < WIDTH; d++) {
        out[d] = 0;
        for (int j = 0; j < count; j++)
            out[d] += p[j] * param_row(params, params->items + VALUES,
                                       j < position ? first + j : row)[at + d];
    }
}

/* Returns the loss. When it measures the distances, it also checks the op's outputs. */
static double plain_loss(AttentionTrial *trial, bool measures) {
    double loss = 0, out[WIDTH];
    for (int row = 0, window = 0; row < ROWS; row++) {
        window += window < 2 && row == trial->each[window + 1].first;
        for (int head = 0; head < HEADS; head++) {
            plain_row(trial, trial->each[window].first, row, head, measures, out);
            for (int d = 0; d < WIDTH; d++) {
                loss += cost_of(row, head * WIDTH + d) * out[d];
                if (measures)
                    assert_near(trial->out[row][head * WIDTH + d], out[d], 1e-5);
            }
        }
    }
    return loss;
}

TEST(outputs_and_gradients_follow_the_formula) {
    for (int variant = 0; variant < 4; variant++) {
        AttentionTrial *trial = new_trial(variant, false);
        Tape tape;
        Error error;
        assert_ok(tape_init(&tape, &trial->params, true, &error) && tape_run(&tape, attend, trial),
                  &error);
        plain_loss(trial, true);
        for (const Param *param = trial->params.items; param < trial->params.items + INPUT_COUNT;
             param++) {
            for (int i = 0; i<param->rows * param->cols; i += param->rows> 1 ? 7 : 1) {
                float *value = param_row(&trial->params, param, 0) + i, middle = *value;
                *value = middle + 0x1p-8f;
                double above = plain_loss(trial, false);
                *value = middle - 0x1p-8f;
                double slope = (above - plain_loss(trial, false)) / 0x1p-7;
                *value = middle;
                assert_near(tape.grads[param->offset + i], slope, 1e-4);
            }
        }
        tape_free(&tape);
        free_trial(trial);
    }
}

TEST(an_extra_row_sees_what_a_row_in_its_place_would) {
    for (int variant = 0; variant < 4; variant++) {
        AttentionTrial *trial = new_trial(variant, true);
        Tape tape = {.params = &trial->params};
        assert_true(tape_run(&tape, attend, trial));
        plain_loss(trial, true);
        tape_free(&tape);
        free_trial(trial);
    }
}

TEST(gradients_hold_under_dropout) {
    AttentionTrial *trial = new_trial(1, false);
    trial->dropout = 0.3f;
    assert_gradients(&trial->params, attend, trial, 60);
    free_trial(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outputs_and_gradients_follow_the_formula),
        cmocka_unit_test(an_extra_row_sees_what_a_row_in_its_place_would),
        cmocka_unit_test(gradients_hold_under_dropout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
