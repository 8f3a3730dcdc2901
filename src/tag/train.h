/* Training a tagger, from scratch or on top of another. */
#pragma once

#include "base/progress.h"
#include "tag/examples.h"
#include "tag/loss.h"
#include "tag/tagger.h"

enum { FOLDS = 5 };

typedef struct {
    TagLoss loss;
    bool upsample;   /* repeat the rows of rare terms, each time with words left out */
    bool mine_hard;  /* repeat the rows that the last epoch got most wrong */
    bool background; /* teach new terms, from a sample of the shipped questions, what is not theirs
                      */
    int epochs, seed;
    int hidden;       /* units beside the linear model */
    int megabytes;    /* the model file's limit, met by keeping the commonest features
                       */
    int tuning_folds; /* how many fifths of the rows are held out in turn, to calibrate */
    double rate;
} TagSettings;

TagSettings tag_usual_settings(void);

typedef struct {
    int epoch, epochs;
    double train_loss, valid_loss, valid_f1; /* the last two are NaN with too few rows */
} TagCurvePoint;

typedef struct {
    const Examples *examples;
    const Tagger *base; /* NULL: from scratch. It does not change, and its terms are matched to the
                           examples' by id */
    TagSettings settings;
    void (*watch)(void *context, const TagCurvePoint *point); /* each epoch; may be NULL */
    void *context;
} TagTraining;

/* Fits on part of the rows to draw the curves and to tune probabilities and thresholds on the
 * rest, then fits on all. Rows without labels are ignored, and with no rows at all new terms
 * are learnt from their names. The same seed gives the same model. */
Tagger *tagger_train(const TagTraining *training, Progress *progress, Error *error);

/* Calibrated probabilities, a row of terms for each example, from five models that each saw
 * neither the row nor its near-duplicates (though `base` may have). Release with free(). */
float *tagger_out_of_fold(const TagTraining *training, Progress *progress, Error *error);
