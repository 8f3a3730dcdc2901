/* What a new layer learns from: each text as the numbers of its features, with what the layer
 * below says of it. The rows come in this order:
 *
 *   examples     the user's
 *   names        a new term's names and aliases, each as if it were a question with that term
 *   background   shipped questions, from which a new term learns what is not its own
 *   marks        by term, the features of its names; these only set the first weights */
#pragma once

#include "tag/model.h"
#include "tag/train.h"

typedef struct {
    Wiring wiring;
    ModelShape shape;
    ARRAY(Example) rows; /* but for the marks */
    int example_count, first_background;
    FeatureInfo *info;
    ARRAY(int)
    features;        /* row after row; feature shape.features + b is the link from term b below */
    float *values;   /* of those features */
    size_t *starts;  /* by row, into `features` */
    float *offsets;  /* [rows][shape.terms]: the logits of the origins; NULL if there are none */
    bool has_hidden; /* or else the hidden columns only pad the width */
    int longest;     /* row */
    int *folds;      /* by row; near-duplicates share one, and a name has none */
    int *labelled;   /* the rows that can teach something */
    int labelled_count, labelled_examples;
    float usual_scale[BLOCKS]; /* a feature's value over its rarity, in a typical row */
    Arena storage;
} TrainingSet;

enum { NO_FOLD = -1 };

/* Free the set whatever the outcome. `passed` may be NULL; otherwise it is zeros,
 * [examples][terms], and gets the probabilities of the terms' origins. */
bool training_set_prepare(TrainingSet *set, const TagTraining *training, float *passed,
                          Progress *progress, Error *error);
void training_set_free(TrainingSet *set);

static inline const int *training_set_row(const TrainingSet *set, int row, int *count) {
    *count = (int)(set->starts[row + 1] - set->starts[row]);
    return set->features.items + set->starts[row];
}

static inline float example_weight(const Example *example) {
    return example->weight > 0 ? example->weight : 1;
}

/* The steps of preparing that have files of their own. */

/* Adds the examples, the names and the background. */
bool training_set_gather(TrainingSet *set, const TagTraining *training, Error *error);

/* Rules out, for each background row, the new terms whose own rows are about other things. Needs
 * the rows' features. */
bool training_set_label_background(TrainingSet *set, Error *error);

/* Scales the rarities of a bottom layer that learns topics. Needs the rows' features. */
bool training_set_focus(TrainingSet *set, Arena *scratch, Error *error);

/* Lists the rows that can teach, and deals them to folds. */
bool training_set_deal_folds(TrainingSet *set, const TagTraining *training, Progress *progress,
                             Error *error);
