#include "trace/parts/graph.h"

#include "base/numeric.h"

enum { SAMPLED_QUESTIONS = 6, CLIQUE_DELEGATES = 16 };

Subgraph subgraph_start(Tape *tape, const Vocabulary *vocabulary, GraphKind kind) {
    int nodes = vocabulary->known_concepts + vocabulary_items(vocabulary);
    return (Subgraph){vocabulary,
                      kind,
                      tape,
                      .node = TAPE_NEW(tape, int, nodes),
                      .place = TAPE_ZEROED(tape, int, nodes),
                      .first = TAPE_NEW(tape, int, nodes + 1),
                      .marks = TAPE_ZEROED(tape, int, vocabulary->known_concepts),
                      .draw = tape_learns(tape) ? (uint32_t)random_next(&tape->random) : 0};
}

int subgraph_add(Subgraph *graph, int node) {
    if (!graph->place[node]) {
        graph->node[graph->count] = node;
        graph->place[node] = ++graph->count;
    }
    return graph->place[node] - 1;
}

static void join(Subgraph *graph, int node) {
    if (graph->edge_count == graph->edge_room) {
        int *larger = TAPE_NEW(graph->tape, int, graph->edge_room = 2 * graph->edge_room + 8192);
        graph->neighbour = graph->neighbour
                               ? memcpy(larger, graph->neighbour, graph->edge_count * sizeof(int))
                               : larger;
    }
    graph->neighbour[graph->edge_count++] = subgraph_add(graph, node);
}

/* Evenly spaced ones from a start that the batch draws, so every visitor meets the same few. */
static void join_members(Subgraph *graph, int concept, int most, int visitor) {
    Numbers members = vocabulary_members(graph->vocabulary, concept);
    int count = MIN(members.count, tape_learns(graph->tape) ? SAMPLED_QUESTIONS : most);
    for (int i = 0; i < count; i++) {
        size_t at = (graph->draw + (size_t)i * members.count / count) % members.count;
        int node = graph->vocabulary->known_concepts + members.at[at];
        if (node != visitor)
            join(graph, node);
    }
}

static void join_fellow_concepts(Subgraph *graph, int concept) {
    Numbers members = vocabulary_members(graph->vocabulary, concept);
    graph->marks[concept] = concept + 1;
    for (int i = 0; i < members.count; i++) {
        Numbers fellows = vocabulary_concepts(graph->vocabulary, members.at[i]);
        for (const int *fellow = fellows.at; fellow < fellows.at + fellows.count; fellow++) {
            if (graph->marks[*fellow] != concept + 1)
                join(graph, *fellow);
            graph->marks[*fellow] = concept + 1;
        }
    }
}

static void list_neighbours(Subgraph *graph, int node) {
    int concepts = graph->vocabulary->known_concepts;
    join(graph, node);
    if (node < concepts && graph->kind == GRAPH_FULL)
        join_members(graph, node, INT32_MAX, node);
    if (node < concepts && graph->kind == GRAPH_CONCEPTS)
        join_fellow_concepts(graph, node);
    if (node < concepts)
        return;
    Numbers own = vocabulary_concepts(graph->vocabulary, node - concepts);
    for (int i = 0; i < own.count; i++) {
        if (own.at[i] < concepts && graph->kind == GRAPH_FULL)
            join(graph, own.at[i]);
        else if (own.at[i] < concepts)
            join_members(graph, own.at[i], CLIQUE_DELEGATES, node);
    }
}

void subgraph_grow(Subgraph *graph, int layers) {
    int listed = 0;
    graph->first[0] = 0;
    for (int layer = layers; layer; layer--) {
        for (graph->sizes[layer] = graph->count; listed < graph->sizes[layer];) {
            list_neighbours(graph, graph->node[listed]);
            graph->first[++listed] = graph->edge_count;
        }
    }
    graph->sizes[0] = graph->count;
}

bool subgraph_joined(const Subgraph *graph, int asked, int other) {
    int concepts = graph->vocabulary->known_concepts;
    if (graph->kind == GRAPH_QUESTIONS)
        return vocabulary_share_concept(graph->vocabulary, graph->node[asked] - concepts,
                                        graph->node[other] - concepts);
    const int *first = graph->first + asked;
    return numbers_hold((Numbers){graph->neighbour + first[0], first[1] - first[0]}, other);
}
