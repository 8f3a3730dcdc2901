/* Features for evidence-irt from the columns beyond right and wrong: when a question is asked, and
 * how the earlier ones were answered. A model has only those of the columns that it reads. */
#pragma once

#include "trace/model.h"

typedef struct {
    /* Frozen, or NULL: a sum and a count for each known item, and lastly for all together. */
    Param *durations; /* of the log of the seconds */
    Param *choices;   /* for each bucket of wrong choices: of the chooser's level at that moment */
} Circumstances;

/* Returns the number of features. */
int circumstances_declare(Circumstances *net, Model *model);
void circumstances_measure(const Circumstances *net, Model *model, const Sample *sample);
void circumstances_describe(const Model *model, const Recall *recall, float *features);

/* `surprise` is the answer minus the chance that the filter gave it. */
void circumstances_learn(const Circumstances *net, const Model *model, const Recall *recall,
                         float surprise);
