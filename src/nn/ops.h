/* The tape's ops. Shapes are rows x cols; R is the number of rows in the batch. */
#pragma once

#include "nn/tape.h"

typedef enum { LINEAR, TANH, SIGMOID, RELU, SILU, SOFTPLUS } Activation;

enum { MOST_LINEAR_INPUTS = 6 };

/* activation([inputs side by side] weight + start). `inputs` ends with NULL. `start` is one row
 * (a bias), R rows, or NULL. */
Tensor *op_linear(Tape *tape, Tensor *const *inputs, Tensor *weight, Tensor *start,
                  Activation activation);

#define INPUTS(...) ((Tensor *[]){__VA_ARGS__, NULL})
#define op_layer(tape, layer, activation, ...)                                                     \
    op_linear(tape, INPUTS(__VA_ARGS__), tape_param(tape, (layer).weight),                         \
              tape_param(tape, (layer).bias), activation)

/* Output row r sums weight[i] * table[index[i]], for i from first[r] up to first[r + 1].
 * An index outside the table adds nothing: that is how unseen things read. */
typedef struct {
    int rows;
    const int *index;
    const int *first;    /* NULL: one index a row */
    const float *weight; /* NULL: the mean */
} Lookup;

Tensor *op_lookup(Tape *tape, Tensor *table, Lookup lookup);

Tensor *op_activate(Tape *tape, Tensor *x, Activation activation);
Tensor *op_add(Tape *tape, Tensor *a, Tensor *b);
Tensor *op_multiply(Tape *tape, Tensor *a, Tensor *b);
Tensor *op_softmax(Tape *tape, Tensor *x);

/* R x 1. */
Tensor *op_row_dot(Tape *tape, Tensor *a, Tensor *b);

/* gain * (a + b, shifted and scaled to mean 0 and variance 1 in each row) + bias. */
Tensor *op_add_and_norm(Tape *tape, Tensor *a, Tensor *b, Tensor *gain, Tensor *bias);

/* The identity on a tape that does not learn. */
Tensor *op_dropout(Tape *tape, Tensor *x, float rate);

/* R x 1: bias + the sum over i of weight[i] * alpha[i] * (theta[i] - beta[i]). */
Tensor *op_irt(Tape *tape, Tensor *alpha, Tensor *theta, Tensor *beta, Tensor *weight,
               Tensor *bias);

/* Each adds `scale` times its sum over an R x 1 input to the tape's loss, and returns the sum. */
double op_logistic_loss(Tape *tape, Tensor *logits, const uint8_t *labels, float scale);
double op_squared_loss(Tape *tape, Tensor *x, const float *targets, float scale);

/* Adds the sum over the rows of scales[r] * |x[r]|^2 to the tape's loss. */
void op_ridge_loss(Tape *tape, Tensor *x, const float *scales);

/* Node t attends to the nodes neighbour[first[t]] up to neighbour[first[t + 1]]; at least one. */
typedef struct {
    int targets; /* the first nodes, for which there is an output */
    const int *first, *neighbour;
} Neighbours;

/* One residual layer of graph attention: x + tanh(the heads' mean message), for the targets.
 * x is nodes x N; messages is nodes x (heads * N); scorer is (2 * heads) x N, each head's vector
 * for the target and then for the neighbour. `attention`, unless NULL, gets the weights, as
 * edges x heads. */
Tensor *op_graph_attention(Tape *tape, Tensor *x, Tensor *messages, Tensor *scorer,
                           Neighbours graph, const float **attention);

/* Sequences side by side without padding. Each lane holds one sequence after another; step t has
 * one row for each of its lanes, which are the first ones and never more than the step before.
 * A lane's state is carried into the tape's next run, and its gradient is cut there. */
typedef struct {
    int lanes; /* the same in every run */
    int steps;
    const int *first;    /* step t has the rows from first[t] up to first[t + 1] */
    const int *position; /* by row, in its own sequence; 0 starts afresh */
} Packing;

static inline int packing_width(const Packing *packing, int step) {
    return step < packing->steps ? packing->first[step + 1] - packing->first[step] : 0;
}

/* R x N: the state BEFORE each row is read. `gates` is the rows' R x 4N input projection, which
 * is used up and may feed nothing else; `recurrent` is N x 4N. */
Tensor *op_lstm(Tape *tape, Tensor *gates, Tensor *recurrent, const Packing *packing);

/* Each row becomes the one `distance` earlier in its sequence, or zero. */
Tensor *op_lag(Tape *tape, Tensor *x, int distance, const Packing *packing);

/* An LSTM that attends over its own last outputs; A is the attention's width. */
typedef struct {
    int window;
    Tensor *recurrent; /* 2N x 4N, from [h, context] */
    Tensor *query;     /* 2N x A, from [h, c] */
    Tensor *key;       /* N x A, from an earlier output */
    Tensor *scorer;    /* 1 x A */
    Tensor *output;    /* 2N x N, from [h, context] */
} WindowWeights;

/* R x N: the output AFTER each row is read. Uses up `gates`, as op_lstm does. */
Tensor *op_window_lstm(Tape *tape, Tensor *gates, WindowWeights weights, const Packing *packing);

/* A key-value memory of S slots, N wide. */
typedef struct {
    Tensor *initial;     /* S x N */
    Tensor *write_focus; /* R x S */
    Tensor *erase, *add; /* R x N */
    Tensor *read_focus;  /* reads x S */
    const int *read_row; /* ascending; NULL: one read for each row */
} MemoryAccess;

/* reads x N: each read sees the memory BEFORE its row is written. */
Tensor *op_memory(Tape *tape, MemoryAccess access, const Packing *packing);

/* A stretch of one sequence, in consecutive rows from `first`. Its `length` rows have the positions
 * 0, 1, 2... After them come `extra` rows, in order of position. Each of those stands beside the
 * row of its position, or after the last, and nothing else sees it: it asks "what if this came
 * here?". */
typedef struct {
    int first, length, extra;
} Window;

typedef struct {
    int count;
    const Window *each;
    const int *position; /* by row */
} Windows;

typedef struct {
    Tensor *queries, *keys, *values; /* R x N; each head has its own N / heads columns */
    int heads;
    bool sees_itself; /* besides the earlier rows of its window */
    Tensor *decay;    /* NULL, or 1 x heads: the rates at which scores fade with distance */
    float dropout;    /* of the attention weights */
} AttentionInputs;

/* R x N; zero for a row that sees nothing. Only a tape that does not learn may have extra rows. */
Tensor *op_attention(Tape *tape, AttentionInputs in, const Windows *windows);
