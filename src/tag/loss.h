/* The losses of yes-or-no outputs, and of outputs that compete. */
#pragma once

#include "tag/examples.h"

typedef enum { LOSS_CROSS_ENTROPY, LOSS_FOCAL, LOSS_ASYMMETRIC, LOSS_KINDS } TagLoss;

/* "cross-entropy", "focal" or "asymmetric". */
const char *tag_loss_name(TagLoss loss);
bool tag_loss_named(const char *name, TagLoss *loss, Error *error);

/* The summed loss of `count` logits, and its slope along each. A truth is 1, 0, or -1 for an
 * unknown that costs nothing. */
float tag_loss(TagLoss loss, const float *logits, const signed char *truths, int count,
               float *slopes);

/* The loss of a kind whose leaves share a probability of 1 with "none", and its slope along each
 * leaf's logit. The truths, logits and slopes start at the kind's first term.
 *
 * A given term is right by any leaf under it. Of several, the first counts double. A row that only
 * rules terms out is right by "none" and by every other leaf. Also gives the probability of "none".
 */
float tag_softmax_loss(TagLoss loss, const Taxonomy *taxonomy, TermKind kind,
                       const Example *example, const signed char *truths, const float *logits,
                       float *slopes, float *none);
