/* Ways in which items are alike, so that a rarely answered one can borrow its kin's evidence. */
#pragma once

#include "measure/rasch.h"

/* Puts each known item in one group. */
typedef struct {
    int count;  /* of groups */
    int *group; /* by item */
} Family;

/* Items with the same concepts. */
bool family_by_concepts(const RaschData *data, Family *family, Arena *arena, Error *error);

/* Within each of `sets`, the items in the natural order of their ids. Questions written together,
 * often from one template, tend to be numbered together. NULL when memory ran out. */
int *items_in_id_order(const RaschData *data, Family sets, Arena *arena);

/* Runs of up to `size` items of one set in that order, the first of them `shift` shorter. */
bool family_by_neighbours(const RaschData *data, Family sets, const int *order, int size, int shift,
                          Family *family, Arena *arena, Error *error);

/* Items with the same value of the attribute. */
bool family_by_attribute(const RaschData *data, const Attribute *attribute, Family *family,
                         Arena *arena, Error *error);
