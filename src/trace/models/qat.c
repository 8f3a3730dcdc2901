/* Quick adaptation training: PEBG's embeddings stay frozen, and the encoder attends over its own
 * last outputs. */
#include "base/numeric.h"
#include "trace/parts/embeddings.h"

typedef struct {
    Embeddings embeddings;
    int window;
    Layer input;
    Param *recurrent, *query, *key, *scorer, *output;
} Qat;

static void declare(Model *model) {
    Params *params = &model->params;
    Qat *net = model->net;
    int n = model->dim, attention = MAX(1, n / 4);
    float spread = 1 / sqrtf(3.0f * (float)n);
    embeddings_declare(model);
    embeddings_freeze(&net->embeddings, true);
    net->window = model_setting(model, "window");
    net->input = params_add_layer(params, "lstm input", n, 4 * n);
    net->recurrent = params_add(params, "lstm recurrent", 2 * n, 4 * n, spread / 2);
    net->query = params_add(params, "query", 2 * n, attention, spread);
    net->key = params_add(params, "key", n, attention, spread);
    net->scorer = params_add(params, "scorer", 1, attention, spread);
    net->output = params_add(params, "output", 2 * n, n, spread);
}

static Forecast forward(const Model *model, Tape *tape, const Batch *batch) {
    const Qat *net = model->net;
    Tensor *embedded =
        op_dropout(tape, embeddings_of(model, tape, &batch->answered), model->dropout);
    Tensor *gates =
        op_layer(tape, net->input, LINEAR, embeddings_with_answers(tape, batch, embedded));
    WindowWeights weights = {net->window,
                             tape_param(tape, net->recurrent),
                             tape_param(tape, net->query),
                             tape_param(tape, net->key),
                             tape_param(tape, net->scorer),
                             tape_param(tape, net->output)};
    Tensor *outputs = op_window_lstm(tape, gates, weights, &batch->packing);
    return embeddings_forecast(model, tape, batch, op_lag(tape, outputs, 1, &batch->packing),
                               embedded);
}

const ModelKind QAT = {
    {"qat", N_("frozen pre-trained embeddings, and an LSTM that attends over its last outputs"),
     (const Setting[]){
         SETTINGS_OF_DESCENT(128, 0.006, 0.1, 0.1, 0.99),
         SETTINGS_OF_EMBEDDINGS,
         {"window", SETTING_INTEGER, 8, 1, 256, N_("how many outputs it attends over"), NULL},
         {0}},
     false},
    sizeof(Qat),
    .version = 1,
    .declare = declare,
    .measure = embeddings_measure,
    .pretrain = embeddings_pretrain,
    .forward = forward,
    .item_vectors = embeddings_of,
    .concept_vectors = embeddings_of_concepts,
};
