/* A reconstruction of TCN-KT: residual, dilated causal convolutions over the responses, read out
 * beside the student's running level and the gap since this concept. */
#include "trace/parts/layers.h"

enum { MOST_LAYERS = 8 };

typedef struct {
    int layers;
    Param *responses, *concepts;
    Layer convolutions[MOST_LAYERS], hidden, output;
} Tcn;

static void declare(Model *model) {
    Params *params = &model->params;
    Tcn *net = model->net;
    int n = model->dim;
    net->layers = model_setting(model, "layers");
    net->responses = declare_table(model, "responses", BY_CONCEPT_AND_ANSWER, n, 0.3f);
    net->concepts = declare_table(model, "concepts", BY_CONCEPT, n, 0.3f);
    for (int layer = 0; layer < net->layers; layer++)
        net->convolutions[layer] = params_add_layer(params, "convolution", 2 * n, n);
    net->hidden = params_add_layer(params, "hidden", 2 * n + PRACTICE_FEATURES, n);
    net->output = params_add_layer(params, "output", n, 1);
}

static Tensor *concept_vectors(const Model *model, Tape *tape, Lookup concepts) {
    return embed(tape, ((const Tcn *)model->net)->concepts, concepts);
}

static Forecast forward(const Model *model, Tape *tape, const Batch *batch) {
    const Tcn *net = model->net;
    const Packing *packing = &batch->packing;
    Tensor *x =
        embed(tape, net->responses, lookup_concepts(tape, model, &batch->answered, batch->correct));
    for (int layer = 0; layer < net->layers; layer++) {
        Tensor *earlier = op_lag(tape, x, 1 << layer, packing);
        x = op_add(tape, x, op_layer(tape, net->convolutions[layer], RELU, x, earlier));
    }
    Tensor *past = at_asked(tape, batch, op_lag(tape, x, 1, packing));
    Tensor *concept =
        concept_vectors(model, tape, lookup_concepts(tape, model, batch->asked, NULL));
    Tensor *practice = feature_columns(tape, model, batch->asked, 0, PRACTICE_FEATURES);
    Tensor *hidden = op_layer(tape, net->hidden, RELU, op_dropout(tape, past, model->dropout),
                              concept, practice);
    return (Forecast){.logits = op_layer(tape, net->output, LINEAR, hidden)};
}

const ModelKind TCN = {
    {"tcn", N_("dilated causal convolutions (a reconstruction)"),
     (const Setting[]){SETTINGS_OF_DESCENT(32, 0.008, 0.1, 0.1, 0.99),
                       {"layers", SETTING_INTEGER, 4, 1, MOST_LAYERS,
                        N_("convolution layers; each doubles the reach"), NULL},
                       {0}},
     false},
    sizeof(Tcn),
    .version = 2, /* 1 did not read the time of asking */
    .reads = READS_TIME,
    .own_concepts = true,
    .declare = declare,
    .features = PRACTICE_FEATURES,
    .describe = describe_practice,
    .forward = forward,
    .concept_vectors = concept_vectors,
};
