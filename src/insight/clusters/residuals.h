/* Vectors from the answers alone. For insight/ alone. */
#pragma once

#include "insight/clusters/similarity.h"

/* Two questions, or concepts, get similar vectors when the students who do unexpectedly well on
 * one also do so on the other. Linear in the responses. The vectors are not normalised. */
bool residual_vectors(const Insight *insight, Subject subject, Arena *arena, Vectors *vectors,
                      Progress *progress, Error *error);
