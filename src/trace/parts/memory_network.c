#include "trace/parts/memory_network.h"

void memory_network_declare(Model *model) {
    Params *params = &model->params;
    MemoryNetwork *net = model->net;
    int n = model->dim;
    int slots = model_setting(model, "slots"), factors = model->features;
    net->keys = declare_table(model, "keys", BY_CONCEPT, n, 0.5f);
    net->values = declare_table(model, "values", BY_CONCEPT_AND_ANSWER, n, 0.5f);
    net->slot_keys = params_add(params, "slot keys", n, slots, 0.2f);
    net->initial = params_add(params, "initial memory", slots, n, 0.1f);
    net->erase = params_add_layer(params, "erase", n + factors, n);
    net->add = params_add_layer(params, "add", n, n);
    net->summary = params_add_layer(params, "summary", 2 * n + factors, n);
    net->output = params_add_layer(params, "output", n, 1);
    if (factors) {
        net->retain = params_add_layer(params, "retain", n + factors, n);
        net->retain.bias->mean = 2;
    }
}

Tensor *memory_network_keys(const Model *model, Tape *tape, Lookup concepts) {
    return embed(tape, ((const MemoryNetwork *)model->net)->keys, concepts);
}

typedef struct {
    Tensor *key, *focus;
    Tensor *factors; /* of forgetting, or NULL; as the last of INPUTS, it then drops out */
} Address;

static Address address(const Model *model, Tape *tape, const Questions *questions) {
    const MemoryNetwork *net = model->net;
    int factors = model->features;
    Tensor *key = memory_network_keys(model, tape, lookup_concepts(tape, model, questions, NULL));
    Tensor *match = op_linear(tape, INPUTS(key), tape_param(tape, net->slot_keys), NULL, LINEAR);
    return (Address){key, op_softmax(tape, match),
                     factors ? feature_columns(tape, model, questions, 0, factors) : NULL};
}

Forecast memory_network_forward(const Model *model, Tape *tape, const Batch *batch) {
    const MemoryNetwork *net = model->net;
    Address written = address(model, tape, &batch->answered);
    Address asked = batch->asked->row ? address(model, tape, batch->asked) : written;
    Tensor *value =
        embed(tape, net->values, lookup_concepts(tape, model, &batch->answered, batch->correct));
    Tensor *erase = op_layer(tape, net->erase, SIGMOID, value, written.factors);
    Tensor *add = op_layer(tape, net->add, TANH, value);
    MemoryAccess access = {
        tape_param(tape, net->initial), written.focus, erase, add, asked.focus, batch->asked->row};
    Tensor *read = op_memory(tape, access, &batch->packing);
    if (asked.factors)
        read = op_multiply(tape, read, op_layer(tape, net->retain, SIGMOID, read, asked.factors));
    Tensor *summary = op_layer(tape, net->summary, TANH, read, asked.key, asked.factors);
    summary = op_dropout(tape, summary, model->dropout);
    return (Forecast){.logits = op_layer(tape, net->output, LINEAR, summary)};
}
