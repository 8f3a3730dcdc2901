/* What the attention models share: the residual block, the prediction head, and the embeddings
 * that vary a concept by its question. Their batches are windows: see Batch. */
#pragma once

#include "trace/parts/layers.h"

enum { MOST_BLOCKS = 4 };

// clang-format off
#define SETTINGS_OF_ATTENTION(blocks) \
    {"blocks", SETTING_INTEGER, blocks, 1, MOST_BLOCKS, N_("attention blocks in each stack"), NULL}, \
    {"heads", SETTING_INTEGER, 4, 1, 64, N_("attention heads, which share the width"), NULL}, \
    {"window", SETTING_INTEGER, 200, 2, 4096, N_("the most responses that it reads together"), NULL}
#define SETTING_PENALTY(penalty) \
    {"penalty", SETTING_REAL, penalty, 0, 1e6, N_("the weight of the squared difficulties in the loss"), NULL}
// clang-format on

typedef struct {
    bool own_queries; /* else the queries are the keys, from one projection */
    bool sees_itself; /* a row attends to itself as well as to the earlier ones */
    bool decays;      /* see op_attention */
    bool feeds_forward;
} BlockShape;

typedef struct {
    BlockShape shape;
    int heads;
    Layer query, key, value, output, widen, narrow;
    Layer norms[2]; /* each a gain and a bias */
    Param *decay;   /* through softplus, each head's rate */
} AttentionBlock;

/* Also makes the model one that reads windows. The heads are equally wide, so together they are
 * `dim` rounded up to a multiple of their number. */
AttentionBlock attention_block_declare(Model *model, const char *name, BlockShape shape);

/* x = norm(x + attention(x, keys, values)), and then x = norm(x + feed-forward(x)). */
Tensor *attention_block(const Model *model, Tape *tape, const AttentionBlock *block,
                        const Batch *batch, Tensor *x, Tensor *keys, Tensor *values);

/* Two hidden layers over what was retrieved and the question. */
typedef struct {
    Layer first, second, output;
} PredictionHead;

PredictionHead prediction_head_declare(Model *model);
Forecast prediction_head(const Model *model, Tape *tape, const PredictionHead *head,
                         const Batch *batch, Tensor *retrieved, Tensor *question);

/* A question is its concepts' vector + its difficulty * their variation. A question that training
 * never saw has difficulty 0. A model that uses these starts its net with them. */
typedef struct {
    Param *concepts, *variations, *difficulties, *answers;
} RaschEmbeddings;

typedef struct {
    Tensor *difficulty, *variation; /* each R x dim */
    Tensor *question;
    Tensor *response; /* the concepts' vector + the answer's */
} RaschVectors;

/* A difficulty has `width` values: 1, or `dim`. */
void rasch_embeddings_declare(Model *model, int width);
RaschVectors rasch_embeddings(const Model *model, Tape *tape, const Batch *batch);
Tensor *rasch_question_vectors(const Model *model, Tape *tape, const Questions *questions);
Tensor *rasch_concept_vectors(const Model *model, Tape *tape, Lookup concepts);
