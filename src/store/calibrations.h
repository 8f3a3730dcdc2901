/* The measurement model's fitted parameters, kept for one revision of each dataset. They can always
 * be worked out again. */
#pragma once

#include "base/arena.h"
#include "store/workspace.h"

/* `*image` is in the arena and aligned to 8 bytes, or NULL when that revision has none. */
bool calibrations_load(Workspace *workspace, int64_t dataset, int64_t revision, Arena *arena,
                       void **image, size_t *size, Error *error);

/* Does nothing if the dataset has changed since, or is gone. */
bool calibrations_save(Workspace *workspace, int64_t dataset, int64_t revision, const void *image,
                       size_t size, Error *error);
