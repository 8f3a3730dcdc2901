/* Self-attentive knowledge tracing (Pandey and Karypis 2019): the asked concepts attend over the
 * earlier responses, which carry learned positions. */
#include "trace/parts/transformer.h"

typedef struct {
    Param *concepts, *responses, *positions;
    int blocks;
    AttentionBlock retriever[MOST_BLOCKS];
    Layer output;
} Sakt;

static void declare(Model *model) {
    Sakt *net = model->net;
    int n = model->dim;
    net->concepts = declare_table(model, "concepts", BY_CONCEPT, n, 0.3f);
    net->responses = declare_table(model, "responses", BY_CONCEPT_AND_ANSWER, n, 0.3f);
    net->positions =
        params_add(&model->params, "positions", model_setting(model, "window"), n, 0.1f);
    net->blocks = model_setting(model, "blocks");
    for (int i = 0; i < net->blocks; i++)
        net->retriever[i] = attention_block_declare(
            model, "retriever", (BlockShape){.own_queries = true, .feeds_forward = true});
    net->output = params_add_layer(&model->params, "output", n, 1);
}

static Tensor *concept_vectors(const Model *model, Tape *tape, Lookup concepts) {
    return embed(tape, ((const Sakt *)model->net)->concepts, concepts);
}

static Forecast forward(const Model *model, Tape *tape, const Batch *batch) {
    const Sakt *net = model->net;
    const Questions *rows = &batch->answered;
    Tensor *x = concept_vectors(model, tape, lookup_concepts(tape, model, rows, NULL));
    Tensor *y = embed(tape, net->responses, lookup_concepts(tape, model, rows, batch->correct));
    y = op_add(tape, y, embed(tape, net->positions, lookup_positions(batch)));
    for (int i = 0; i < net->blocks; i++)
        x = attention_block(model, tape, &net->retriever[i], batch, x, y, y);
    x = op_dropout(tape, at_asked(tape, batch, x), model->dropout);
    return (Forecast){.logits = op_layer(tape, net->output, LINEAR, x)};
}

const ModelKind SAKT = {
    {"sakt", N_("self-attention over concepts and answers"),
     (const Setting[]){
         SETTINGS_OF_DESCENT(64, 0.008, 0.2, 0.1, 0.99), SETTINGS_OF_ATTENTION(1), {0}},
     false},
    sizeof(Sakt),
    .version = 1,
    .own_concepts = true,
    .declare = declare,
    .forward = forward,
    .concept_vectors = concept_vectors,
};
