/* An LSTM over PEBG's pre-trained question embeddings, with everything fine-tuned. */
#include "trace/parts/embeddings.h"

typedef struct {
    Embeddings embeddings;
    Lstm lstm;
} Pebg;

static void declare(Model *model) {
    embeddings_declare(model);
    ((Pebg *)model->net)->lstm = lstm_declare(&model->params, model->dim, model->dim);
}

static Forecast forward(const Model *model, Tape *tape, const Batch *batch) {
    const Lstm *lstm = &((const Pebg *)model->net)->lstm;
    Tensor *embedded =
        op_dropout(tape, embeddings_of(model, tape, &batch->answered), model->dropout);
    Tensor *gates =
        op_layer(tape, lstm->input, LINEAR, embeddings_with_answers(tape, batch, embedded));
    Tensor *h = op_lstm(tape, gates, tape_param(tape, lstm->recurrent), &batch->packing);
    return embeddings_forecast(model, tape, batch, h, embedded);
}

const ModelKind PEBG = {
    {"pebg", N_("an LSTM over pre-trained question embeddings, all fine-tuned"),
     (const Setting[]){
         SETTINGS_OF_DESCENT(128, 0.004, 0.4, 0.1, 0.99), SETTINGS_OF_EMBEDDINGS, {0}},
     false},
    sizeof(Pebg),
    .version = 1,
    .declare = declare,
    .measure = embeddings_measure,
    .pretrain = embeddings_pretrain,
    .forward = forward,
    .item_vectors = embeddings_of,
    .concept_vectors = embeddings_of_concepts,
};
