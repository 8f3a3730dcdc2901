/* Starting a run from the weights of another, its origin, with some parts frozen. */
#pragma once

#include "trace/model.h"
#include "trace/split.h"

/* Refuses settings that give the model other shapes than its origin's, and a bad list of parts. */
bool warm_start_check(const Settings *settings, const Run *origin, const char *frozen,
                      Error *error);

/* Refuses a split whose held-out answers the origin, or an origin of that, has learned from. It can
 * tell only while their datasets are in the workspace. */
bool warm_start_check_leak(Workspace *workspace, const Run *run, const Log *log,
                           const StudentSplit *split, Error *error);

/* Gives a started model its origin's version and columns, which decide its parameters. */
void warm_start_adopt(Model *model, const Model *origin);

/* Freezes the parts in a list such as "embeddings,lstm". A part is `embeddings` (the tables of
 * questions and concepts), `network` (the rest), or the start of parameters' names. */
bool warm_start_freeze(Model *model, const char *parts, Error *error);

/* Copies all that was learned; what is measured from the data is left alone. Rows of questions and
 * concepts are matched by id. One that the origin lacks keeps its starting value or, if it is
 * frozen and will never be pre-trained, reads as unseen. */
void warm_start_copy(Model *model, const Model *origin);
