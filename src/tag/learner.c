#include "tag/learner.h"

#define DENSE_RATE 0.02f   /* of the rate, for the weights that every row touches */
#define HIDDEN_SPREAD 0.1f /* of the first weights into the hidden units */
#define TOP_SPREAD 0.5f    /* and out of them */
#define NAME_LOGIT 3.0f    /* what a whole name adds at first, in a typical text */
#define FIRST_BIAS (-1.5f)

bool learner_create(Learner *learner, const TrainingSet *set, const TagTraining *training,
                    Error *error) {
    ModelShape shape = set->shape;
    size_t width = shape_width(shape);
    *learner = (Learner){.set = set, .training = training};
    Arena *storage = &learner->storage;
    learner->weights = arena_reserve(storage, shape.features * width, sizeof(float));
    learner->bias = ARENA_NEW(storage, float, width);
    learner->top = ARENA_NEW(storage, float, (size_t)shape.hidden *shape.terms);
    learner->sums = ARENA_NEW(storage, float, width);
    learner->slopes = ARENA_NEW(storage, float, width);
    learner->truths = ARENA_NEW(storage, signed char, shape.terms);
    learner->features = ARENA_NEW(storage, int, set->longest);
    learner->values = ARENA_NEW(storage, float, set->longest);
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
    float *row = learner->weights + shape.terms;
    for (int feature = 0; feature < shape.features; feature++, row += shape_width(shape))
        for (int unit = 0; unit < shape.hidden; unit++)
            row[unit] = centred(&learner->random, HIDDEN_SPREAD);
    for (int i = 0; i < shape.hidden * shape.terms; i++)
        learner->top[i] = centred(&learner->random, TOP_SPREAD);
}

/* A text that has a term's name in it starts out likelier to have the term, by the same amount
 * however long the name. For a rare term this is much of what can be known. */
static void favour_name(Learner *learner, int term) {
    static const float SHARES[BLOCKS] = {
        [BLOCK_TOKENS] = 0.5f, [BLOCK_RUNS] = 0.5f, [BLOCK_LETTERS] = 1};
    const TrainingSet *set = learner->set;
    int count;
    const int *features = training_set_row(set, (int)set->examples->rows.count + term, &count);
    float squares[BLOCKS] = {0};
    for (int i = 0; i < count; i++) {
        const FeatureInfo *info = &set->info[features[i]];
        squares[info->key % BLOCKS] += info->rarity * info->rarity;
    }
    for (int i = 0; i < count; i++) {
        const FeatureInfo *info = &set->info[features[i]];
        unsigned block = info->key % BLOCKS;
        learner->weights[(size_t)features[i] * shape_width(set->shape) + term] =
            NAME_LOGIT * SHARES[block] * info->rarity / squares[block] / set->usual_scale[block];
    }
    learner->bias[term] = FIRST_BIAS;
}

/* By column, the base model's column that it continues, or -1. */
static void match_columns(const Learner *learner, int *origins) {
    const Tagger *base = learner->training->base;
    const Taxonomy *taxonomy = learner->set->examples->taxonomy;
    ModelShape shape = learner->set->shape;
    for (int term = 0; term < shape.terms; term++)
        origins[term] = base ? taxonomy_match(base->taxonomy, &taxonomy->terms[term]) : -1;
    for (int unit = 0; unit < shape.hidden; unit++)
        origins[shape.terms + unit] =
            base && unit < base->shape.hidden ? base->shape.terms + unit : -1;
}

static void inherit(Learner *learner, const Tagger *base, const int *origins) {
    ModelShape shape = learner->set->shape;
    size_t width = shape_width(shape), base_width = shape_width(base->shape);
    for (int feature = 0; feature < base->shape.features; feature++) {
        const int8_t *from = base->weights + feature * base_width;
        float *to = learner->weights + feature * width, scale = base->info[feature].scale;
        for (size_t column = 0; column < width; column++)
            to[column] = origins[column] < 0 ? 0 : scale * (float)from[origins[column]];
    }
    for (size_t column = 0; column < width; column++)
        learner->bias[column] = origins[column] < 0 ? 0 : base->bias[origins[column]];
    for (int term = 0; term < shape.terms; term++)
        for (int unit = 0; origins[term] >= 0 && unit < base->shape.hidden; unit++)
            learner->top[unit * shape.terms + term] =
                base->top[unit * base->shape.terms + origins[term]];
}

void learner_reset(Learner *learner) {
    const Tagger *base = learner->training->base;
    ModelShape shape = learner->set->shape;
    size_t width = shape_width(shape), inherited = base ? base->shape.features : 0;
    int origins[MOST_TERMS + MOST_HIDDEN + WIDTH_STEP] = {0};
    match_columns(learner, origins);
    learner->random = random_seeded(learner->training->settings.seed, 1);
    memset(learner->weights + inherited * width, 0,
           (shape.features - inherited) * width * sizeof(float));
    memset(learner->bias, 0, width * sizeof(float));
    memset(learner->top, 0, (size_t)shape.hidden * shape.terms * sizeof(float));
    if (base)
        inherit(learner, base, origins);
    else
        draw_hidden(learner);
    for (int term = 0; term < shape.terms; term++)
        if (origins[term] < 0)
            favour_name(learner, term);
}

static VECTORISED void sum_learned_rows(Learner *learner) {
    int width = shape_width(learner->set->shape);
    memcpy(learner->sums, learner->bias, width * sizeof(float));
    for (int i = 0; i < learner->count; i++)
        add_scaled(learner->sums, learner->values[i],
                   learner->weights + (size_t)learner->features[i] * width, width);
}

static float forward(Learner *learner, int row, float left_out) {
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
    example_truths(set->examples->taxonomy, &set->examples->rows.items[row], learner->truths);
    return tag_loss(learner->training->settings.loss, learner->sums, learner->truths,
                    set->shape.terms, learner->slopes);
}

float learner_predict(Learner *learner, int row) {
    return forward(learner, row, 0);
}

/* On top of a base model the hidden layer stays as it is: terms that the new rows do not label
 * depend on it. */
static VECTORISED void descend(Learner *learner, float rate) {
    ModelShape shape = learner->set->shape;
    int width = shape_width(shape);
    float *slopes = learner->slopes;
    for (int unit = 0; unit < shape.hidden; unit++) {
        float *top = learner->top + (size_t)unit * shape.terms;
        float active = learner->sums[shape.terms + unit];
        bool learns = active > 0 && !learner->training->base;
        slopes[shape.terms + unit] = learns ? dot(top, slopes, shape.terms) : 0;
        if (active > 0)
            add_scaled(top, -rate * DENSE_RATE * active, slopes, shape.terms);
    }
    add_scaled(learner->bias, -rate * DENSE_RATE, slopes, width);
    for (int i = 0; i < learner->count; i++)
        add_scaled(learner->weights + (size_t)learner->features[i] * width,
                   -rate * learner->values[i], slopes, width);
}

float learner_step(Learner *learner, int row, float rate, float left_out) {
    float loss = forward(learner, row, left_out);
    descend(learner, rate * example_weight(&learner->set->examples->rows.items[row]));
    return loss;
}

Tagger *learner_export(const Learner *learner, const Tuning *tuning, Error *error) {
    const TrainingSet *set = learner->set;
    ModelShape shape = set->shape;
    size_t width = shape_width(shape);
    Tagger *tagger = model_create(shape, set->examples->taxonomy, error);
    if (!tagger)
        return NULL;
    for (int feature = 0; feature < shape.features; feature++) {
        const float *row = learner->weights + feature * width;
        float largest = 1e-20f;
        for (size_t i = 0; i < width; i++)
            largest = MAX(largest, fabsf(row[i]));
        tagger->info[feature] = set->info[feature];
        tagger->info[feature].scale = largest / INT8_MAX;
        for (size_t i = 0; i < width; i++)
            tagger->weights[feature * width + i] = (int8_t)lrintf(row[i] * (INT8_MAX / largest));
    }
    memcpy(tagger->bias, learner->bias, width * sizeof(float));
    memcpy(tagger->top, learner->top, (size_t)shape.hidden * shape.terms * sizeof(float));
    memcpy(tagger->tuning, tuning, shape.terms * sizeof *tuning);
    if (model_index(tagger, error))
        return tagger;
    tagger_free(tagger);
    return NULL;
}
