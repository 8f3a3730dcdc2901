/* Deep knowledge tracing (Piech et al. 2015). The one-hot input layer is a table look-up, and
 * only the asked concepts' outputs are computed. */
#include "trace/parts/layers.h"

#include <math.h>

typedef struct {
    Param *gates, *recurrent, *output, *bias;
} Dkt;

static void declare(Model *model) {
    Params *params = &model->params;
    int n = model->dim;
    float spread = 1 / sqrtf(3.0f * (float)n);
    Dkt *net = model->net;
    net->gates = declare_table(model, "input", BY_CONCEPT_AND_ANSWER, 4 * n, 0.3f);
    net->recurrent = params_add(params, "recurrent", n, 4 * n, spread);
    net->output = declare_table(model, "output", BY_CONCEPT, n, spread);
    net->bias = declare_table(model, "bias", BY_CONCEPT, 1, 0);
}

static Forecast forward(const Model *model, Tape *tape, const Batch *batch) {
    const Dkt *net = model->net;
    Tensor *gates =
        embed(tape, net->gates, lookup_concepts(tape, model, &batch->answered, batch->correct));
    Tensor *h = op_lstm(tape, gates, tape_param(tape, net->recurrent), &batch->packing);
    h = at_asked(tape, batch, op_dropout(tape, h, model->dropout));
    Lookup asked = lookup_concepts(tape, model, batch->asked, NULL);
    return (Forecast){.logits = op_add(tape, op_row_dot(tape, h, embed(tape, net->output, asked)),
                                       embed(tape, net->bias, asked))};
}

static Tensor *concept_vectors(const Model *model, Tape *tape, Lookup concepts) {
    return embed(tape, ((const Dkt *)model->net)->output, concepts);
}

const ModelKind DKT = {
    {"dkt", N_("an LSTM over concepts and answers"),
     (const Setting[]){SETTINGS_OF_DESCENT(128, 0.01, 0.3, 0.1, 0.99), {0}}, false},
    sizeof(Dkt),
    .version = 1,
    .own_concepts = true,
    .declare = declare,
    .forward = forward,
    .concept_vectors = concept_vectors,
};
