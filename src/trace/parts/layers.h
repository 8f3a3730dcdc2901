/* Pieces that several models are built from. */
#pragma once

#include "trace/model.h"

/* Declares a parameter with a row for each of the vocabulary's questions or concepts. */
Param *declare_table(Model *model, const char *name, TableRows rows, int cols, float spread);

/* Averages each question's concepts. Given the answers, concept c reads the row 2c + answer. */
Lookup lookup_concepts(Tape *tape, const Model *model, const Questions *questions,
                       const uint8_t *correct);

static inline Lookup lookup_items(const Questions *questions) {
    return (Lookup){questions->count, .index = questions->item};
}

static inline Lookup lookup_positions(const Batch *batch) {
    return (Lookup){batch->answered.count, .index = batch->windows.position};
}

/* Row 0 for a wrong answer and row 1 for a right one. */
Lookup lookup_answers(Tape *tape, const Batch *batch);

static inline Tensor *embed(Tape *tape, const Param *table, Lookup lookup) {
    return op_lookup(tape, tape_param(tape, table), lookup);
}

/* Given a state for each answered row, the state that each asked question meets. */
Tensor *at_asked(Tape *tape, const Batch *batch, Tensor *state);

/* `count` of the questions' features, from `first` on. */
Tensor *feature_columns(Tape *tape, const Model *model, const Questions *questions, int first,
                        int count);

/* The `describe` of a model whose features are those of recall_practice. */
void describe_practice(const Model *model, const Recall *recall, float *features);

/* An LSTM's input layer and its recurrent weights. */
typedef struct {
    Layer input;
    Param *recurrent;
} Lstm;

Lstm lstm_declare(Params *params, int inputs, int width);

/* The IRT head. Its weights go through softplus, so ability above difficulty never lowers p. */
typedef struct {
    Param *weight, *bias;
} IrtHead;

/* The weights start out adding up to `total`. */
IrtHead irt_head_declare(Params *params, int width, float total);
Forecast irt_head(Tape *tape, IrtHead head, Tensor *alpha, Tensor *theta, Tensor *beta);
IrtScale irt_head_scale(Tape *tape, IrtHead head);
