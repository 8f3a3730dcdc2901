/* The inside of a Tagger.
 *
 *   sums   = bias + the sum over features of value * weights[feature]     [terms + hidden]
 *   logits = sums[terms] + top * relu(sums[hidden])                       [terms]
 *
 * That is a linear model with a small hidden layer beside it, and one pass over a feature's row
 * serves both. */
#pragma once

#include "base/numeric.h"
#include "tag/features.h"
#include "tag/tagger.h"
#include "text/key_index.h"

/* A term's probability is sigmoid(slope * logit + offset). */
typedef struct {
    float slope, offset, threshold;
} Tuning;

typedef struct {
    uint32_t key;
    float rarity; /* the feature's value, before its block is scaled */
    float scale;  /* of its row of weights */
} FeatureInfo;

typedef struct {
    int terms, hidden; /* their sum, the width, is a multiple of WIDTH_STEP */
    int features;
} ModelShape;

enum { WIDTH_STEP = 16 };

struct Tagger {
    Taxonomy *taxonomy;
    ModelShape shape;
    KeyIndex key_index;
    char *image; /* the model file's bytes, in which the rest lies */
    size_t size;
    int8_t *weights; /* [features][width] */
    FeatureInfo *info;
    float *bias; /* [width] */
    float *top;  /* [hidden][terms] */
    Tuning *tuning;
};

static inline int shape_width(ModelShape shape) {
    return shape.terms + shape.hidden;
}

/* The size of the model file. */
size_t model_bytes(ModelShape shape, const Taxonomy *taxonomy);

/* A model of zeros, to be filled and then indexed. */
Tagger *model_create(ModelShape shape, const Taxonomy *taxonomy, Error *error);
bool model_index(Tagger *tagger, Error *error);

/* The value of each of a text's distinct features: its rarity, scaled within its block. */
void model_weigh(const FeatureInfo *info, const int *features, int count, float *values);

/* Applies relu to the hidden sums, and adds their part to the terms' sums, making logits. */
void model_add_hidden(ModelShape shape, const float *top, float *sums);

/* Turns logits into probabilities in place. The verdicts' add up to 1, a group's to at most 1. */
void model_calibrate(const Taxonomy *taxonomy, const Tuning *tuning, float *logits);

/* One text on its way through a model. */
typedef struct {
    Tokens tokens;
    Features found; /* only those that the model knows, once each */
    int *numbers;   /* theirs in the key_index */
    float *values;
    float *sums;   /* the terms' probabilities, then the hidden units */
    float *shares; /* room for a number a token */
} Pass;

struct TagScratch {
    Arena arena;
    uint8_t *seen; /* a bit for each feature, clear between passes */
    size_t seen_size;
    Pass whole, deciding; /* the second gave the verdict: the whole, or a sub-question */
};
