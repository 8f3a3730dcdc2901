/* A model's parameters: named matrices in one block, which gradients and moments mirror. */
#pragma once

#include "base/error.h"
#include "base/random.h"

#include <stddef.h>

enum { MOST_PARAMS = 64 };

typedef struct {
    const char *name;
    int rows, cols;
    size_t offset;      /* of its first value in the block */
    size_t first_row;   /* counting the rows of every earlier parameter */
    float mean, spread; /* of its starting values */
    bool frozen;        /* gets no gradient */
} Param;

typedef struct {
    Param *weight, *bias;
} Layer;

typedef struct {
    Param items[MOST_PARAMS];
    int count;
    size_t size, rows;
    float *values;
} Params;

/* Declare everything first, then allocate. */
Param *params_add(Params *params, const char *name, int rows, int cols, float spread);

/* Figures that a model computes itself and stores with its weights. */
Param *params_add_frozen(Params *params, const char *name, int rows, int cols);
Layer params_add_layer(Params *params, const char *name, int inputs, int outputs);

/* A zeroed block of the parameters' size, for free(); or NULL. */
float *params_new_block(const Params *params);
void params_randomise(Params *params, Random *random);

static inline size_t param_bytes(const Param *param) {
    return (size_t)param->rows * param->cols * sizeof(float);
}

static inline float *param_row(const Params *params, const Param *param, int row) {
    return params->values + param->offset + (size_t)row * param->cols;
}
