#include "nn/params.h"

#include "base/arena.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FLOATS_A_LINE = 16 };

const Param *params_find(const Params *params, const char *name) {
    for (const Param *param = params->items; param < params->items + params->count; param++)
        if (!strcmp(param->name, name))
            return param;
    return NULL;
}

Param *params_add(Params *params, const char *name, int rows, int cols, float spread) {
    assert(params->count < MOST_PARAMS);
    Param *param = &params->items[params->count];
    *param = (Param){"", rows, cols, params->size, params->rows, .spread = spread};
    snprintf(param->name, sizeof param->name, "%s", name);
    for (int number = 2; params_find(params, param->name); number++)
        snprintf(param->name, sizeof param->name, "%s.%d", name, number);
    params->count++;
    params->size += ((size_t)rows * cols + FLOATS_A_LINE - 1) / FLOATS_A_LINE * FLOATS_A_LINE;
    params->rows += rows;
    return param;
}

Param *params_add_frozen(Params *params, const char *name, int rows, int cols) {
    Param *param = params_add(params, name, rows, cols, 0);
    param->frozen = param->measured = true;
    return param;
}

Layer params_add_layer(Params *params, const char *name, int inputs, int outputs) {
    char full[PARAM_NAME_SIZE];
    snprintf(full, sizeof full, "%s.weight", name);
    Param *weight = params_add(params, full, inputs, outputs, 1 / sqrtf(3.0f * (float)inputs));
    snprintf(full, sizeof full, "%s.bias", name);
    return (Layer){weight, params_add(params, full, 1, outputs, 0)};
}

void params_write(const Params *params, const float *block, const char *prefix, TensorFile *file) {
    for (const Param *param = params->items; param < params->items + params->count; param++)
        tensor_file_add(file,
                        (NamedTensor){arena_printf(&file->storage, "%s%s", prefix, param->name),
                                      TENSOR_F32, param->rows, param->cols, block + param->offset});
}

void params_read(const Params *params, float *block, const char *prefix, TensorFile *file) {
    for (const Param *param = params->items; param < params->items + params->count; param++) {
        char name[2 * PARAM_NAME_SIZE];
        snprintf(name, sizeof name, "%s%.*s", prefix, PARAM_NAME_SIZE, param->name);
        tensor_file_copy(
            file, (NamedTensor){name, TENSOR_F32, param->rows, param->cols, block + param->offset});
    }
}

float *params_new_block(const Params *params) {
    size_t bytes = (params->size + FLOATS_A_LINE) * sizeof(float);
    float *block = memory_large(bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

void params_randomise(Params *params, Random *random) {
    for (const Param *param = params->items; param < params->items + params->count; param++) {
        float *values = param_row(params, param, 0);
        double width = param->spread * sqrt(12); /* of the uniform with that deviation */
        for (size_t i = 0; i < (size_t)param->rows * param->cols; i++)
            values[i] = (float)(param->mean + (random_uniform(random) - 0.5) * width);
    }
}
