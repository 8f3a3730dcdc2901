/* Knowledge tracing machines (Vie and Kashima 2019): a factorisation machine over the question,
 * its concepts, and the wins and failures on them. The running level stands in for the student,
 * who is never one that training saw. */
#include "trace/parts/layers.h"

enum { QUESTION, CONCEPTS, WINS, FAILS, LEVEL, FIELDS };

typedef struct {
    Param *linear[FIELDS], *factors[FIELDS], *bias;
} Ktm;

static void declare(Model *model) {
    Ktm *net = model->net;
    for (int field = 0; field < FIELDS; field++) {
        TableRows rows = field == QUESTION ? BY_QUESTION : BY_CONCEPT;
        net->linear[field] = declare_table(model, "linear", rows, 1, 0);
        net->factors[field] = declare_table(model, "factors", rows, model->dim, 0.01f);
    }
    net->bias = params_add(&model->params, "bias", 1, 1, 0);
}

static Lookup weighted(Tape *tape, const Questions *questions, Lookup concepts, int feature) {
    const int *first = concepts.first;
    float *weight = TAPE_NEW(tape, float, first[concepts.rows]);
    for (int r = 0; r < concepts.rows; r++)
        for (int i = first[r]; i < first[r + 1]; i++)
            weight[i] = questions->features[(size_t)r * PRACTICE_FEATURES + feature] /
                        (float)(first[r + 1] - first[r]);
    concepts.weight = weight;
    return concepts;
}

static Forecast forward(const Model *model, Tape *tape, const Batch *batch) {
    const Ktm *net = model->net;
    const Questions *asked = batch->asked;
    Lookup concepts = lookup_concepts(tape, model, asked, NULL);
    Lookup fields[FIELDS] = {lookup_items(asked), concepts,
                             weighted(tape, asked, concepts, PRACTICE_WINS),
                             weighted(tape, asked, concepts, PRACTICE_FAILS),
                             weighted(tape, asked, concepts, PRACTICE_OVERALL_LEVEL)};
    Tensor *logits = embed(tape, net->bias,
                           (Lookup){asked->count, .index = TAPE_ZEROED(tape, int, asked->count)});
    Tensor *earlier = NULL; /* the sum of the fields before, so that each pair meets once */
    for (int field = 0; field < FIELDS; field++) {
        Tensor *vector =
            op_dropout(tape, embed(tape, net->factors[field], fields[field]), model->dropout);
        logits = op_add(tape, logits, embed(tape, net->linear[field], fields[field]));
        if (earlier)
            logits = op_add(tape, logits, op_row_dot(tape, earlier, vector));
        earlier = earlier ? op_add(tape, earlier, vector) : vector;
    }
    return (Forecast){.logits = logits};
}

static Tensor *item_vectors(const Model *model, Tape *tape, const Questions *questions) {
    return embed(tape, ((const Ktm *)model->net)->factors[QUESTION], lookup_items(questions));
}

static Tensor *concept_vectors(const Model *model, Tape *tape, Lookup concepts) {
    return embed(tape, ((const Ktm *)model->net)->factors[CONCEPTS], concepts);
}

const ModelKind KTM = {
    {"ktm", N_("a factorisation machine over questions, concepts, wins and failures"),
     (const Setting[]){SETTINGS_OF_DESCENT(8, 0.01, 0.2, 0.1, 0.98), {0}}, false},
    sizeof(Ktm),
    .version = 1,
    .declare = declare,
    .features = PRACTICE_FEATURES,
    .describe = describe_practice,
    .forward = forward,
    .item_vectors = item_vectors,
    .concept_vectors = concept_vectors,
};
