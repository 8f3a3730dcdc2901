/* Context-aware attentive knowledge tracing (Ghosh, Heffernan and Lan 2020). One encoder reads the
 * responses and one the questions, each up to and including the row in hand. The retriever then
 * matches the question against the earlier ones, and takes their encoded responses. Every score
 * decays with distance, so there are no position vectors. */
#include "trace/parts/transformer.h"

typedef struct {
    RaschEmbeddings embeddings;
    Param *answer_variations;
    int blocks;
    AttentionBlock responses[MOST_BLOCKS], questions[MOST_BLOCKS], retriever[MOST_BLOCKS];
    PredictionHead head;
} Akt;

static void declare(Model *model) {
    Akt *net = model->net;
    rasch_embeddings_declare(model, 1);
    net->answer_variations = params_add(&model->params, "answer variations", 2, model->dim, 1);
    net->blocks = model_setting(model, "blocks");
    for (int i = 0; i < net->blocks; i++) {
        net->responses[i] = attention_block_declare(
            model, "responses",
            (BlockShape){.sees_itself = true, .decays = true, .feeds_forward = true});
        net->questions[i] = attention_block_declare(
            model, "questions", (BlockShape){.sees_itself = true, .decays = true});
        net->retriever[i] = attention_block_declare(
            model, "retriever", (BlockShape){.decays = true, .feeds_forward = true});
    }
    net->head = prediction_head_declare(model);
}

static Forecast forward(const Model *model, Tape *tape, const Batch *batch) {
    const Akt *net = model->net;
    RaschVectors vectors = rasch_embeddings(model, tape, batch);
    Tensor *variation = op_add(tape, vectors.variation,
                               embed(tape, net->answer_variations, lookup_answers(tape, batch)));
    Tensor *x = vectors.question;
    Tensor *y = op_add(tape, vectors.response, op_multiply(tape, vectors.difficulty, variation));
    for (int i = 0; i < net->blocks; i++)
        y = attention_block(model, tape, &net->responses[i], batch, y, y, y);
    for (int i = 0; i < net->blocks; i++) {
        x = attention_block(model, tape, &net->questions[i], batch, x, x, x);
        x = attention_block(model, tape, &net->retriever[i], batch, x, x, y);
    }
    return prediction_head(model, tape, &net->head, batch, x, vectors.question);
}

/* The rate, patience and penalty were chosen on assist09's validation fold. */
const ModelKind AKT = {
    {"akt", N_("attention that decays with distance, over Rasch embeddings"),
     (const Setting[]){SETTINGS_OF_STEPS(64, 0.006, 0.1, 0.1, 0.99),
                       SETTING_PATIENCE(5),
                       SETTINGS_OF_ATTENTION(1),
                       SETTING_PENALTY(800),
                       {0}},
     false},
    sizeof(Akt),
    .version = 1,
    .declare = declare,
    .forward = forward,
    .item_vectors = rasch_question_vectors,
    .concept_vectors = rasch_concept_vectors,
};
