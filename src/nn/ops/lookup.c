#include "base/numeric.h"
#include "nn/ops.h"

typedef struct {
    Tensor *table;
    Lookup lookup;
} LookupSaved;

INLINE int start_of(const Lookup *lookup, int row) {
    return lookup->first ? lookup->first[row] : row;
}

INLINE float weight_of(const Lookup *lookup, int i, int count) {
    return lookup->weight ? lookup->weight[i] : 1 / (float)count;
}

INLINE bool has_row(const Tensor *table, int index) {
    return index >= 0 && index < table->rows;
}

/* A large table's rows come from far memory; `base` is its values or its gradient. */
INLINE void prefetch_ahead(const Tensor *table, const float *base, const Lookup *lookup, int row) {
    enum { CACHED_ROWS = 2048, AHEAD = 6 };
    if (table->rows <= CACHED_ROWS || lookup->first || row + AHEAD >= lookup->rows)
        return;
    int index = lookup->index[row + AHEAD];
    if (base && has_row(table, index))
        prefetch(base + (size_t)index * table->cols, table->cols);
}

VECTORISED static void gather(const Tensor *table, const Lookup *lookup, Tensor *out) {
    int cols = out->cols;
    for (int r = 0; r < out->rows; r++) {
        float *sum = tensor_row(out, r);
        bool started = false;
        prefetch_ahead(table, table->value, lookup, r);
        for (int start = start_of(lookup, r), end = start_of(lookup, r + 1), i = start; i < end;
             i++) {
            if (!has_row(table, lookup->index[i]))
                continue;
            const float *row = tensor_row(table, lookup->index[i]);
            float weight = weight_of(lookup, i, end - start);
            if (started)
                add_scaled(sum, weight, row, cols);
            else
                SIMD for (int j = 0; j < cols; j++) sum[j] = weight * row[j];
            started = true;
        }
        if (!started)
            memset(sum, 0, cols * sizeof(float));
    }
}

VECTORISED static void scatter(Tape *tape, Tensor *table, const Lookup *lookup, const Tensor *out) {
    for (int r = 0; r < out->rows; r++) {
        prefetch_ahead(table, table->grad, lookup, r);
        for (int start = start_of(lookup, r), end = start_of(lookup, r + 1), i = start; i < end;
             i++)
            if (has_row(table, lookup->index[i]))
                add_scaled(tape_row_grad(tape, table, lookup->index[i]),
                           weight_of(lookup, i, end - start), tensor_grad_row(out, r), out->cols);
    }
}

static void backward(Tape *tape, const Tensor *out, const void *context) {
    const LookupSaved *saved = context;
    scatter(tape, saved->table, &saved->lookup, out);
}

Tensor *op_lookup(Tape *tape, Tensor *table, Lookup lookup) {
    Tensor *out = tape_tensor(tape, lookup.rows, table->cols);
    out->constant = table->constant;
    gather(table, &lookup, out);
    tape_record(tape, out, backward, &(LookupSaved){table, lookup}, sizeof(LookupSaved));
    return out;
}
