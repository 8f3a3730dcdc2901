/* Lanes are independent here, so each is walked on its own while its memory sits in the cache.
 * Backward walks a lane forward again, and so needs no memory stored for each row. */
#include "base/numeric.h"
#include "nn/kernels.h"

typedef struct {
    MemoryAccess access;
    const Packing *packing;
    const int *first_read; /* by row */
    float *scratch;        /* N */
    const float *carried;  /* each lane's memory before the first step */
} Saved;

INLINE void write_row(const MemoryAccess *access, int row, const float *before, float *after) {
    int slots = access->initial->rows, n = access->initial->cols;
    const float *focus = tensor_row(access->write_focus, row);
    const float *erase = tensor_row(access->erase, row), *add = tensor_row(access->add, row);
    for (int s = 0; s < slots; s++, before += n, after += n)
        SIMD for (int i = 0; i < n; i++) after[i] =
            before[i] + focus[s] * (add[i] - before[i] * erase[i]);
}

VECTORISED static void walk(const Saved *saved, int lane, float *memory, Tensor *out) {
    const MemoryAccess *access = &saved->access;
    const Packing *packing = saved->packing;
    int slots = access->initial->rows, n = out->cols;
    for (int step = 0; lane < packing_width(packing, step); step++) {
        int row = packing->first[step] + lane;
        if (!packing->position[row])
            memcpy(memory, access->initial->value, tensor_size(access->initial) * sizeof(float));
        for (int read = saved->first_read[row]; read < saved->first_read[row + 1]; read++) {
            float *sum = memset(tensor_row(out, read), 0, n * sizeof(float));
            for (int s = 0; s < slots; s++)
                add_scaled(sum, tensor_row(access->read_focus, read)[s], memory + s * n, n);
        }
        write_row(access, row, memory, memory);
    }
}

/* `grad` comes as that of the memory after the row, and leaves as that of the memory before. */
INLINE void row_backward(const Saved *saved, int row, const float *memory, float *grad,
                         const Tensor *out) {
    const MemoryAccess *access = &saved->access;
    int slots = access->initial->rows, n = out->cols;
    const float *erase = tensor_row(access->erase, row), *add = tensor_row(access->add, row);
    float *erase_grad = tensor_grad_row(access->erase, row);
    float *add_grad = tensor_grad_row(access->add, row);
    for (int s = 0; s < slots; s++) {
        const float *slot = memory + s * n;
        float *slot_grad = grad + s * n;
        float focus = tensor_row(access->write_focus, row)[s], *change = saved->scratch;
        SIMD for (int i = 0; i < n; i++) change[i] = add[i] - slot[i] * erase[i];
        tensor_grad_row(access->write_focus, row)[s] += dot(slot_grad, change, n);
        SIMD for (int i = 0; i < n; i++) {
            float weighted = focus * slot_grad[i];
            erase_grad[i] -= weighted * slot[i];
            add_grad[i] += weighted;
            slot_grad[i] -= weighted * erase[i];
        }
        for (int read = saved->first_read[row]; read < saved->first_read[row + 1]; read++) {
            tensor_grad_row(access->read_focus, read)[s] +=
                dot(tensor_grad_row(out, read), slot, n);
            add_scaled(slot_grad, tensor_row(access->read_focus, read)[s],
                       tensor_grad_row(out, read), n);
        }
    }
}

VECTORISED static void walk_back(const Saved *saved, int lane, float *memories, float *grad,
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
        write_row(&saved->access, row, memory, memory + size);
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
    const Saved *saved = context;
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
    Saved saved = {access, packing, first_read, TAPE_NEW(tape, float, out->cols), NULL};
    if (tape_learns(tape))
        saved.carried = memcpy(TAPE_NEW(tape, float, all), memories, all * sizeof(float));
    for (int lane = 0; lane < packing_width(packing, 0); lane++)
        walk(&saved, lane, memories + lane * size, out);
    tape_record(tape, out, backward, &saved, sizeof saved);
    return out;
}
