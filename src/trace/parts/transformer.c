#include "trace/parts/transformer.h"

#include "base/numeric.h"

#include <stdio.h>

static Layer add_layer(Params *params, const char *block, const char *name, int in, int out) {
    char full[PARAM_NAME_SIZE];
    snprintf(full, sizeof full, "%s.%s", block, name);
    return params_add_layer(params, full, in, out);
}

static Layer add_norm(Params *params, const char *block, int width) {
    Layer norm = add_layer(params, block, "norm", 1, width);
    norm.weight->mean = 1;
    norm.weight->spread = 0;
    return norm;
}

AttentionBlock attention_block_declare(Model *model, const char *name, BlockShape shape) {
    Params *params = &model->params;
    AttentionBlock block = {shape, .heads = model_setting(model, "heads")};
    int n = model->dim, inner = (n + block.heads - 1) / block.heads * block.heads;
    model->window = model_setting(model, "window");
    model->attention_maps += block.heads * (shape.decays ? 3 : 1);
    if (shape.own_queries)
        block.query = add_layer(params, name, "query", n, inner);
    block.key = add_layer(params, name, "key", n, inner);
    block.key.bias->frozen = shape.own_queries; /* it then moves all of a query's scores alike */
    block.value = add_layer(params, name, "value", n, inner);
    block.output = add_layer(params, name, "output", inner, n);
    block.norms[0] = add_norm(params, name, n);
    if (shape.decays) {
        char full[PARAM_NAME_SIZE];
        snprintf(full, sizeof full, "%s.decay", name);
        block.decay = params_add(params, full, 1, block.heads, 0.5f);
    }
    if (shape.feeds_forward) {
        block.widen = add_layer(params, name, "hidden", n, n);
        block.narrow = add_layer(params, name, "result", n, n);
        block.norms[1] = add_norm(params, name, n);
    }
    return block;
}

static Tensor *add_and_norm(const Model *model, Tape *tape, Layer norm, Tensor *x, Tensor *change) {
    return op_add_and_norm(tape, x, op_dropout(tape, change, model->dropout),
                           tape_param(tape, norm.weight), tape_param(tape, norm.bias));
}

Tensor *attention_block(const Model *model, Tape *tape, const AttentionBlock *block,
                        const Batch *batch, Tensor *x, Tensor *keys, Tensor *values) {
    AttentionInputs in = {.keys = op_layer(tape, block->key, LINEAR, keys),
                          .heads = block->heads,
                          .sees_itself = block->shape.sees_itself,
                          .dropout = model->dropout};
    in.values = op_layer(tape, block->value, LINEAR, values);
    in.queries = block->shape.own_queries ? op_layer(tape, block->query, LINEAR, x) : in.keys;
    if (block->decay)
        in.decay = op_activate(tape, tape_param(tape, block->decay), SOFTPLUS);
    Tensor *attended = op_attention(tape, in, &batch->windows);
    x = add_and_norm(model, tape, block->norms[0], x,
                     op_layer(tape, block->output, LINEAR, attended));
    if (!block->shape.feeds_forward)
        return x;
    Tensor *hidden = op_dropout(tape, op_layer(tape, block->widen, RELU, x), model->dropout);
    return add_and_norm(model, tape, block->norms[1], x,
                        op_layer(tape, block->narrow, LINEAR, hidden));
}

PredictionHead prediction_head_declare(Model *model) {
    int n = model->dim;
    PredictionHead head = {.first = params_add_layer(&model->params, "head.first", 2 * n, n)};
    head.second = params_add_layer(&model->params, "head.second", n, n);
    head.output = params_add_layer(&model->params, "head.output", n, 1);
    return head;
}

Forecast prediction_head(const Model *model, Tape *tape, const PredictionHead *head,
                         const Batch *batch, Tensor *retrieved, Tensor *question) {
    Tensor *x = op_layer(tape, head->first, RELU, at_asked(tape, batch, retrieved),
                         at_asked(tape, batch, question));
    x = op_layer(tape, head->second, RELU, op_dropout(tape, x, model->dropout));
    return (Forecast){
        .logits = op_layer(tape, head->output, LINEAR, op_dropout(tape, x, model->dropout))};
}

void rasch_embeddings_declare(Model *model, int width) {
    RaschEmbeddings *net = model->net;
    Params *params = &model->params;
    int n = model->dim;
    net->concepts = declare_table(model, "concepts", BY_CONCEPT, n, 1);
    /* With a vector of difficulties, small variations did better on assist09's validation fold. */
    net->variations = declare_table(model, "variations", BY_CONCEPT, n, width > 1 ? 0.3f : 1);
    net->difficulties = declare_table(model, "difficulties", BY_QUESTION, width, 0);
    net->answers = params_add(params, "answers", 2, n, 1);
}

/* Each answer bears its share of its question's penalty, so that an epoch counts that once. */
static void penalise(const Model *model, Tape *tape, const Questions *questions,
                     Tensor *difficulty) {
    float penalty = tape->loss_scale * (float)settings_get(&model->settings, "penalty");
    float *scales = TAPE_NEW(tape, float, questions->count);
    for (int r = 0; r < questions->count; r++) {
        int item = questions->item[r];
        scales[r] = item < model->vocabulary.known
                        ? penalty / (float)MAX(1, model->vocabulary.answers[item])
                        : 0;
    }
    op_ridge_loss(tape, difficulty, scales);
}

/* `response` is the concepts' vector alone. */
static RaschVectors embed_questions(const Model *model, Tape *tape, const Questions *questions) {
    const RaschEmbeddings *net = model->net;
    Lookup concepts = lookup_concepts(tape, model, questions, NULL);
    RaschVectors vectors = {.difficulty = embed(tape, net->difficulties, lookup_items(questions))};
    if (tape_learns(tape))
        penalise(model, tape, questions, vectors.difficulty);
    if (vectors.difficulty->cols < model->dim)
        vectors.difficulty = op_linear(tape, INPUTS(vectors.difficulty),
                                       tape_ones(tape, 1, model->dim), NULL, LINEAR);
    vectors.variation = embed(tape, net->variations, concepts);
    vectors.response = embed(tape, net->concepts, concepts);
    vectors.question =
        op_add(tape, vectors.response, op_multiply(tape, vectors.difficulty, vectors.variation));
    return vectors;
}

RaschVectors rasch_embeddings(const Model *model, Tape *tape, const Batch *batch) {
    const RaschEmbeddings *net = model->net;
    RaschVectors vectors = embed_questions(model, tape, &batch->answered);
    vectors.response =
        op_add(tape, vectors.response, embed(tape, net->answers, lookup_answers(tape, batch)));
    return vectors;
}

Tensor *rasch_question_vectors(const Model *model, Tape *tape, const Questions *questions) {
    return embed_questions(model, tape, questions).question;
}

Tensor *rasch_concept_vectors(const Model *model, Tape *tape, Lookup concepts) {
    return embed(tape, ((const RaschEmbeddings *)model->net)->concepts, concepts);
}
