/* Reverse-mode differentiation over a few coarse ops. One tape serves one thread. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "nn/params.h"

#include <setjmp.h>

/* A row-major matrix. */
typedef struct {
    int rows, cols;
    float *value;
    float *grad;      /* NULL until something flows back into it; an op's output's is then reused */
    uint8_t *touched; /* of a parameter: the rows that have a gradient */
    bool constant;    /* needs no gradient */
} Tensor;

typedef struct Tape Tape;

/* Adds to the gradients of an op's inputs. `saved` is what the op recorded. */
typedef void Backward(Tape *tape, const Tensor *out, const void *saved);

struct Tape {
    const Params *params;
    float *grads;     /* mirrors the parameters; NULL on a tape that only predicts */
    uint8_t *touched; /* by parameter row */
    Random random;    /* for dropout and sampling */
    float loss_scale; /* of one example: the inverse of the batch size */
    double loss;      /* the sum of the loss ops of the last run */

    Buffer carry; /* the recurrent ops' state, kept from one run to the next */
    size_t carry_used;
    Arena arena;
    struct TapeEntry *last;
    struct TapeEntry *spent; /* those whose gradients have been passed on, the latest first */
    jmp_buf out_of_memory;
};

bool tape_init(Tape *tape, const Params *params, bool learns, Error *error);
void tape_free(Tape *tape);

/* Runs `forward` and, on a learning tape, adds its losses' gradients to `grads`. Tensors last
 * until the next run. When memory runs out it leaves `forward` at once and returns false, so
 * ops and models check nothing, and must hold no memory but the tape's. */
bool tape_run(Tape *tape, void (*forward)(Tape *, void *), void *context);

static inline bool tape_learns(const Tape *tape) {
    return tape->grads;
}

/* Undefined and zeroed memory. */
void *tape_reserve(Tape *tape, size_t count, size_t size);
void *tape_zeroed(Tape *tape, size_t count, size_t size);
#define TAPE_NEW(tape, type, count) ((type *)tape_reserve(tape, count, sizeof(type)))
#define TAPE_ZEROED(tape, type, count) ((type *)tape_zeroed(tape, count, sizeof(type)))

/* The next `count` carried values; zero at first. Valid until the next call. */
float *tape_carry(Tape *tape, size_t count);

Tensor *tape_tensor(Tape *tape, int rows, int cols);
Tensor *tape_constant(Tape *tape, int rows, int cols, const float *values);
Tensor *tape_ones(Tape *tape, int rows, int cols);
Tensor *tape_param(Tape *tape, const Param *param);

/* Has `backward` called with a copy of `saved`, if a gradient reaches `out`. */
void tape_record(Tape *tape, Tensor *out, Backward *backward, const void *saved, size_t size);

/* The gradient to add to; all of it, or one row. */
float *tape_grad(Tape *tape, Tensor *tensor);
float *tape_row_grad(Tape *tape, Tensor *tensor, int row);

/* As tape_grad, for a writer that computes grad = keep * grad + x, and so can spare the zeroing. */
float *tape_grad_keeping(Tape *tape, Tensor *tensor, float *keep);

static inline size_t tensor_size(const Tensor *tensor) {
    return (size_t)tensor->rows * tensor->cols;
}

static inline float *tensor_row(const Tensor *tensor, int row) {
    return tensor->value + (size_t)row * tensor->cols;
}

static inline float *tensor_grad_row(const Tensor *tensor, int row) {
    return tensor->grad + (size_t)row * tensor->cols;
}
