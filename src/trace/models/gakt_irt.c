/* GAKT-IRT: graph attention gives each question a vector, an LSTM follows the student, and an IRT
 * head sets ability against difficulty. Response t is never read by its own prediction. */
#include "base/numeric.h"
#include "trace/parts/graph.h"
#include "trace/parts/layers.h"

enum { GRAPH_PAIRS = 128 }; /* edges in a batch's graph loss, and as many random pairs */

typedef struct {
    GraphKind graph;
    int layers, heads;
    float graph_loss;
    Param *nodes, *messages[MOST_GRAPH_LAYERS], *scorers[MOST_GRAPH_LAYERS];
    /* A response's N-wide embedding, times the weights that read it, is a table of its own. */
    Param *gates, *answer_gates, *recurrent, *alpha, *answer_alpha;
    Layer theta, difficulty, beta;
    IrtHead head;

    /* From `prepare`: every node's output, and the last layer's attention of each concept. */
    int node_count;
    float *outputs, *attention;
} GaktIrt;

static void declare(Model *model) {
    Params *params = &model->params;
    GaktIrt *net = model->net;
    int n = model->dim;
    float spread = 1 / sqrtf(3.0f * (float)n);
    net->graph = model_setting(model, "graph");
    net->layers = model_setting(model, "layers");
    net->heads = model_setting(model, "heads");
    net->graph_loss = (float)settings_get(&model->settings, "graph_loss");
    int questions = net->graph == GRAPH_CONCEPTS ? 0 : model->vocabulary.known;
    net->nodes =
        params_add(params, "nodes", model->vocabulary.known_concepts + questions, n, 0.02f);
    net->nodes->indexed_by = BY_NODE;
    for (int layer = 0; layer < net->layers; layer++) {
        net->messages[layer] = params_add(params, "messages", n, net->heads * n, 2 * spread);
        net->scorers[layer] = params_add(params, "scorer", 2 * net->heads, n, spread);
    }
    net->gates = params_add(params, "lstm input", n, 4 * n, spread);
    net->answer_gates = params_add(params, "lstm answer", 2, 4 * n, 0.5f);
    net->recurrent = params_add(params, "lstm recurrent", n, 4 * n, spread);
    net->alpha = params_add(params, "alpha", n, n, spread);
    net->answer_alpha = params_add(params, "alpha answer", 3, n, 0.1f);
    net->theta = params_add_layer(params, "theta", n, n);
    net->difficulty = params_add_layer(params, "difficulty", n, n);
    net->beta = params_add_layer(params, "beta", n, n);
    net->head = irt_head_declare(params, n, 16);
}

/* Eq. 18, estimated from a sample of edges and of pairs that are mostly not joined. */
static void add_graph_loss(const GaktIrt *net, Tape *tape, const Subgraph *graph, Tensor *nodes,
                           float weight) {
    int *from = TAPE_NEW(tape, int, 2 * GRAPH_PAIRS), *to = TAPE_NEW(tape, int, 2 * GRAPH_PAIRS);
    uint8_t *joined = TAPE_NEW(tape, uint8_t, 2 * GRAPH_PAIRS);
    int asked = graph->sizes[net->layers], count = 0;
    for (int i = 0; i < 2 * GRAPH_PAIRS; i++) {
        int node = random_below(&tape->random, asked), first = graph->first[node] + 1;
        int edge = i % 2 ? first + random_below(&tape->random, graph->first[node + 1] - first)
                         : random_below(&tape->random, graph->first[asked]);
        if ((i % 2 && first == graph->first[node + 1]) || graph->neighbour[edge] == node)
            continue;
        from[count] = node;
        to[count] = graph->neighbour[edge];
        joined[count++] = subgraph_joined(graph, node, graph->neighbour[edge]);
    }
    Tensor *a = op_lookup(tape, nodes, (Lookup){count, .index = from});
    Tensor *b = op_lookup(tape, nodes, (Lookup){count, .index = to});
    op_logistic_loss(tape, op_row_dot(tape, a, b), joined, weight / (2 * GRAPH_PAIRS));
}

static Tensor *attend(const GaktIrt *net, Tape *tape, const Subgraph *graph, Tensor *x,
                      const float **attention) {
    for (int layer = 0; layer < net->layers; layer++) {
        Tensor *messages =
            op_linear(tape, INPUTS(x), tape_param(tape, net->messages[layer]), NULL, LINEAR);
        Neighbours neighbours = {graph->sizes[layer + 1], graph->first, graph->neighbour};
        x = op_graph_attention(tape, x, messages, tape_param(tape, net->scorers[layer]), neighbours,
                               attention);
    }
    return x;
}

static Tensor *node_inputs(const GaktIrt *net, Tape *tape, Subgraph *graph) {
    subgraph_grow(graph, net->layers);
    return embed(tape, net->nodes, (Lookup){graph->count, .index = graph->node});
}

static void attend_everywhere(Tape *tape, void *context) {
    const Model *model = context;
    GaktIrt *net = model->net;
    Subgraph graph = subgraph_start(tape, &model->vocabulary, net->graph);
    for (int node = 0; node < net->node_count; node++)
        subgraph_add(&graph, node);
    const float *attention = NULL;
    Tensor *outputs = attend(net, tape, &graph, node_inputs(net, tape, &graph), &attention);
    memcpy(net->outputs, outputs->value, tensor_size(outputs) * sizeof(float));
    float *mean = net->attention;
    for (int node = 0; net->graph == GRAPH_FULL && node < model->vocabulary.known_concepts; node++)
        for (int edge = graph.first[node] + 1; edge < graph.first[node + 1]; edge++, mean++)
            for (int head = 0; attention && head < net->heads; head++)
                *mean += attention[(size_t)edge * net->heads + head] / (float)net->heads;
}

static bool prepare(Model *model, Error *error) {
    GaktIrt *net = model->net;
    const Vocabulary *vocabulary = &model->vocabulary;
    net->node_count = vocabulary->known_concepts +
                      (net->graph == GRAPH_CONCEPTS ? 0 : vocabulary_items(vocabulary));
    net->outputs = arena_reserve(&model->prepared, net->node_count, model->dim * sizeof(float));
    net->attention =
        ARENA_NEW(&model->prepared, float, vocabulary->member_first[vocabulary->known_concepts]);
    Tape tape = {.params = &model->params};
    bool ok = !model->prepared.failed && tape_run(&tape, attend_everywhere, model);
    tape_free(&tape);
    return ok || error_memory(error);
}

/* Training runs the graph layers over just the nodes that the batch depends on. */
static Tensor *item_vectors(const Model *model, Tape *tape, const Questions *questions) {
    const GaktIrt *net = model->net;
    Lookup nodes = net->graph == GRAPH_CONCEPTS ? lookup_concepts(tape, model, questions, NULL)
                                                : lookup_items(questions);
    int count = nodes.first ? nodes.first[nodes.rows] : nodes.rows;
    int *index = TAPE_NEW(tape, int, count);
    for (int i = 0; i < count; i++)
        index[i] = nodes.index[i] + (nodes.first ? 0 : model->vocabulary.known_concepts);
    nodes.index = index;
    if (!tape_learns(tape))
        return op_lookup(tape, tape_constant(tape, net->node_count, model->dim, net->outputs),
                         nodes);
    Subgraph graph = subgraph_start(tape, &model->vocabulary, net->graph);
    for (int i = 0; i < count; i++)
        index[i] = subgraph_add(&graph, index[i]);
    Tensor *inputs = node_inputs(net, tape, &graph);
    add_graph_loss(net, tape, &graph, inputs,
                   net->graph_loss * tape->loss_scale * (float)nodes.rows);
    return op_lookup(tape, attend(net, tape, &graph, inputs, NULL), nodes);
}

static Forecast forward(const Model *model, Tape *tape, const Batch *batch) {
    const GaktIrt *net = model->net;
    const Questions *asked = batch->asked;
    Tensor *q = op_dropout(tape, item_vectors(model, tape, &batch->answered), model->dropout);
    Tensor *gates = op_linear(tape, INPUTS(q), tape_param(tape, net->gates),
                              embed(tape, net->answer_gates, lookup_answers(tape, batch)), LINEAR);
    Tensor *h = op_lstm(tape, gates, tape_param(tape, net->recurrent), &batch->packing);
    Tensor *theta = op_layer(tape, net->theta, TANH, op_dropout(tape, h, model->dropout));
    if (asked->row)
        q = item_vectors(model, tape, asked);
    Tensor *previous =
        embed(tape, net->answer_alpha, (Lookup){asked->count, .index = asked->previous});
    Tensor *alpha = op_linear(tape, INPUTS(q), tape_param(tape, net->alpha), previous, SIGMOID);
    Tensor *beta = op_layer(tape, net->beta, TANH, op_layer(tape, net->difficulty, LINEAR, q));
    return irt_head(tape, net->head, alpha, at_asked(tape, batch, theta), beta);
}

static IrtScale irt_scale(const Model *model, Tape *tape) {
    return irt_head_scale(tape, ((const GaktIrt *)model->net)->head);
}

static Tensor *concept_vectors(const Model *model, Tape *tape, Lookup concepts) {
    const GaktIrt *net = model->net;
    Tensor *outputs =
        tape_constant(tape, model->vocabulary.known_concepts, model->dim, net->outputs);
    return net->graph == GRAPH_QUESTIONS ? NULL : op_lookup(tape, outputs, concepts);
}

static const float *attention(const Model *model, int concept) {
    const GaktIrt *net = model->net;
    return net->graph == GRAPH_FULL ? net->attention + model->vocabulary.member_first[concept]
                                    : NULL;
}

const ModelKind GAKT_IRT = {
    {"gakt-irt", N_("graph attention, an LSTM and an IRT head"),
     (const Setting[]){
         SETTINGS_OF_DESCENT(64, 0.003, 0.5, 0.1, 0.99),
         {"layers", SETTING_INTEGER, 3, 1, MOST_GRAPH_LAYERS, N_("graph attention layers"), NULL},
         {"heads", SETTING_INTEGER, 2, 1, 16, N_("attention heads"), NULL},
         {"graph", SETTING_CHOICE, GRAPH_FULL, 0, 2, N_("which nodes the graph has"),
          (const char *const[]){"full", "concepts", "questions", NULL}},
         {"graph_loss", SETTING_REAL, 0.5, 0, 100, N_("the weight of the graph's loss"), NULL},
         {0}},
     true},
    sizeof(GaktIrt),
    .version = 1,
    .declare = declare,
    .prepare = prepare,
    .forward = forward,
    .irt_scale = irt_scale,
    .item_vectors = item_vectors,
    .concept_vectors = concept_vectors,
    .attention = attention,
};
