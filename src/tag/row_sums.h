/* The weighted sum of rows of 8-bit weights, which is most of tagging's arithmetic. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const int8_t *weights; /* [any][width] */
    size_t width;
    const int *numbers;   /* of the rows to add */
    const float *factors; /* by which each is multiplied */
    int count;
} ScaledRows;

/* Sets `width` sums. It is quickest when the start of each row has been prefetched. */
void row_sums(const ScaledRows *rows, float *sums);
