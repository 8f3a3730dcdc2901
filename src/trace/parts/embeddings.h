/* PEBG's question embeddings (Liu et al. 2020) and their pre-training, which pebg and qat share. */
#pragma once

#include "trace/parts/layers.h"

/* The first member of the model's struct, and its first parameters. */
typedef struct {
    Param *attribute_values; /* frozen: each item's attributes, hashed into a few columns */
    Param *questions, *concepts;
    Layer attributes, product, difficulty;
    Layer hidden, output; /* the head that reads a state beside the asked question */
} Embeddings;

// clang-format off
#define SETTINGS_OF_EMBEDDINGS \
    {"pretraining", SETTING_INTEGER, 20, 0, 1000, N_("passes of pre-training over the questions"), NULL}
// clang-format on

void embeddings_declare(Model *model);
void embeddings_freeze(const Embeddings *net, bool frozen);
bool embeddings_measure(Model *model, const Sample *sample, Error *error);

/* Reuses stored pre-training of the same questions, difficulties and settings. */
bool embeddings_pretrain(Model *model, const Sample *sample, Error *error);

/* The product layer: `dim` wide, from vectors half as wide. */
Tensor *embeddings_of(const Model *model, Tape *tape, const Questions *questions);
Tensor *embeddings_of_concepts(const Model *model, Tape *tape, Lookup concepts);

/* What an encoder reads: the embedding, negated for a wrong answer. */
Tensor *embeddings_with_answers(Tape *tape, const Batch *batch, Tensor *embedded);

/* `state` has a row for each answered question, as `embedded` has. */
Forecast embeddings_forecast(const Model *model, Tape *tape, const Batch *batch, Tensor *state,
                             Tensor *embedded);
