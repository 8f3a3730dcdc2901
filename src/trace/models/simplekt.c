/* simpleKT (Liu et al. 2023): Rasch embeddings with a vector for each question's difficulty, fixed
 * sinusoidal positions, and plain attention from the question to the earlier responses. */
#include "trace/parts/transformer.h"

#include <math.h>

typedef struct {
    RaschEmbeddings embeddings;
    Param *positions; /* frozen */
    int blocks;
    AttentionBlock retriever[MOST_BLOCKS];
    PredictionHead head;
} SimpleKt;

static void declare(Model *model) {
    SimpleKt *net = model->net;
    rasch_embeddings_declare(model, model->dim);
    net->positions =
        params_add_frozen(&model->params, "positions", model_setting(model, "window"), model->dim);
    net->blocks = model_setting(model, "blocks");
    for (int i = 0; i < net->blocks; i++)
        net->retriever[i] =
            attention_block_declare(model, "retriever", (BlockShape){.feeds_forward = true});
    net->head = prediction_head_declare(model);
}

/* The sinusoids of Vaswani et al. 2017. */
static bool measure(Model *model, const Sample *sample, Error *error) {
    (void)sample, (void)error;
    const Param *positions = ((const SimpleKt *)model->net)->positions;
    for (int position = 0; position < positions->rows; position++) {
        float *row = param_row(&model->params, positions, position);
        for (int i = 0; i < model->dim; i++) {
            double angle = position * pow(10000, -(double)(i - i % 2) / model->dim);
            row[i] = (float)(i % 2 ? cos(angle) : sin(angle));
        }
    }
    return true;
}

static Forecast forward(const Model *model, Tape *tape, const Batch *batch) {
    const SimpleKt *net = model->net;
    RaschVectors vectors = rasch_embeddings(model, tape, batch);
    Tensor *place = embed(tape, net->positions, lookup_positions(batch));
    Tensor *x = op_add(tape, vectors.question, place), *y = op_add(tape, vectors.response, place);
    for (int i = 0; i < net->blocks; i++)
        x = attention_block(model, tape, &net->retriever[i], batch, x, x, y);
    return prediction_head(model, tape, &net->head, batch, x, vectors.question);
}

/* The rate, decay and penalty were chosen on assist09's validation fold. */
const ModelKind SIMPLEKT = {
    {"simplekt", N_("plain attention over Rasch embeddings"),
     (const Setting[]){SETTINGS_OF_STEPS(64, 0.006, 0.1, 0.03, 0.99),
                       SETTING_PATIENCE(5),
                       SETTINGS_OF_ATTENTION(2),
                       SETTING_PENALTY(150),
                       {0}},
     false},
    sizeof(SimpleKt),
    .version = 1,
    .declare = declare,
    .measure = measure,
    .forward = forward,
    .item_vectors = rasch_question_vectors,
    .concept_vectors = rasch_concept_vectors,
};
