/* The graph of questions and concepts, and the part of it that some nodes depend on.
 * Known concepts are the first nodes; item i is the node known_concepts + i. */
#pragma once

#include "trace/model.h"

enum { MOST_GRAPH_LAYERS = 6 };

typedef enum {
    GRAPH_FULL,      /* a question is joined to its concepts */
    GRAPH_CONCEPTS,  /* concepts that share a question are joined */
    GRAPH_QUESTIONS, /* questions that share a concept are joined; a few stand for each clique */
} GraphKind;

/* Nodes are numbered in the order found, so those that a layer needs are the first ones. */
typedef struct {
    const Vocabulary *vocabulary;
    GraphKind kind;
    Tape *tape;
    int count;
    int *node;  /* by number */
    int *place; /* by node: its number + 1, or 0 */
    /* How many nodes go into each layer, and lastly how many come out. */
    int sizes[MOST_GRAPH_LAYERS + 1];
    int *first, *neighbour; /* each node's own number comes first */
    int edge_count, edge_room;
    int *marks; /* by concept, to list each neighbour once */
    uint32_t draw;
} Subgraph;

Subgraph subgraph_start(Tape *tape, const Vocabulary *vocabulary, GraphKind kind);

/* Asks for a node's output, and returns its number. */
int subgraph_add(Subgraph *graph, int node);

/* Adds what that many layers need. On a learning tape, a concept gets a sample of its questions. */
void subgraph_grow(Subgraph *graph, int layers);

/* Whether a node that was asked for is joined to another; both by number. */
bool subgraph_joined(const Subgraph *graph, int asked, int other);
