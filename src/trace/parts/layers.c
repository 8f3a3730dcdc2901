#include "trace/parts/layers.h"

#include <math.h>
#include <string.h>

Param *declare_table(Model *model, const char *name, TableRows rows, int cols, float spread) {
    const Vocabulary *vocabulary = &model->vocabulary;
    int counts[] = {[BY_QUESTION] = vocabulary->known,
                    [BY_FREQUENT_QUESTION] = vocabulary->frequent,
                    [BY_CONCEPT] = vocabulary->known_concepts,
                    [BY_CONCEPT_AND_ANSWER] = 2 * vocabulary->known_concepts,
                    [BY_NODE] = vocabulary->known_concepts + vocabulary->known};
    Param *table = params_add(&model->params, name, counts[rows], cols, spread);
    table->indexed_by = rows;
    return table;
}

Lookup lookup_concepts(Tape *tape, const Model *model, const Questions *questions,
                       const uint8_t *correct) {
    int *first = TAPE_NEW(tape, int, questions->count + 1);
    first[0] = 0;
    for (int r = 0; r < questions->count; r++)
        first[r + 1] = first[r] + vocabulary_concepts(&model->vocabulary, questions->item[r]).count;
    int *index = TAPE_NEW(tape, int, first[questions->count]);
    for (int r = 0; r < questions->count; r++) {
        Numbers concepts = vocabulary_concepts(&model->vocabulary, questions->item[r]);
        for (int i = 0; i < concepts.count; i++)
            index[first[r] + i] = correct ? 2 * concepts.at[i] + correct[r] : concepts.at[i];
    }
    return (Lookup){questions->count, index, first, NULL};
}

Lookup lookup_answers(Tape *tape, const Batch *batch) {
    int *index = TAPE_NEW(tape, int, batch->answered.count);
    for (int r = 0; r < batch->answered.count; r++)
        index[r] = batch->correct[r];
    return (Lookup){batch->answered.count, .index = index};
}

Tensor *at_asked(Tape *tape, const Batch *batch, Tensor *state) {
    const Questions *asked = batch->asked;
    return asked->row ? op_lookup(tape, state, (Lookup){asked->count, .index = asked->row}) : state;
}

Tensor *feature_columns(Tape *tape, const Model *model, const Questions *questions, int first,
                        int count) {
    size_t rows = questions->count, width = model->features;
    float *values = TAPE_NEW(tape, float, rows *count);
    for (size_t r = 0; r < rows; r++)
        memcpy(values + r * count, questions->features + r * width + first, count * sizeof(float));
    return tape_constant(tape, questions->count, count, values);
}

void describe_practice(const Model *model, const Recall *recall, float *features) {
    (void)model;
    recall_practice(recall, features);
}

Lstm lstm_declare(Params *params, int inputs, int width) {
    Layer input = params_add_layer(params, "lstm input", inputs, 4 * width);
    return (Lstm){input, params_add(params, "lstm recurrent", width, 4 * width,
                                    1 / sqrtf(3.0f * (float)width))};
}

IrtHead irt_head_declare(Params *params, int width, float total) {
    Param *weight = params_add(params, "irt weight", 1, width, 0);
    weight->mean = logf(expm1f(total / (float)width));
    return (IrtHead){weight, params_add(params, "irt bias", 1, 1, 0)};
}

static Tensor *positive_weights(Tape *tape, IrtHead head) {
    return op_activate(tape, tape_param(tape, head.weight), SOFTPLUS);
}

Forecast irt_head(Tape *tape, IrtHead head, Tensor *alpha, Tensor *theta, Tensor *beta) {
    Tensor *logits =
        op_irt(tape, alpha, theta, beta, positive_weights(tape, head), tape_param(tape, head.bias));
    return (Forecast){logits, alpha, theta, beta};
}

IrtScale irt_head_scale(Tape *tape, IrtHead head) {
    return (IrtScale){head.weight->cols, positive_weights(tape, head)->value,
                      *param_row(tape->params, head.bias, 0)};
}
