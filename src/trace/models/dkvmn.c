/* The dynamic key-value memory network (Zhang et al. 2017), addressed by concepts. */
#include "trace/parts/memory_network.h"

const ModelKind DKVMN = {
    {"dkvmn", N_("a key-value memory of concepts"), (const Setting[]){SETTINGS_OF_MEMORY, {0}},
     false},
    sizeof(MemoryNetwork),
    .version = 1,
    .own_concepts = true,
    .declare = memory_network_declare,
    .forward = memory_network_forward,
    .concept_vectors = memory_network_keys,
};
