/* The principal components of the correlations between residuals, as far as they stand above
 * chance. For insight/ alone. */
#pragma once

#include "insight/clusters/residuals.h"

/* Fills in all of the similarity but `learned` and `answers`, from the arena. */
bool components_find(const Residuals *residuals, bool resample, Arena *arena,
                     Similarity *similarity, Progress *progress, Error *error);
