/* How good a set of probabilities is. */
#pragma once

#include "store/runs.h"

/* The calibration error is the mean gap between confidence and outcome over ten equal bins of p.
 * A figure that is undefined, such as the AUC of one class, is NaN. Linear in `count`. */
bool metrics_measure(const float *p, const uint8_t *correct, size_t count, Metrics *metrics,
                     Error *error);

Metrics metrics_unmeasured(void);
