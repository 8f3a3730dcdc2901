/* The links from categories to a dataset's concepts that the user has chosen. */
#pragma once

#include "base/arena.h"
#include "store/workspace.h"

typedef struct {
    const char *category;
    const char *concept; /* "" when the user chose none */
} ChosenLink;

/* Strings and the array come from the arena. */
bool concept_links_list(Workspace *workspace, int64_t dataset, Arena *arena, ChosenLink **links,
                        int *count, Error *error);

/* Replaces the category's links. A NULL `concepts` forgets the choice. The decisions in the
 * dataset's banks are then applied afresh. */
bool concept_links_set(Workspace *workspace, int64_t dataset, const char *category,
                       const char *const *concepts, int count, Error *error);
