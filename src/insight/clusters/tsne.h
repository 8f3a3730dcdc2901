/* t-SNE (van der Maaten and Hinton, 2008). For insight/ alone. */
#pragma once

#include "insight/clusters/map.h"

/* Moves `points` from their starting places. The vectors have length 1 and are in random order:
 * the first 2,000 are laid out exactly, and each of the rest is placed among its nearest of those,
 * so the cost is linear in the vectors. */
bool tsne_arrange(Vectors vectors, MapPoint *points, Arena *scratch, Progress *progress,
                  Error *error);
