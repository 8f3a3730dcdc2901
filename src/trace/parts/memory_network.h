/* The key-value memory network that dkvmn and lfkt share. A model with features also forgets. */
#pragma once

#include "trace/parts/layers.h"

typedef struct {
    Param *keys, *values, *slot_keys, *initial;
    Layer erase, add, retain, summary, output;
} MemoryNetwork;

// clang-format off
#define SETTINGS_OF_MEMORY SETTINGS_OF_DESCENT(64, 0.015, 0.2, 0.1, 0.99), \
    {"slots", SETTING_INTEGER, 32, 1, 256, N_("the number of memory slots"), NULL}
// clang-format on

void memory_network_declare(Model *model);
Forecast memory_network_forward(const Model *model, Tape *tape, const Batch *batch);
Tensor *memory_network_keys(const Model *model, Tape *tape, Lookup concepts);
