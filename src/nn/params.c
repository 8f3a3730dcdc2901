#include "nn/params.h"

#include "base/arena.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FLOATS_A_LINE = 16 };

Param *params_add(Params *params, const char *name, int rows, int cols, float spread) {
    assert(params->count < MOST_PARAMS);
    Param *param = &params->items[params->count++];
    *param = (Param){name, rows, cols, params->size, params->rows, .spread = spread};
    params->size += ((size_t)rows * cols + FLOATS_A_LINE - 1) / FLOATS_A_LINE * FLOATS_A_LINE;
    params->rows += rows;
    return param;
}

Param *params_add_frozen(Params *params, const char *name, int rows, int cols) {
    Param *param = params_add(params, name, rows, cols, 0);
    param->frozen = true;
    return param;
}

Layer params_add_layer(Params *params, const char *name, int inputs, int outputs) {
    Param *weight = params_add(params, name, inputs, outputs, 1 / sqrtf(3.0f * (float)inputs));
    return (Layer){weight, params_add(params, name, 1, outputs, 0)};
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
