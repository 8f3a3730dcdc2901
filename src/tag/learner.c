#include "tag/learner.h"

#include "tag/wiring.h"

/* Chosen on held-out rows. */
#define DENSE_RATE 0.02f          /* of the rate, for the weights that every row touches */
#define HIDDEN_SPREAD 0.1f        /* of the first weights into the hidden units */
#define TOP_SPREAD 0.5f           /* and out of them */
#define NAME_LOGIT 3.0f           /* what a whole name adds at first, in a typical text */
#define COMPETING_NAME_LOGIT 1.0f /* less, since such a term also learns its names as rows */
#define MARGIN 6.0f               /* by which a competing term is taught to win */
#define BOTTOM_MARGIN 3.0f /* and in a bottom layer, where more would favour the rare terms */
#define FIRST_BIAS (-1.5f)
#define RATE_ON_BASE 0.3f    /* of the rate, for a term that the layer below knows */
#define NEW_TREE_RATE 0.7f   /* of the rate, for competing terms that are all new */
#define TOP_BRANCH_RATE 0.5f /* of a branch's, for one at the top */
#define BRANCH_NAME 0.3f     /* of those, for a branch's name */
#define BRANCH_RATE 0.5f     /* of the rate, for a branch, which all of its leaves move */

static size_t weight_count(const TrainingSet *set) {
    return ((size_t)set->shape.features + wiring_link_count(&set->wiring)) *
           shape_width(set->shape);
}

static void set_rates(Learner *learner) {
    const TrainingSet *set = learner->set;
    const Wiring *wiring = &set->wiring;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        bool afresh =
            wiring->rules[kind] == KIND_SOFTMAX && wiring->below && !wiring_continues(wiring, kind);
        learner->apart[kind] = afresh && (size_t)set->first_background < set->rows.count;
        for (int term = wiring->taxonomy->first[kind];
             wiring->rules[kind] != KIND_PASSED && term < wiring->taxonomy->first[kind + 1];
             term++) {
            float rate = afresh ? NEW_TREE_RATE : wiring_is_new(wiring, term) ? 1 : RATE_ON_BASE;
            learner->rates[term - wiring->shift[kind]] =
                taxonomy_is_leaf(wiring->taxonomy, term)
                    ? rate
                    : rate * BRANCH_RATE *
                          (wiring->taxonomy->terms[term].level ? 1 : TOP_BRANCH_RATE);
        }
    }
}

bool learner_create(Learner *learner, const TrainingSet *set, const TagTraining *training,
                    Error *error) {
    ModelShape shape = set->shape;
    size_t width = shape_width(shape);
    *learner = (Learner){.set = set, .training = training};
    Arena *storage = &learner->storage;
    learner->weights = arena_reserve(storage, weight_count(set), sizeof(float));
    learner->bias = ARENA_NEW(storage, float, width);
    learner->top = ARENA_NEW(storage, float, (size_t)shape.hidden *shape.terms);
    learner->sums = ARENA_NEW(storage, float, width);
    learner->slopes = ARENA_NEW(storage, float, width);
    learner->rates = ARENA_NEW(storage, float, width);
    learner->truths = ARENA_NEW(storage, signed char, set->wiring.taxonomy->count);
    learner->features = ARENA_NEW(storage, int, set->longest);
    learner->values = ARENA_NEW(storage, float, set->longest);
    if (!storage->failed)
        set_rates(learner);
    return arena_ok(storage, error);
}

void learner_free(Learner *learner) {
    arena_free(&learner->storage);
}

static float centred(Random *random, float spread) {
    return spread * (float)(2 * random_uniform(random) - 1);
}

static void draw_hidden(Learner *learner) {
    ModelShape shape = learner->set->shape;
    for (size_t row = 0; row < weight_count(learner->set); row += shape_width(shape))
        for (int unit = 0; unit < shape.hidden; unit++)
            learner->weights[row + shape.terms + unit] = centred(&learner->random, HIDDEN_SPREAD);
    for (int i = 0; i < shape.hidden * shape.terms; i++)
        learner->top[i] = centred(&learner->random, TOP_SPREAD);
}

/* A text that has a term's name in it starts out likelier to have the term, by the same amount
 * however long the name. For a rare term this is much of what can be known. */
static void favour_name(Learner *learner, int term, int column, float logit) {
    static const float SHARES[BLOCKS] = {
        [BLOCK_TOKENS] = 0.5f, [BLOCK_RUNS] = 0.5f, [BLOCK_LETTERS] = 1};
    const TrainingSet *set = learner->set;
    int count;
    const int *features = training_set_row(set, (int)set->rows.count + term, &count);
    float squares[BLOCKS] = {0};
    for (int i = 0; i < count; i++) {
        const FeatureInfo *info = &set->info[features[i]];
        squares[info->key % BLOCKS] += info->rarity * info->rarity;
    }
    for (int i = 0; i < count; i++) {
        const FeatureInfo *info = &set->info[features[i]];
        unsigned block = info->key % BLOCKS;
        learner->weights[(size_t)features[i] * shape_width(set->shape) + column] =
            logit * SHARES[block] * info->rarity / squares[block] / set->usual_scale[block] *
            (taxonomy_is_leaf(set->wiring.taxonomy, term) ? 1 : BRANCH_NAME);
    }
}

void learner_reset(Learner *learner) {
    const Wiring *wiring = &learner->set->wiring;
    ModelShape shape = learner->set->shape;
    learner->random = random_seeded(learner->training->settings.seed, 1);
    memset(learner->weights, 0, weight_count(learner->set) * sizeof(float));
    memset(learner->bias, 0, shape_width(shape) * sizeof(float));
    if (learner->set->has_hidden)
        draw_hidden(learner);
    for (int term = 0; term < wiring->taxonomy->count; term++) {
        const Term *about = &wiring->taxonomy->terms[term];
        KindRule rule = wiring->rules[about->kind];
        if (rule == KIND_PASSED || !wiring_is_new(wiring, term))
            continue;
        float logit = rule == KIND_SOFTMAX ? COMPETING_NAME_LOGIT : NAME_LOGIT;
        favour_name(learner, term, term - wiring->shift[about->kind], logit);
        if (rule == KIND_SIGMOID || (about->parent >= 0 && !wiring_is_new(wiring, about->parent)))
            learner->bias[term - wiring->shift[about->kind]] = FIRST_BIAS;
    }
}

static VECTORISED void sum_learned_rows(Learner *learner) {
    int width = shape_width(learner->set->shape);
    memcpy(learner->sums, learner->bias, width * sizeof(float));
    for (int i = 0; i < learner->count; i++)
        add_scaled(learner->sums, learner->values[i],
                   learner->weights + (size_t)learner->features[i] * width, width);
}

/* On a background row, a new term pays the plain cross-entropy, since the other losses let a wrong
 * term stay fairly likely. A known term is drawn back to what the layer below says. */
static float background_loss(Learner *learner, int row, TermKind kind) {
    const TrainingSet *set = learner->set;
    const Wiring *wiring = &set->wiring;
    int from = wiring->taxonomy->first[kind], to = wiring->taxonomy->first[kind + 1],
        shift = wiring->shift[kind];
    float loss = tag_loss(LOSS_CROSS_ENTROPY, learner->sums + from - shift, learner->truths + from,
                          to - from, learner->slopes + from - shift);
    for (int term = from; set->offsets && term < to; term++)
        if (!wiring_is_new(wiring, term))
            learner->slopes[term - shift] =
                sigmoid(learner->sums[term - shift]) -
                sigmoid(set->offsets[(size_t)row * set->shape.terms + term - shift]);
    return loss;
}

/* The margin is taken off the right terms' logits. Without it a few rows are soon fitted by their
 * rarest words, and then teach nothing more.
 *
 * The background must not change which of the new terms is best: it is another publisher's, and
 * only roughly labelled. So it moves all of them together against "none", as a column for "none"
 * would. A background row that may belong to any of the terms teaches nothing. */
static float competing_loss(Learner *learner, int row, TermKind kind, float margin) {
    const TrainingSet *set = learner->set;
    const Taxonomy *taxonomy = set->wiring.taxonomy;
    int from = taxonomy->first[kind], to = taxonomy->first[kind + 1],
        column = from - set->wiring.shift[kind];
    bool background = row >= set->first_background && !set->rows.items[row].yes.count,
         unrelated = true, given = false;
    for (int term = from; term < to; term++)
        learner->sums[column + term - from] -= learner->truths[term] == TRUTH_YES ? margin : 0;
    float none,
        loss = tag_softmax_loss(background ? LOSS_CROSS_ENTROPY : learner->training->settings.loss,
                                taxonomy, kind, &set->rows.items[row], learner->truths + from,
                                learner->sums + column, learner->slopes + column, &none);
    if (!learner->apart[kind])
        return loss;
    for (int term = from; term < to; term++) {
        unrelated &= learner->truths[term] == TRUTH_NO || !taxonomy_is_leaf(taxonomy, term);
        given |= learner->truths[term] == TRUTH_YES;
    }
    learner->joint_slopes[kind] = unrelated ? 1 - none : given ? -none : 0;
    if (background)
        memset(learner->slopes + column, 0, (to - from) * sizeof(float));
    return loss;
}

static float row_loss(Learner *learner, int row, float margin) {
    const TrainingSet *set = learner->set;
    const Wiring *wiring = &set->wiring;
    const Taxonomy *taxonomy = wiring->taxonomy;
    const Example *example = &set->rows.items[row];
    TagLoss loss = learner->training->settings.loss;
    example_truths(taxonomy, example, learner->truths);
    float total = 0;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        int from = taxonomy->first[kind], column = from - wiring->shift[kind];
        if (wiring->rules[kind] == KIND_SOFTMAX)
            total += competing_loss(learner, row, kind, margin);
        else if (wiring->rules[kind] == KIND_SIGMOID && row >= set->first_background)
            total += background_loss(learner, row, kind);
        else if (wiring->rules[kind] == KIND_SIGMOID)
            total += tag_loss(loss, learner->sums + column, learner->truths + from,
                              taxonomy->first[kind + 1] - from, learner->slopes + column);
    }
    return total;
}

static float forward(Learner *learner, int row, float left_out, float margin) {
    const TrainingSet *set = learner->set;
    int count, kept = 0;
    const int *features = training_set_row(set, row, &count);
    const float *values = set->values + set->starts[row];
    for (int i = 0; i < count; i++) {
        learner->features[kept] = features[i];
        learner->values[kept] = values[i] / (1 - left_out);
        kept += left_out == 0 || random_uniform(&learner->random) >= left_out;
    }
    for (int i = 0; i < kept; i++)
        __builtin_prefetch(learner->weights +
                           (size_t)learner->features[i] * shape_width(set->shape));
    learner->count = kept;
    sum_learned_rows(learner);
    model_add_hidden(set->shape, learner->top, learner->sums);
    model_add_ancestors(&set->wiring, learner->sums);
    if (set->offsets)
        add_scaled(learner->sums, 1, set->offsets + (size_t)row * set->shape.terms,
                   set->shape.terms);
    return row_loss(learner, row, margin);
}

float learner_predict(Learner *learner, int row) {
    return forward(learner, row, 0, 0);
}

/* Scales each column's slope by its rate. A branch's column is part of every logit under it, so its
 * slope is the sum of theirs, and the top level's columns move a whole kind together. */
static void gather_slopes(Learner *learner) {
    const Wiring *wiring = &learner->set->wiring;
    const Taxonomy *taxonomy = wiring->taxonomy;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        int shift = wiring->shift[kind], from = taxonomy->first[kind];
        for (int term = taxonomy->first[kind + 1] - 1;
             wiring->rules[kind] != KIND_PASSED && term >= from; term--) {
            float *slope = &learner->slopes[term - shift];
            int parent = taxonomy->terms[term].parent;
            if (parent >= 0)
                learner->slopes[parent - shift] += *slope;
            *slope = *slope * learner->rates[term - shift] +
                     (parent < 0 ? learner->joint_slopes[kind] : 0);
        }
    }
}

static VECTORISED void descend(Learner *learner, float rate) {
    ModelShape shape = learner->set->shape;
    int width = shape_width(shape);
    float *slopes = learner->slopes;

    for (int unit = 0; unit < shape.hidden; unit++) {
        float *top = learner->top + (size_t)unit * shape.terms;
        float active = learner->sums[shape.terms + unit];
        slopes[shape.terms + unit] = active > 0 ? dot(top, slopes, shape.terms) : 0;
        if (active > 0)
            add_scaled(top, -rate * DENSE_RATE * active, slopes, shape.terms);
    }
    add_scaled(learner->bias, -rate * DENSE_RATE, slopes, width);
    for (int i = 0; i < learner->count; i++)
        add_scaled(learner->weights + (size_t)learner->features[i] * width,
                   -rate * learner->values[i], slopes, width);
}

float learner_step(Learner *learner, int row, float rate, float left_out) {
    float loss =
        forward(learner, row, left_out, learner->set->wiring.below ? MARGIN : BOTTOM_MARGIN);
    gather_slopes(learner);
    descend(learner, rate * example_weight(&learner->set->rows.items[row]));
    return loss;
}

/* Returns the row's scale. */
static float quantise_whole(const float *row, int width, int8_t *out) {
    float largest = 1e-20f;
    for (int i = 0; i < width; i++)
        largest = MAX(largest, fabsf(row[i]));
    for (int i = 0; i < width; i++)
        out[i] = (int8_t)lrintf(row[i] * (INT8_MAX / largest));
    return largest / INT8_MAX;
}

/* Keeps the largest weights, and returns their scale. */
static float quantise_sparse(const float *row, int width, SparseWeight *out) {
    int columns[SPARSE_WEIGHTS + 1] = {0}, count = 0;
    for (int i = 0; i < width; i++) {
        int at = count;
        for (; at > 0 && fabsf(row[columns[at - 1]]) < fabsf(row[i]); at--)
            columns[at] = columns[at - 1];
        columns[at] = i;
        count += count < SPARSE_WEIGHTS;
    }
    float largest = MAX(fabsf(row[*columns]), 1e-20f);
    for (int i = 0; i < SPARSE_WEIGHTS; i++)
        out[i] = (SparseWeight){(int16_t)columns[i],
                                (int16_t)lrintf(row[columns[i]] * (INT8_MAX / largest))};
    return largest / INT8_MAX;
}

Tagger *learner_export(const Learner *learner, const Tuning *tuning, Error *error) {
    const TrainingSet *set = learner->set;
    ModelShape shape = set->shape;
    int width = shape_width(shape);
    Arena arena = {0};
    FeatureInfo *info = arena_copy(&arena, set->info, shape.features * sizeof *info);
    int8_t *weights = ARENA_NEW(&arena, int8_t, (size_t)shape.dense * width);
    SparseWeight *sparse =
        ARENA_NEW(&arena, SparseWeight, (size_t)(shape.features - shape.dense) * SPARSE_WEIGHTS);
    for (size_t i = 0; !arena.failed && i < (size_t)shape.features; i++) {
        const float *row = learner->weights + i * width;
        info[i].scale =
            i < (size_t)shape.dense
                ? quantise_whole(row, width, weights + i * width)
                : quantise_sparse(row, width, sparse + (i - shape.dense) * SPARSE_WEIGHTS);
    }
    Tagger layer = {
        set->wiring,           shape,
        .info = info,          .weights = weights,
        .sparse = sparse,      .links = learner->weights + (size_t)shape.features * width,
        .bias = learner->bias, .top = learner->top,
        .tuning = tuning};
    Tagger *tagger = arena_ok(&arena, error) ? model_assemble(&layer, error) : NULL;
    arena_free(&arena);
    return tagger;
}
