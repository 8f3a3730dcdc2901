/* The two-parameter logistic model, p = sigmoid(a (theta - b)), with one ability a student.
 * A sweep fits each student's ability, and then takes a Newton step on each question. A new
 * student's ability is a Gaussian belief that each answer updates. */
#include "base/numeric.h"
#include "trace/parts/layers.h"

enum { SLOPE, EASINESS, TERMS }; /* logit = slope * theta + easiness */
enum { BELIEF, INFORMATION };    /* the student's notes */
enum { ALPHA, THETA, BETA, FEATURES };

static const float SLOPE_PENALTY = 8, EASINESS_PENALTY = 1.5f, FLATTEST = 0.1f;

typedef struct {
    Param *items;
    Param *concepts; /* their questions' mean terms; the last row is the mean of all */
} Irt;

static void declare(Model *model) {
    Irt *net = model->net;
    net->items = params_add(&model->params, "items", model->vocabulary.known, TERMS, 0);
    net->concepts =
        params_add(&model->params, "concepts", model->vocabulary.known_concepts + 1, TERMS, 0);
    net->items->indexed_by = BY_QUESTION;
    net->concepts->indexed_by = BY_CONCEPT;
}

static float *item_terms(const Model *model, int item) {
    return param_row(&model->params, ((const Irt *)model->net)->items, item);
}

static float *concept_terms(const Model *model, int concept) {
    const Param *concepts = ((const Irt *)model->net)->concepts;
    return param_row(&model->params, concepts, MIN(concept, concepts->rows - 1));
}

/* What the item's concepts suggest for it. */
static void expected_terms(const Model *model, int item, float terms[static TERMS]) {
    Numbers concepts = vocabulary_concepts(&model->vocabulary, item);
    terms[SLOPE] = terms[EASINESS] = 0;
    for (int i = 0; i < concepts.count; i++)
        add_scaled(terms, 1 / (float)concepts.count, concept_terms(model, concepts.at[i]), TERMS);
}

static void average_items(const Model *model) {
    const Vocabulary *vocabulary = &model->vocabulary;
    float *overall = concept_terms(model, vocabulary->known_concepts);
    overall[SLOPE] = overall[EASINESS] = 0;
    for (int item = 0; item < vocabulary->known; item++)
        add_scaled(overall, 1 / (float)vocabulary->known, item_terms(model, item), TERMS);
    for (int concept = 0; concept < vocabulary->known_concepts; concept++) {
        Numbers members = vocabulary_members(vocabulary, concept);
        float share = 1 / (float)(members.count + 1), *terms = concept_terms(model, concept);
        terms[SLOPE] = share * overall[SLOPE];
        terms[EASINESS] = share * overall[EASINESS];
        for (int i = 0; i < members.count; i++)
            add_scaled(terms, share, item_terms(model, members.at[i]), TERMS);
    }
}

static bool start(Model *model, const Sample *sample, Error *error) {
    (void)sample, (void)error;
    for (int item = 0; item < model->vocabulary.known; item++) {
        float p = (vocabulary_baseline(&model->vocabulary, item) + model->vocabulary.mean) / 2;
        item_terms(model, item)[SLOPE] = 1;
        item_terms(model, item)[EASINESS] = logf(p / (1 - p));
    }
    average_items(model);
    return true;
}

/* The log likelihood's gradient and curvature for one item. */
typedef struct {
    float slope, easiness, slope_slope, slope_easiness, easiness_easiness;
} ItemDerivatives;

typedef struct {
    const Model *model;
    const Sample *sample;
    ItemDerivatives *sums; /* for each worker, by item */
    double losses[POOL_MOST_THREADS];
} NewtonStep;

static float fit_ability(const Model *model, Responses history, float *variance) {
    float theta = 0;
    for (int round = 0; round < 4; round++) {
        float gradient = -theta, curvature = 1;
        for (int i = 0; i < (int)history.count; i++) {
            const float *terms =
                item_terms(model, model->vocabulary.item_of.items[history.question[i]]);
            float p = sigmoid(terms[SLOPE] * theta + terms[EASINESS]);
            gradient += terms[SLOPE] * ((float)history.correct[i] - p);
            curvature += terms[SLOPE] * terms[SLOPE] * p * (1 - p);
        }
        *variance = 1 / curvature;
        theta += CLAMP(gradient / curvature, -1.5f, 1.5f);
    }
    return theta;
}

static void sum_students(void *context, int worker, int workers) {
    NewtonStep *sweep = context;
    const Model *model = sweep->model;
    double loss = 0;
    for (int student = worker; student < sweep->sample->count; student += workers) {
        Responses history = sweep->sample->students[student].history;
        float variance, theta = fit_ability(model, history, &variance);
        for (int i = 0; i < (int)history.count; i++) {
            int item = model->vocabulary.item_of.items[history.question[i]];
            const float *terms = item_terms(model, item);
            float p = sigmoid(terms[SLOPE] * theta + terms[EASINESS]), weight = p * (1 - p);
            float residual = (float)history.correct[i] - p;
            ItemDerivatives *sums = &sweep->sums[(size_t)worker * model->vocabulary.known + item];
            sums->slope += residual * theta - weight * terms[SLOPE] * variance;
            sums->easiness += residual;
            sums->slope_slope += weight * (theta * theta + variance);
            sums->slope_easiness += weight * theta;
            sums->easiness_easiness += weight;
            loss -= logf(MAX(1e-7f, history.correct[i] ? p : 1 - p));
        }
    }
    sweep->losses[worker] = loss;
}

static void step_item(const NewtonStep *sweep, int item) {
    const Model *model = sweep->model;
    float *terms = item_terms(model, item), expected[TERMS];
    expected_terms(model, item, expected);
    ItemDerivatives all = {SLOPE_PENALTY * (1 - terms[SLOPE]),
                           EASINESS_PENALTY * (expected[EASINESS] - terms[EASINESS]), SLOPE_PENALTY,
                           0, EASINESS_PENALTY};
    for (int worker = 0; worker < pool_size(sweep->sample->pool); worker++) {
        const ItemDerivatives *sums = &sweep->sums[(size_t)worker * model->vocabulary.known + item];
        all = (ItemDerivatives){all.slope + sums->slope, all.easiness + sums->easiness,
                                all.slope_slope + sums->slope_slope,
                                all.slope_easiness + sums->slope_easiness,
                                all.easiness_easiness + sums->easiness_easiness};
    }
    float scale =
        1 / (all.slope_slope * all.easiness_easiness - all.slope_easiness * all.slope_easiness);
    float slope = scale * (all.easiness_easiness * all.slope - all.slope_easiness * all.easiness);
    float easiness = scale * (all.slope_slope * all.easiness - all.slope_easiness * all.slope);
    terms[SLOPE] = MAX(FLATTEST, terms[SLOPE] + CLAMP(slope, -0.5f, 0.5f));
    terms[EASINESS] += CLAMP(easiness, -1, 1);
}

static bool sweep(Model *model, const Sample *sample, double *loss, Error *error) {
    int workers = pool_size(sample->pool);
    arena_reset(&model->measured);
    NewtonStep work = {model, sample,
                       .sums = ARENA_NEW(&model->measured, ItemDerivatives,
                                         (size_t)workers * model->vocabulary.known)};
    if (!work.sums)
        return error_memory(error);
    pool_run(sample->pool, sum_students, &work);
    for (int item = 0; item < model->vocabulary.known; item++)
        step_item(&work, item);
    average_items(model);
    *loss = 0;
    for (int worker = 0; worker < workers; worker++)
        *loss += work.losses[worker];
    return true;
}

/* Doubt about the ability flattens the curve. */
static void describe(const Model *model, const Recall *recall, float *features) {
    float expected[TERMS];
    const float *terms = expected, *notes = recall->overall->notes;
    if (recall->item < model->vocabulary.known)
        terms = item_terms(model, recall->item);
    else
        expected_terms(model, recall->item, expected);
    float spread = terms[SLOPE] * terms[SLOPE] / (1 + notes[INFORMATION]);
    features[ALPHA] = terms[SLOPE] / sqrtf(1 + spread * (float)M_PI / 8);
    features[THETA] = notes[BELIEF];
    features[BETA] = -terms[EASINESS] / terms[SLOPE];
}

static void learn(const Model *model, const Recall *recall, const float *features, bool correct) {
    (void)model;
    float *notes = recall->overall->notes, alpha = features[ALPHA];
    float p = sigmoid(alpha * (features[THETA] - features[BETA]));
    notes[INFORMATION] += alpha * alpha * p * (1 - p);
    notes[BELIEF] += alpha * ((float)correct - p) / (1 + notes[INFORMATION]);
}

static const float ONE = 1, ZERO = 0;

static Forecast forward(const Model *model, Tape *tape, const Batch *batch) {
    Tensor *alpha = feature_columns(tape, model, batch->asked, ALPHA, 1);
    Tensor *theta = feature_columns(tape, model, batch->asked, THETA, 1);
    Tensor *beta = feature_columns(tape, model, batch->asked, BETA, 1);
    Tensor *logits = op_irt(tape, alpha, theta, beta, tape_constant(tape, 1, 1, &ONE),
                            tape_constant(tape, 1, 1, &ZERO));
    return (Forecast){logits, alpha, theta, beta};
}

static IrtScale irt_scale(const Model *model, Tape *tape) {
    (void)model, (void)tape;
    return (IrtScale){1, &ONE, 0};
}

const ModelKind IRT = {
    {"irt", N_("the two-parameter logistic model, as a yardstick"),
     (const Setting[]){SETTING_PATIENCE(3), {0}}, true},
    sizeof(Irt),
    .version = 1,
    .declare = declare,
    .pretrain = start,
    .sweep = sweep,
    .features = FEATURES,
    .describe = describe,
    .learn = learn,
    .forward = forward,
    .irt_scale = irt_scale,
};
