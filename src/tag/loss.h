/* The losses of one yes-or-no output. */
#pragma once

#include "base/error.h"

typedef enum { LOSS_CROSS_ENTROPY, LOSS_FOCAL, LOSS_ASYMMETRIC, LOSS_KINDS } TagLoss;

/* "cross-entropy", "focal" or "asymmetric". */
const char *tag_loss_name(TagLoss loss);
bool tag_loss_named(const char *name, TagLoss *loss, Error *error);

/* The summed loss of `count` logits, and its slope along each. A truth is 1, 0, or -1 for an
 * unknown that costs nothing. */
float tag_loss(TagLoss loss, const float *logits, const signed char *truths, int count,
               float *slopes);
