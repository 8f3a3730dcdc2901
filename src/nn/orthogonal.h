/* Muon's step for a weight matrix (Jordan et al. 2024): the momentum with all its singular values
 * brought near 1. Where inputs are strongly correlated, a gradient is dominated by a few
 * directions, and this lets the others be learned as fast. */
#pragma once

#include <stddef.h>

/* In floats. */
size_t orthogonal_scratch_size(int rows, int cols);

/* In place. */
void orthogonalise(float *matrix, int rows, int cols, float *scratch);
