/* Examples made ready for training: each text as the numbers of its features. */
#pragma once

#include "tag/model.h"
#include "tag/train.h"

typedef struct {
    const Examples *examples;
    ModelShape shape;
    FeatureInfo *info;   /* a base model's features come first, in its order */
    ARRAY(int) features; /* row after row: the examples, then each term's names */
    float *values;       /* of the examples' features */
    size_t *starts;      /* by row, into `features` */
    int longest;         /* row */
    int *folds;          /* by example; near-duplicates share one */
    int *labelled;       /* the examples that can teach something */
    int labelled_count;
    float usual_scale[BLOCKS]; /* a feature's value over its rarity, in a typical example */
    Arena storage;
} TrainingSet;

/* Free the set whatever the outcome. */
bool training_set_prepare(TrainingSet *set, const TagTraining *training, Progress *progress,
                          Error *error);
void training_set_free(TrainingSet *set);

static inline const int *training_set_row(const TrainingSet *set, int row, int *count) {
    *count = (int)(set->starts[row + 1] - set->starts[row]);
    return set->features.items + set->starts[row];
}

static inline float example_weight(const Example *example) {
    return example->weight > 0 ? example->weight : 1;
}
