/* A model's parameters: named matrices in one block, which gradients and moments mirror. */
#pragma once

#include "base/error.h"
#include "base/random.h"
#include "base/tensor_file.h"

#include <stddef.h>

enum { MOST_PARAMS = 256, PARAM_NAME_SIZE = 40 };

typedef struct {
    char name[PARAM_NAME_SIZE]; /* distinct, and part of the stored format */
    int rows, cols;
    size_t offset;      /* of its first value in the block */
    size_t first_row;   /* counting the rows of every earlier parameter */
    float mean, spread; /* of its starting values */
    bool frozen;        /* gets no gradient */
    bool measured;      /* and is worked out from the data, never learned */
    bool orthogonal;    /* a matrix that takes the steps of orthogonal.h, in place of Adam's */
    int indexed_by;     /* for the model to say what a table's rows stand for; 0 otherwise */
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

/* Declare everything first, then allocate. A name that is taken, as in a stack of layers, becomes
 * NAME.2, NAME.3 and so on. */
Param *params_add(Params *params, const char *name, int rows, int cols, float spread);

/* Figures that a model computes itself and stores with its weights. */
Param *params_add_frozen(Params *params, const char *name, int rows, int cols);

/* NAME.weight and NAME.bias. */
Layer params_add_layer(Params *params, const char *name, int inputs, int outputs);

/* NULL if there is none. */
const Param *params_find(const Params *params, const char *name);

/* Adds each parameter's part of a block to the file, as PREFIXNAME; the file borrows the block.
 * Reading is the reverse, and sets the file's `damaged` if one is missing or has another shape. */
void params_write(const Params *params, const float *block, const char *prefix, TensorFile *file);
void params_read(const Params *params, float *block, const char *prefix, TensorFile *file);

/* A zeroed block of the parameters' size, for free(); or NULL. */
float *params_new_block(const Params *params);
void params_randomise(Params *params, Random *random);

static inline size_t param_bytes(const Param *param) {
    return (size_t)param->rows * param->cols * sizeof(float);
}

static inline float *param_row(const Params *params, const Param *param, int row) {
    return params->values + param->offset + (size_t)row * param->cols;
}
