/* Exact inference on normal variables that hang in a tree, in time linear in their number. */
#pragma once

#include "base/numeric.h"

/* All values are deviations from the prior means. */
typedef struct {
    int parent; /* comes earlier; node 0 is the root */
    /* The prior: x = loading * the parent's x + noise of the variance `residual`. */
    float loading, residual;
    /* What was observed here has the log likelihood slope * x - information * x^2 / 2. */
    float slope, information;

    /* The results. The same two terms for all that was observed here and below: */
    float total_slope, total_information;
    float kept; /* the posterior's loading and residual are the prior's times this */
    float mean, variance;
} TreeNode;

/* Upwards, each node is integrated out and leaves its parent a likelihood; downwards, each is
 * conditioned on its parent's posterior. */
INLINE void tree_solve(TreeNode *nodes, int count) {
    for (TreeNode *node = nodes; node < nodes + count; node++) {
        node->total_slope = node->slope;
        node->total_information = node->information;
    }
    for (TreeNode *node = nodes + count - 1; node > nodes; node--) {
        node->kept = 1 / (1 + node->residual * node->total_information);
        float passed = node->loading * node->kept;
        nodes[node->parent].total_slope += passed * node->total_slope;
        nodes[node->parent].total_information += passed * node->loading * node->total_information;
    }
    nodes->kept = 1 / (1 + nodes->residual * nodes->total_information);
    nodes->variance = nodes->kept * nodes->residual;
    nodes->mean = nodes->variance * nodes->total_slope;
    for (TreeNode *node = nodes + 1; node < nodes + count; node++) {
        float loading = node->loading * node->kept, residual = node->residual * node->kept;
        node->mean = loading * nodes[node->parent].mean + residual * node->total_slope;
        node->variance = loading * loading * nodes[node->parent].variance + residual;
    }
}

/* After tree_solve: the logarithm of the likelihood's mean under the prior. */
INLINE float tree_log_evidence(const TreeNode *nodes, int count) {
    float sum = 0;
    for (const TreeNode *node = nodes; node < nodes + count; node++)
        sum +=
            node->residual * node->kept * node->total_slope * node->total_slope + logf(node->kept);
    return sum / 2;
}
