/* The user's word on which column holds what: --map ROLE=COLUMN,ROLE=COLUMN. */
#pragma once

#include "formats/containers/rows.h"

enum { MAP_LEFT_OUT = -1, MAP_UNSAID = -2, MAP_NOT_FOUND = -3 };

/* Sets at[role] for each of the `count` roles in `names`. A COLUMN is a header, without regard to
 * case and punctuation; the end of a nested key, as `id` is of `logs.id`; a number from 1, which
 * sets `*numbered`; or nothing, which leaves the role out. `map` may be NULL. An unknown role is an
 * ERROR_USAGE. A column that the header lacks is a failure too, after the rest have been set. */
bool column_map_find(const char *map, const char *const *names, int count, const Row *header,
                     int *at, bool *numbered, Error *error);

/* Whether the map says anything about the role. */
bool column_map_has(const char *map, const char *role);

/* The column that a COLUMN other than a number names, or -1. */
int column_called(const Row *header, const char *name);
