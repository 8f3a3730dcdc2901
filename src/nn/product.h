/* Matrix products of the sizes that tracing models have: tens to hundreds in each dimension.
 * BLAS copies both operands on every call, which at these sizes costs as much as the sums. */
#pragma once

#include "nn/tape.h"

/* c = a b, or c += a b, where c is m x n and the sum runs over k. */
typedef struct {
    int m, n, k;
    const float *a;
    size_t a_row, a_col; /* floats from one row to the next, and from one column to the next */
    const float *b;
    size_t b_row;
    float *c;
    size_t c_row;
    bool add;
} Product;

void product_run(Product product);

/* A k x n matrix laid out once for many products of a few rows each, as in a recurrent step. */
typedef struct {
    int k, n;
    int strip;           /* columns side by side */
    const float *strips; /* each is k x strip; the last may be narrower */
} PackedMatrix;

/* `transposed`: the values are stored n x k. `rows` says how many rows it will meet in all. */
PackedMatrix packed_matrix(Tape *tape, const float *values, int k, int n, bool transposed,
                           int rows);

/* c += a b, for `rows` rows of a and c. */
void packed_multiply(const float *a, int rows, const PackedMatrix *b, float *c);
