#include "nn/tape.h"

#include <stdlib.h>
#include <string.h>

typedef struct TapeEntry {
    struct TapeEntry *previous;
    Tensor *out;
    Backward *backward;
    const void *saved;
} TapeEntry;

bool tape_init(Tape *tape, const Params *params, bool learns, Error *error) {
    *tape = (Tape){.params = params};
    if (!learns)
        return true;
    tape->grads = params_new_block(params);
    tape->touched = calloc(params->rows + 1, 1);
    return (tape->grads && tape->touched) || error_memory(error);
}

void tape_free(Tape *tape) {
    free(tape->grads);
    free(tape->touched);
    buffer_free(&tape->carry);
    arena_free(&tape->arena);
    *tape = (Tape){0};
}

bool tape_run(Tape *tape, void (*forward)(Tape *, void *), void *context) {
    arena_reset(&tape->arena);
    tape->last = tape->spent = NULL;
    tape->loss = 0;
    tape->carry_used = 0;
    if (setjmp(tape->out_of_memory))
        return false;
    forward(tape, context);
    while (tape->last) {
        TapeEntry *entry = tape->last;
        tape->last = entry->previous;
        if (!entry->out->grad)
            continue;
        entry->backward(tape, entry->out, entry->saved);
        entry->previous = tape->spent;
        tape->spent = entry;
    }
    return true;
}

void *tape_reserve(Tape *tape, size_t count, size_t size) {
    void *room = arena_reserve(&tape->arena, count, size);
    if (!room)
        longjmp(tape->out_of_memory, 1);
    return room;
}

void *tape_zeroed(Tape *tape, size_t count, size_t size) {
    return memset(tape_reserve(tape, count, size), 0, count * size);
}

float *tape_carry(Tape *tape, size_t count) {
    size_t start = tape->carry_used;
    tape->carry_used += count * sizeof(float);
    if (tape->carry_used > tape->carry.size) {
        size_t missing = tape->carry_used - tape->carry.size;
        void *added = buffer_extend(&tape->carry, missing);
        if (!added)
            longjmp(tape->out_of_memory, 1);
        memset(added, 0, missing);
    }
    return (float *)(tape->carry.bytes + start);
}

Tensor *tape_constant(Tape *tape, int rows, int cols, const float *values) {
    Tensor *tensor = TAPE_NEW(tape, Tensor, 1);
    *tensor = (Tensor){rows, cols, (float *)values, .constant = true};
    return tensor;
}

Tensor *tape_tensor(Tape *tape, int rows, int cols) {
    Tensor *tensor = tape_constant(tape, rows, cols, TAPE_NEW(tape, float, (size_t)rows *cols));
    tensor->constant = !tape_learns(tape);
    return tensor;
}

Tensor *tape_ones(Tape *tape, int rows, int cols) {
    Tensor *ones = tape_constant(tape, rows, cols, TAPE_NEW(tape, float, (size_t)rows *cols));
    for (size_t i = 0; i < tensor_size(ones); i++)
        ones->value[i] = 1;
    return ones;
}

Tensor *tape_param(Tape *tape, const Param *param) {
    Tensor *tensor =
        tape_constant(tape, param->rows, param->cols, param_row(tape->params, param, 0));
    if (tape_learns(tape) && !param->frozen) {
        tensor->constant = false;
        tensor->grad = tape->grads + param->offset;
        tensor->touched = tape->touched + param->first_row;
    }
    return tensor;
}

void tape_record(Tape *tape, Tensor *out, Backward *backward, const void *saved, size_t size) {
    if (out->constant)
        return;
    TapeEntry *entry = TAPE_NEW(tape, TapeEntry, 1);
    *entry =
        (TapeEntry){tape->last, out, backward, memcpy(tape_reserve(tape, 1, size), saved, size)};
    tape->last = entry;
}

/* A spent gradient's room is still in the cache, where new room would not be. */
static float *room_for_grad(Tape *tape, size_t count) {
    for (TapeEntry **link = &tape->spent; *link; link = &(*link)->previous) {
        const Tensor *spent = (*link)->out;
        if (tensor_size(spent) >= count && tensor_size(spent) / 2 <= count) {
            *link = (*link)->previous;
            return spent->grad;
        }
    }
    return TAPE_NEW(tape, float, count);
}

float *tape_grad_keeping(Tape *tape, Tensor *tensor, float *keep) {
    *keep = tensor->grad ? 1 : 0;
    if (!tensor->grad)
        tensor->grad = room_for_grad(tape, tensor_size(tensor));
    if (tensor->touched)
        memset(tensor->touched, 1, tensor->rows);
    return tensor->grad;
}

float *tape_grad(Tape *tape, Tensor *tensor) {
    float keep, *grad = tape_grad_keeping(tape, tensor, &keep);
    return keep ? grad : memset(grad, 0, tensor_size(tensor) * sizeof(float));
}

float *tape_row_grad(Tape *tape, Tensor *tensor, int row) {
    if (!tensor->grad)
        tape_grad(tape, tensor);
    if (tensor->touched)
        tensor->touched[row] = 1;
    return tensor_grad_row(tensor, row);
}
