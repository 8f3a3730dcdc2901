/* Trains a tagger on a bank's labels, and measures what the corrections gained. */
#pragma once

#include "bank/review/rank.h"
#include "tag/evaluate.h"
#include "tag/train.h"

typedef struct {
    Start start;
    TagSettings settings;
    const char *path; /* of the model, trained on every row; NULL only measures */
    bool overwrite;
    void (*watch)(void *context, const TagCurvePoint *point); /* may be NULL */
    void *context;
} Retraining;

/* The comparison has measure, rows, start, before, after: the starting model, one trained on the
 * original labels (empty if those teach nothing) and one trained on the current ones. The other two
 * are of the last; see tag/evaluate.h. */
enum { RETRAINED_COMPARISON, RETRAINED_TERMS, RETRAINED_CONFUSIONS, RETRAINED_TABLES };

/* Every figure comes from a fifth of the rows, held out with their near-duplicates and scored
 * against their current labels. */
typedef struct {
    int trained, held_out, corrected;
    Table tables[RETRAINED_TABLES];
} Retrained;

/* Only labels that a person gave or confirmed are used. `result` starts zeroed. */
bool bank_retrain(LoadedBank *loaded, const Retraining *retraining, Retrained *result,
                  Progress *progress, Error *error);

/* Appends a sentence on what was trained and measured. */
void retrained_describe(const Retrained *result, Buffer *out);
void retrained_free(Retrained *result);
