/* A reconstruction of LFKT: a key-value memory whose reading and erasing depend on the gap since
 * this concept, the gap since the last answer, the practice count and the current mastery. */
#include "trace/parts/memory_network.h"

#include <string.h>

enum { FACTORS = 5 }; /* the first gap is given in responses and in time */

static void describe(const Model *model, const Recall *recall, float *features) {
    float practice[PRACTICE_FEATURES];
    describe_practice(model, recall, practice);
    float factors[FACTORS] = {
        practice[PRACTICE_GAP], practice[PRACTICE_TIME_GAP], practice[PRACTICE_PAUSE],
        practice[PRACTICE_WINS] + practice[PRACTICE_FAILS], practice[PRACTICE_LEVEL]};
    memcpy(features, factors, sizeof factors);
}

const ModelKind LFKT = {
    {"lfkt", N_("a key-value memory that forgets (a reconstruction)"),
     (const Setting[]){SETTINGS_OF_MEMORY, {0}}, false},
    sizeof(MemoryNetwork),
    .version = 2, /* 1 did not read the time of asking */
    .reads = READS_TIME,
    .own_concepts = true,
    .declare = memory_network_declare,
    .features = FACTORS,
    .describe = describe,
    .forward = memory_network_forward,
    .concept_vectors = memory_network_keys,
};
