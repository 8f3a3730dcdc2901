#include "trace/parts/embeddings.h"

#include "base/numeric.h"
#include "base/text.h"

#include <xxhash.h>

enum { ATTRIBUTE_COLUMNS = 16, DOT_PRODUCTS = 3 };

void embeddings_freeze(const Embeddings *net, bool frozen) {
    for (Param *param = net->questions; param <= net->difficulty.bias; param++)
        param->frozen = frozen;
}

void embeddings_declare(Model *model) {
    Params *params = &model->params;
    Embeddings *net = model->net;
    int n = model->dim, half = n / 2;
    net->attribute_values =
        params_add_frozen(params, "attribute values", model->vocabulary.known, ATTRIBUTE_COLUMNS);
    net->questions = declare_table(model, "questions", BY_QUESTION, half, 0.05f);
    net->concepts = declare_table(model, "concepts", BY_CONCEPT, half, 0.1f);
    net->attributes = params_add_layer(params, "attributes", ATTRIBUTE_COLUMNS, half);
    net->product = params_add_layer(params, "product", 3 * half + DOT_PRODUCTS, n);
    net->difficulty = params_add_layer(params, "pre-training head", n, 1);
    net->hidden = params_add_layer(params, "hidden", 2 * n, half);
    net->output = params_add_layer(params, "output", half, 1);
}

static int column_of(const char *name, const char *value) {
    uint64_t seed = XXH3_64bits(name, strlen(name));
    return (int)(XXH3_64bits_withSeed(value, strlen(value), seed) % ATTRIBUTE_COLUMNS);
}

/* A number is scaled to run from 0 to 1; any other value sets a column of its own. */
static void add_attribute(const Model *model, const Attribute *attribute) {
    const Vocabulary *vocabulary = &model->vocabulary;
    const Embeddings *net = model->net;
    double low = INFINITY, high = -INFINITY, number;
    for (int pass = 0; pass < 2; pass++) {
        for (int question = 0; question < vocabulary->log->questions.count; question++) {
            const char *value = attribute->value[question];
            int item = vocabulary->item_of.items[question];
            if (!value || item >= vocabulary->known)
                continue;
            float *row = param_row(&model->params, net->attribute_values, item);
            if (!attribute->numeric || !text_to_number(value, &number)) {
                row[column_of(attribute->name, value)] += (float)pass;
                continue;
            }
            low = MIN(low, number / 2); /* halves, whose difference cannot overflow */
            high = MAX(high, number / 2);
            if (pass && high > low)
                row[column_of(attribute->name, "")] += (float)((number / 2 - low) / (high - low));
        }
    }
}

bool embeddings_measure(Model *model, const Sample *sample, Error *error) {
    (void)sample, (void)error;
    const Param *values = ((const Embeddings *)model->net)->attribute_values;
    memset(param_row(&model->params, values, 0), 0, param_bytes(values));
    for (int i = 0; i < model->vocabulary.log->attribute_count; i++)
        add_attribute(model, &model->vocabulary.log->attributes[i]);
    return true;
}

Tensor *embeddings_of_concepts(const Model *model, Tape *tape, Lookup concepts) {
    return embed(tape, ((const Embeddings *)model->net)->concepts, concepts);
}

Tensor *embeddings_of(const Model *model, Tape *tape, const Questions *questions) {
    const Embeddings *net = model->net;
    Tensor *q = embed(tape, net->questions, lookup_items(questions));
    Tensor *c = embeddings_of_concepts(model, tape, lookup_concepts(tape, model, questions, NULL));
    Tensor *a = op_layer(tape, net->attributes, LINEAR,
                         embed(tape, net->attribute_values, lookup_items(questions)));
    Tensor *qc = op_row_dot(tape, q, c), *qa = op_row_dot(tape, q, a), *ca = op_row_dot(tape, c, a);
    return op_layer(tape, net->product, RELU, q, c, a, qc, qa, ca);
}

Tensor *embeddings_with_answers(Tape *tape, const Batch *batch, Tensor *embedded) {
    int rows = batch->answered.count, *index = TAPE_NEW(tape, int, rows);
    float *sign = TAPE_NEW(tape, float, rows);
    for (int r = 0; r < rows; r++) {
        index[r] = r;
        sign[r] = batch->correct[r] ? 1 : -1;
    }
    return op_lookup(tape, embedded, (Lookup){rows, index, NULL, sign});
}

Forecast embeddings_forecast(const Model *model, Tape *tape, const Batch *batch, Tensor *state,
                             Tensor *embedded) {
    const Embeddings *net = model->net;
    Tensor *asked = batch->asked->row ? embeddings_of(model, tape, batch->asked) : embedded;
    state = at_asked(tape, batch, op_dropout(tape, state, model->dropout));
    Tensor *hidden = op_layer(tape, net->hidden, RELU, state, asked);
    return (Forecast){.logits = op_layer(tape, net->output, LINEAR, hidden)};
}
