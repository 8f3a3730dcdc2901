/* The inside of a Tagger: a stack of layers, each trained while those below it stood still.
 *
 * A layer has a column of weights for each term that it learnt, and some for hidden units:
 *
 *   sums   = bias + the sum over features f of value[f] * weights[f]
 *                 + the sum over terms b of the layer below of signal(b) * links[b]
 *   own[t] = sums[t] + top[t] . relu(sums[hidden])
 *   logit[t] = the sum of own[a] over t and its ancestors a, + below.logit[origin[t]]
 *
 * So a layer is a linear model with a small hidden layer beside it. Terms of one branch share what
 * the branch learnt. Through the links, a new term learns from a few examples which known terms it
 * resembles; through its origin, a known term starts where the layer below left it. A kind that
 * the layer did not learn keeps the results from below. */
#pragma once

#include "base/numeric.h"
#include "tag/features.h"
#include "tag/tagger.h"
#include "text/key_index.h"

/* A term's logit counts as slope * logit + offset. The best term of a kind is given from
 * `threshold`, and any other from `further`, which is no lower. */
typedef struct {
    float slope, offset, threshold, further;
} Tuning;

typedef struct {
    uint32_t key;
    float rarity; /* the feature's value, before its block is scaled */
    float scale;  /* of its row of weights */
} FeatureInfo;

typedef enum {
    KIND_PASSED,  /* from the layer below; without an origin, a term's probability is 0 */
    KIND_SIGMOID, /* each term is a yes or a no */
    KIND_SOFTMAX, /* the leaves share a probability of 1 with "none", whose logit is 0 */
    KIND_RULES
} KindRule;

enum {
    WIDTH_STEP = 16,
    MOST_COLUMNS = MOST_TERMS + MOST_HIDDEN + WIDTH_STEP,
    MOST_LAYERS = 100,
    SPARSE_WEIGHTS = 8, /* that a rare feature keeps of its row, when the file must be small */
};

typedef struct {
    int terms, hidden;    /* columns; their sum, the width, is a multiple of WIDTH_STEP */
    int features, dense;  /* the first `dense` features have whole rows */
    float unknown_rarity; /* what a feature that the layer lacks adds to its block's length */
    float block_lengths[BLOCKS]; /* of a text's values; a block of length 0 is not read */
    bool triples;                /* of tokens are read; the same in all layers */
} ModelShape;

/* How a layer's terms stand to its columns, and to the layer below. */
typedef struct {
    const Taxonomy *taxonomy;
    const Tagger *below; /* or NULL */
    const int *origins;  /* by term: the one below that it, or else its parent, continues; or -1 */
    KindRule rules[TERM_KINDS];
    int shift[TERM_KINDS]; /* a learnt term's column is its number less its kind's shift */
} Wiring;

typedef struct {
    int16_t column, weight;
} SparseWeight;

struct Tagger {
    Wiring wiring; /* the tagger owns its taxonomy and the layer below */
    ModelShape shape;
    KeyIndex key_index; /* of the top layer: gives the keys of all layers an entry each */
    const int
        *by_entry; /* [entries + 1]: the number of the layer's feature, or -1 as the last is */
    int entries;   /* those of its own keys and of the layers below */
    const FeatureInfo *info;
    const int8_t *weights;      /* [dense][width] */
    const SparseWeight *sparse; /* [features - dense][SPARSE_WEIGHTS] */
    const float *links;         /* [terms below][width] */
    const float *bias;          /* [width] */
    const float *top;           /* [hidden][terms] */
    const Tuning *tuning;       /* by term */
    char *memory;               /* of the top layer: what was allocated for the image */
    char *image;                /* of the top layer: the file's bytes, in which all layers lie */
    size_t size;
    Arena storage;
};

static inline int shape_width(ModelShape shape) {
    return shape.terms + shape.hidden;
}

static inline int wiring_link_count(const Wiring *wiring) {
    return wiring->below ? wiring->below->wiring.taxonomy->count : 0;
}

/* The layer's number for an entry of the key_index, or -1 if it lacks that one or that is -1. */
static inline int layer_feature(const Tagger *layer, int entry) {
    if (!layer->wiring.below) /* its keys came first, so this saves a read of far memory */
        return entry < layer->entries ? entry : -1;
    return layer->by_entry[MIN((unsigned)entry, (unsigned)layer->entries)];
}

/* The rule of the highest layer that learnt a kind; KIND_PASSED if none has. */
KindRule wiring_rule(const Wiring *wiring, TermKind kind);

/* Sets the shifts from the rules, and returns how many columns the terms take. */
int wiring_place_columns(Wiring *wiring);

/* The tagger of a layer whose arrays the caller holds, with a copy of the layers below it. */
Tagger *model_assemble(const Tagger *layer, Error *error);

/* BLOCKS numbers: 1 for the key's block and 0 for the others, so that sums by block can stay in a
 * register. */
static inline const float *block_unit(uint32_t key) {
    static const float ONE_AMONG_ZEROS[2 * BLOCKS] = {[BLOCKS] = 1};
    return ONE_AMONG_ZEROS + BLOCKS - key % BLOCKS;
}

/* The value of each of a text's distinct features: its rarity, scaled within its block. `unknown`
 * counts the text's other features by block. */
void model_weigh(ModelShape shape, const FeatureInfo *info, const int *features, int count,
                 const int unknown[BLOCKS], float *values);

/* What a term's probability feeds into the links of the layer above. A small one feeds nothing,
 * which saves time. The strengths were chosen on publishers' trees with three examples a leaf. */
static inline float model_signal(const Term *term, float probability) {
    static const float STRENGTHS[TERM_KINDS] = {0.1f, 0.4f, 0.2f, 0.3f, 0}, POINT = 0.8f;
    if (probability < 0.01f)
        return 0;
    bool is_point = term->kind == TERM_TOPIC && term->level == LEVEL_POINT;
    return (is_point ? POINT : STRENGTHS[term->kind]) * sqrtf(probability);
}

/* Applies relu to the hidden sums, and adds their part to the terms' sums. */
void model_add_hidden(ModelShape shape, const float *top, float *sums);

/* Adds to each term's column those of its ancestors. */
void model_add_ancestors(const Wiring *wiring, float *sums);

/* Turns a learnt kind's logits into probabilities, in place; `logits` starts at its first term.
 * The verdicts' add up to 1, and a group's to at most 1. No term is likelier than its parent. */
void model_calibrate(const Wiring *wiring, TermKind kind, const Tuning *tuning, float *logits);

/* One text on its way through one layer. */
typedef struct Pass {
    Tokens tokens;
    Features found; /* only those that the layer knows, once each */
    int *numbers;   /* theirs in the layer */
    int whole_rows; /* the first this many have whole rows, and the rest sparse ones */
    float *values;
    float *sums;                 /* by column */
    float *logits, *probability; /* by term */
    const struct Pass *below;
} Pass;

struct TagScratch {
    Arena arena;
    uint8_t *seen; /* a bit for each entry, clear between passes */
    size_t seen_size;
    const Pass *whole, *deciding; /* the second gave the verdict: the whole, or a sub-question */
    float *shares;                /* room for a number a token */
};

/* Takes a text of at least one token through a top layer and those below it. The passes lie in the
 * scratch's arena. */
Pass *model_run(const Tagger *tagger, const Tokens *tokens, Features features,
                struct TagScratch *scratch, Error *error);
void tag_scratch_free(struct TagScratch *scratch);
