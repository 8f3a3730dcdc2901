/* For slot s of the memory M, a row reads and then writes:
 *
 *   read = the sum over s of read_focus[s] M[s]
 *   M[s] = M[s] (1 - write_focus[s] erase) + write_focus[s] add
 *
 * Lanes are independent here, so each is walked on its own while its memory sits in the cache.
 * Backward walks a lane forward again, and so needs no memory stored for each row. */
#include "base/numeric.h"
#include "nn/kernels.h"

/* Each kernel takes a strip of columns down all the slots, with the row's own values in registers.
 * A whole strip is one AVX-512 vector; only the last may be narrower. */
enum { STRIP = 16 };

#define EACH_STRIP(n, kernel, ...)                                                                 \
    do {                                                                                           \
        int at = 0;                                                                                \
        for (; at + STRIP <= (n); at += STRIP)                                                     \
            kernel(at, STRIP, __VA_ARGS__);                                                        \
        if (at < (n))                                                                              \
            kernel(at, (n) % STRIP, __VA_ARGS__);                                                  \
    } while (0)
#define ACROSS SIMD for (int i = 0; i < width; i++)

typedef struct {
    MemoryAccess access;
    const Packing *packing;
    const int *first_read; /* by row */
    float *partial;        /* slots x STRIP: a focus's gradient, not yet summed across */
    const float *carried;  /* each lane's memory before the first step */
} MemorySaved;

INLINE void write_strip(int at, int width, const MemoryAccess *access, int row, const float *before,
                        float *after) {
    int slots = access->initial->rows, n = access->initial->cols;
    const float *focus = tensor_row(access->write_focus, row);
    float erase[STRIP], add[STRIP];
    memcpy(erase, tensor_row(access->erase, row) + at, width * sizeof(float));
    memcpy(add, tensor_row(access->add, row) + at, width * sizeof(float));
    before += at, after += at;
    for (int s = 0; s < slots; s++, before += n, after += n)
        ACROSS after[i] = before[i] + focus[s] * (add[i] - before[i] * erase[i]);
}

INLINE void read_strip(int at, int width, const float *focus, int slots, const float *memory, int n,
                       float *out) {
    float sum[STRIP] = {0};
    for (const float *slot = memory + at; slots--; slot += n, focus++)
        ACROSS sum[i] += *focus * slot[i];
    memcpy(out + at, sum, width * sizeof(float));
}

VECTORISED static void walk(const MemorySaved *saved, int lane, float *memory, Tensor *out) {
    const MemoryAccess *access = &saved->access;
    const Packing *packing = saved->packing;
    int slots = access->initial->rows, n = out->cols;
    for (int step = 0; lane < packing_width(packing, step); step++) {
        int row = packing->first[step] + lane;
        if (!packing->position[row])
            memcpy(memory, access->initial->value, tensor_size(access->initial) * sizeof(float));
        for (int read = saved->first_read[row]; read < saved->first_read[row + 1]; read++)
            EACH_STRIP(n, read_strip, tensor_row(access->read_focus, read), slots, memory, n,
                       tensor_row(out, read));
        EACH_STRIP(n, write_strip, access, row, memory, memory);
    }
}

INLINE void write_strip_backward(int at, int width, const MemorySaved *saved, int row,
                                 const float *slot, float *grad) {
    const MemoryAccess *access = &saved->access;
    int slots = access->initial->rows, n = access->initial->cols;
    const float *focus = tensor_row(access->write_focus, row);
    float erase[STRIP], add[STRIP], erase_grad[STRIP] = {0}, add_grad[STRIP] = {0};
    float *partial = saved->partial;
    memcpy(erase, tensor_row(access->erase, row) + at, width * sizeof(float));
    memcpy(add, tensor_row(access->add, row) + at, width * sizeof(float));
    slot += at, grad += at;
    for (int s = 0; s < slots; s++, slot += n, grad += n, partial += STRIP) {
        ACROSS {
            float weighted = focus[s] * grad[i];
            partial[i] += grad[i] * (add[i] - slot[i] * erase[i]);
            erase_grad[i] -= weighted * slot[i];
            add_grad[i] += weighted;
            grad[i] -= weighted * erase[i];
        }
    }
    add_scaled(tensor_grad_row(access->erase, row) + at, 1, erase_grad, width);
    add_scaled(tensor_grad_row(access->add, row) + at, 1, add_grad, width);
}

INLINE void read_strip_backward(int at, int width, const MemorySaved *saved, const Tensor *out,
                                int read, const float *slot, float *grad) {
    int slots = saved->access.initial->rows, n = out->cols;
    const float *focus = tensor_row(saved->access.read_focus, read);
    float out_grad[STRIP], *partial = saved->partial;
    memcpy(out_grad, tensor_grad_row(out, read) + at, width * sizeof(float));
    slot += at, grad += at;
    for (int s = 0; s < slots; s++, slot += n, grad += n, partial += STRIP) {
        ACROSS {
            partial[i] += out_grad[i] * slot[i];
            grad[i] += focus[s] * out_grad[i];
        }
    }
}

/* Adds the partial sums to a row of the focus's gradient, and clears them. */
INLINE void collect(float *partial, const Tensor *focus, int row) {
    float *grad = tensor_grad_row(focus, row);
    for (int s = 0; s < focus->cols; s++, partial += STRIP) {
        Floats8 halves = FLOATS8(partial) + FLOATS8(partial + STRIP / 2);
        grad[s] += sum_of_lanes(&halves);
        SIMD for (int i = 0; i < STRIP; i++) partial[i] = 0;
    }
}

/* `grad` comes as that of the memory after the row, and leaves as that of the memory before. */
INLINE void row_backward(const MemorySaved *saved, int row, const float *memory, float *grad,
                         const Tensor *out) {
    EACH_STRIP(out->cols, write_strip_backward, saved, row, memory, grad);
    collect(saved->partial, saved->access.write_focus, row);
    for (int read = saved->first_read[row]; read < saved->first_read[row + 1]; read++) {
        EACH_STRIP(out->cols, read_strip_backward, saved, out, read, memory, grad);
        collect(saved->partial, saved->access.read_focus, read);
    }
}

VECTORISED static void walk_back(const MemorySaved *saved, int lane, float *memories, float *grad,
                                 const Tensor *out) {
    const Packing *packing = saved->packing;
    const Tensor *initial = saved->access.initial;
    size_t size = tensor_size(initial);
    int steps = 0;
    memcpy(memories, saved->carried + lane * size, size * sizeof(float));
    for (float *memory = memories; lane < packing_width(packing, steps); steps++, memory += size) {
        int row = packing->first[steps] + lane;
        if (!packing->position[row])
            memcpy(memory, initial->value, size * sizeof(float));
        EACH_STRIP(out->cols, write_strip, &saved->access, row, memory, memory + size);
    }
    memset(grad, 0, size * sizeof(float));
    while (steps--) {
        int row = packing->first[steps] + lane;
        row_backward(saved, row, memories + steps * size, grad, out);
        if (!packing->position[row]) {
            add_scaled(initial->grad, 1, grad, (int)size);
            memset(grad, 0, size * sizeof(float));
        }
    }
}

static void backward(Tape *tape, const Tensor *out, const void *context) {
    const MemorySaved *saved = context;
    const MemoryAccess *access = &saved->access;
    Tensor *inputs[] = {access->initial, access->write_focus, access->erase, access->add,
                        access->read_focus};
    for (int i = 0; i < COUNT_OF(inputs); i++)
        tape_grad(tape, inputs[i]);
    size_t size = tensor_size(access->initial);
    float *memories = TAPE_NEW(tape, float, (saved->packing->steps + 1) * size);
    float *grad = TAPE_NEW(tape, float, size);
    for (int lane = 0; lane < packing_width(saved->packing, 0); lane++)
        walk_back(saved, lane, memories, grad, out);
}

Tensor *op_memory(Tape *tape, MemoryAccess access, const Packing *packing) {
    int rows = access.write_focus->rows, reads = access.read_focus->rows;
    Tensor *out = tape_tensor(tape, reads, access.initial->cols);
    int *first_read = TAPE_NEW(tape, int, rows + 1);
    for (int row = 0, read = 0; row <= rows; row++) {
        while (read < reads && (access.read_row ? access.read_row[read] : read) < row)
            read++;
        first_read[row] = read;
    }
    size_t size = tensor_size(access.initial), all = packing->lanes * size;
    float *memories = tape_carry(tape, all);
    MemorySaved saved = {access, packing, first_read,
                         TAPE_ZEROED(tape, float, access.initial->rows *STRIP), NULL};
    if (tape_learns(tape))
        saved.carried = memcpy(TAPE_NEW(tape, float, all), memories, all * sizeof(float));
    for (int lane = 0; lane < packing_width(packing, 0); lane++)
        walk(&saved, lane, memories + lane * size, out);
    tape_record(tape, out, backward, &saved, sizeof saved);
    return out;
}
