/* Causal attention within windows. For one head of width d, query i and a key j that it may see:
 *
 *   s[j] = q[i] . k[j] / sqrt(d)      out[i] = the sum of softmax(s)[j] * v[j]
 *
 * With a decay (Ghosh, Heffernan and Lan 2020), s[j] is first multiplied by exp(-rate * distance),
 * where distance^2 = (i - j) * (the share of softmax(s) that falls on keys after j). As in their
 * code, no gradient flows through the distance.
 *
 * Queries are taken BLOCK at a time, one in each lane of a vector, and a block's scores are stored
 * key by key. So the softmax and the distance's running sum are plain loops over the keys, and a
 * block stops at its last query's position: nothing is spent on padding or beyond the diagonal.
 *
 * Going back, with p = softmax(s) and g the gradient of out[i]:
 *   the gradient of s[j] is p[j] * (g . v[j] - g . out[i]). */
#include "base/numeric.h"
#include "nn/kernels.h"

#include <assert.h>

enum { BLOCK = 16 };
typedef float Line[BLOCK];
#define EACH_LANE SIMD for (int l = 0; l < BLOCK; l++)

static const float HIDDEN = -1e30f; /* the score of a key that its query may not see */

/* Up to BLOCK queries of one window, for one head. */
typedef struct {
    int first_key, keys;
    int first_query, queries;
    int head;
    bool own_apart; /* extra rows that see themselves: their own keys are one more line of scores */
    Line position, seen; /* of each query, and how many of the window's keys it sees */
    Line share;          /* 1 / the sum of its weights */
    Line *weights;       /* exp(s - the largest s), negated where dropped */
    Line *effects;       /* with a decay: exp(-rate * distance) */
    Line *slopes;        /* and the slope of the decayed score in the rate */
} QueryBlock;

typedef struct {
    AttentionInputs in;
    int width; /* of a head */
    float scale;
    uint32_t seed;
    QueryBlock *blocks;
    int block_count;
    Line *lines, *more_lines; /* scratch: a line for each key */
    Line *columns;            /* and one for each of a head's columns */
} AttentionSaved;

INLINE size_t place_of(const AttentionSaved *op, const QueryBlock *block, int row) {
    return (size_t)row * op->in.values->cols + (size_t)block->head * op->width;
}

/* columns[d][l] = factor * the block's query row l, at the head's column d. */
INLINE void turn_rows(const AttentionSaved *op, const QueryBlock *block, const float *matrix,
                      float factor) {
    if (block->queries < BLOCK)
        memset(op->columns, 0, op->width * sizeof(Line));
    for (int l = 0; l < block->queries; l++) {
        const float *row = matrix + place_of(op, block, block->first_query + l);
        for (int d = 0; d < op->width; d++)
            op->columns[d][l] = factor * row[d];
    }
}

/* lines[j] = the key row j of the matrix . columns */
INLINE void match_keys(const AttentionSaved *op, const QueryBlock *block, const float *matrix,
                       Line *lines) {
    product_run((Product){block->keys, BLOCK, op->width,
                          matrix + place_of(op, block, block->first_key), op->in.values->cols, 1,
                          *op->columns, BLOCK, *lines, BLOCK, false});
}

/* Each query's row of `to` gets the key rows of `from`, weighted by its lane of the lines. */
INLINE void mix_keys(const AttentionSaved *op, const QueryBlock *block, Line *lines,
                     const float *from, float *to, bool add) {
    size_t cols = op->in.values->cols;
    product_run((Product){block->queries, op->width, block->keys, *lines, 1, BLOCK,
                          from + place_of(op, block, block->first_key), cols,
                          to + place_of(op, block, block->first_query), cols, add});
}

/* Each key's row of `to` gains the queries' rows of `from`, weighted by its line. */
INLINE void mix_queries(const AttentionSaved *op, const QueryBlock *block, Line *lines,
                        const float *from, size_t from_row, float *to) {
    product_run((Product){block->keys, op->width, block->queries, *lines, BLOCK, 1, from, from_row,
                          to + place_of(op, block, block->first_key), op->in.values->cols, true});
}

/* e^x for x <= 0, to a relative 3e-6, and exactly 0 below -88. Knowing the sign makes it a third
 * cheaper than fast_exp. It is 2^n 2^r, with n the whole number nearest to x / ln 2. */
INLINE float exp_of_negative(float x) {
    float t = x * 1.44269504f, power;
    uint32_t bits;
    memcpy(&bits, &t, sizeof bits);
    bits = MIN(bits, 0xc2fe0000u); /* that of -127, which gives a power of all zero bits */
    memcpy(&t, &bits, sizeof t);
    float shifted = t + 12583039.0f; /* 1.5 * 2^23 + 127: rounds, and biases */
    float r = t - (shifted - 12583039.0f), square = r * r;
    float high = 0.00961812911f + r * 0.00133335581f, middle = 0.240226507f + r * 0.0555041087f;
    memcpy(&bits, &shifted, sizeof bits);
    bits <<= 23;
    memcpy(&power, &bits, sizeof power);
    return (1 + r * 0.693147181f + square * (middle + square * high)) * power;
}

/* weights = exp(scores - their largest), or 0 where hidden. */
INLINE void exponentiate(Line *restrict scores, int count, Line *restrict weights,
                         float *restrict share) {
    Line largest, sum;
    EACH_LANE largest[l] = HIDDEN / 2, sum[l] = 0;
    for (int j = 0; j < count; j++)
        EACH_LANE largest[l] = MAX(largest[l], scores[j][l]);
    for (int j = 0; j < count; j++) {
        EACH_LANE sum[l] += weights[j][l] = exp_of_negative(scores[j][l] - largest[l]);
    }
    EACH_LANE share[l] = sum[l] == 0 ? 0 : 1 / sum[l];
}

INLINE void decay_scores(QueryBlock *block, Line *restrict scores, int count, float rate) {
    Line *restrict weights = block->weights, *restrict effects = block->effects,
                   *restrict slopes = block->slopes;
    Line later, share, position;
    exponentiate(scores, count, weights, share);
    EACH_LANE later[l] = 0, position[l] = block->position[l];
    for (int j = count - 1; j >= 0; j--) {
        EACH_LANE {
            slopes[j][l] = -sqrtf(later[l] * share[l] * fabsf(position[l] - (float)j));
            later[l] += weights[j][l];
        }
    }
    for (int j = 0; j < count; j++) {
        EACH_LANE {
            float score = scores[j][l], effect = exp_of_negative(rate * slopes[j][l]);
            effects[j][l] = effect;
            slopes[j][l] *= effect * score;
            scores[j][l] = score == HIDDEN ? HIDDEN : effect * score;
        }
    }
}

VECTORISED static void attend(const AttentionSaved *op, QueryBlock *block, Tensor *out) {
    const AttentionInputs *in = &op->in;
    Line *restrict scores = op->lines;
    int count = block->keys + block->own_apart;
    turn_rows(op, block, in->queries->value, op->scale);
    match_keys(op, block, in->keys->value, scores);
    for (int j = (int)block->seen[0]; j < block->keys; j++)
        EACH_LANE scores[j][l] = (float)j < block->seen[l] ? scores[j][l] : HIDDEN;
    for (int l = 0; block->own_apart && l < BLOCK; l++) {
        size_t at = place_of(op, block, block->first_query + MIN(l, block->queries - 1));
        scores[block->keys][l] =
            op->scale * dot(in->queries->value + at, in->keys->value + at, op->width);
    }
    if (in->decay)
        decay_scores(block, scores, count, in->decay->value[block->head]);
    Line *restrict weights = block->weights, factor;
    exponentiate(scores, count, weights, block->share);
    uint32_t threshold = dropout_threshold(in->dropout);
    uint32_t seed = op->seed + (uint32_t)(block - op->blocks) * 0x9e3779b9u;
    EACH_LANE factor[l] = block->share[l] / (1 - in->dropout);
    for (int j = 0; j < count; j++) {
        EACH_LANE {
            bool kept = dropout_keeps(seed + j * BLOCK + l, threshold);
            scores[j][l] = kept ? factor[l] * weights[j][l] : 0;
            weights[j][l] = kept ? weights[j][l] : -weights[j][l];
        }
    }
    mix_keys(op, block, scores, in->values->value, out->value, false);
    for (int l = 0; block->own_apart && l < block->queries; l++) {
        size_t at = place_of(op, block, block->first_query + l);
        add_scaled(out->value + at, scores[block->keys][l], in->values->value + at, op->width);
    }
}

/* Returns the gradient of the head's rate of decay. */
VECTORISED static float attend_back(const AttentionSaved *op, const QueryBlock *block,
                                    const Tensor *out) {
    const AttentionInputs *in = &op->in;
    Line *restrict grads = op->lines, *restrict kept = op->more_lines;
    Line *restrict weights = block->weights, *restrict effects = block->effects,
                   *restrict slopes = block->slopes;
    Line mean = {0}, rate_grad = {0}, share;
    float boost = 1 / (1 - in->dropout), scale = op->scale;
    size_t first = place_of(op, block, block->first_query), cols = out->cols;
    for (int l = 0; l < block->queries; l++)
        mean[l] = dot(out->grad + first + l * cols, out->value + first + l * cols, op->width);
    EACH_LANE share[l] = block->share[l];
    turn_rows(op, block, out->grad, boost);
    match_keys(op, block, in->values->value, grads);
    for (int j = 0; j < block->keys; j++) {
        EACH_LANE {
            float p = share[l] * weights[j][l];
            kept[j][l] = p > 0 ? boost * p : 0;
            grads[j][l] = scale * fabsf(p) * ((p > 0 ? grads[j][l] : 0) - mean[l]);
        }
    }
    for (int j = 0; in->decay && j < block->keys; j++) {
        EACH_LANE {
            rate_grad[l] += grads[j][l] * slopes[j][l];
            grads[j][l] *= effects[j][l];
        }
    }
    mix_queries(op, block, kept, out->grad + first, cols, in->values->grad);
    mix_queries(op, block, grads, in->queries->value + first, cols, in->keys->grad);
    mix_keys(op, block, grads, in->keys->value, in->queries->grad, true);
    float sum = 0;
    for (int l = 0; l < block->queries; l++)
        sum += rate_grad[l];
    return sum / scale;
}

static void backward(Tape *tape, const Tensor *out, const void *context) {
    const AttentionSaved *op = context;
    tape_grad(tape, op->in.queries);
    tape_grad(tape, op->in.keys);
    tape_grad(tape, op->in.values);
    float *rate_grads = op->in.decay ? tape_grad(tape, op->in.decay) : NULL;
    for (const QueryBlock *block = op->blocks + op->block_count; block-- > op->blocks;) {
        float grad = attend_back(op, block, out);
        if (rate_grads)
            rate_grads[block->head] += grad;
    }
}

/* Lanes past the last query repeat it. A tape that does not learn reuses one block's room. */
static void add_blocks(Tape *tape, AttentionSaved *op, const Windows *windows, Window window,
                       bool extra, Tensor *out) {
    int first = window.first + extra * window.length, count = extra ? window.extra : window.length;
    for (int done = 0; done < count; done += BLOCK) {
        QueryBlock block = {.first_key = window.first,
                            .first_query = first + done,
                            .queries = MIN(BLOCK, count - done),
                            .own_apart = extra && op->in.sees_itself};
        for (int l = 0; l < BLOCK; l++) {
            int position = windows->position[first + MIN(done + l, count - 1)];
            block.keys = position + (op->in.sees_itself && !extra);
            block.position[l] = (float)position;
            block.seen[l] = (float)block.keys;
        }
        for (size_t lines = block.keys + 1; block.head < op->in.heads; block.head++) {
            block.weights = tape_learns(tape) ? TAPE_NEW(tape, Line, lines * (op->in.decay ? 3 : 1))
                                              : op->more_lines;
            block.effects = op->in.decay ? block.weights + lines : NULL;
            block.slopes = op->in.decay ? block.weights + 2 * lines : NULL;
            op->blocks[op->block_count] = block;
            attend(op, &op->blocks[op->block_count], out);
            op->block_count += tape_learns(tape);
        }
    }
}

Tensor *op_attention(Tape *tape, AttentionInputs in, const Windows *windows) {
    Tensor *out = tape_tensor(tape, in.values->rows, in.values->cols);
    int width = out->cols / in.heads, longest = 0;
    size_t blocks = 0;
    assert(width * in.heads == out->cols);
    for (const Window *window = windows->each; window < windows->each + windows->count; window++) {
        assert(!window->extra || !tape_learns(tape));
        longest = MAX(longest, window->length);
        blocks += tape_learns(tape) ? (window->length + BLOCK - 1) / BLOCK * in.heads : 0;
    }
    in.dropout = tape_learns(tape) ? in.dropout : 0;
    AttentionSaved op = {.in = in,
                         .width = width,
                         .scale = 1 / sqrtf((float)width),
                         .seed = (uint32_t)random_next(&tape->random),
                         .blocks = TAPE_NEW(tape, QueryBlock, blocks + 1),
                         .lines = TAPE_NEW(tape, Line, longest + 1),
                         .more_lines = TAPE_NEW(tape, Line, 3 * (longest + 1)),
                         .columns = TAPE_NEW(tape, Line, width)};
    for (int i = 0; i < windows->count; i++) {
        add_blocks(tape, &op, windows, windows->each[i], false, out);
        add_blocks(tape, &op, windows, windows->each[i], true, out);
    }
    tape_record(tape, out, backward, &op, sizeof op);
    return out;
}
