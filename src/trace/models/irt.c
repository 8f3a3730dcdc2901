/* The two-parameter logistic model, p = sigmoid(a (theta - b)), with one ability a student.
 * A sweep fits each student's ability, and then takes a Newton step on each question. A new
 * student's ability is a Gaussian belief that each answer updates. */
#include "base/numeric.h"
#include "trace/models/parts.h"

enum { SLOPE, EASINESS, TERMS }; /* logit = slope * theta + easiness */
enum { BELIEF, INFORMATION };    /* the student's notes */
enum { ALPHA, THETA, BETA, FEATURES };

static const float SLOPE_PENALTY = 8, EASINESS_PENALTY = 1.5f, FLATTEST = 0.1f;

typedef struct {
    Param *items;
    Param *concepts; /* their questions' mean terms; the last row is the mean of all */
} Net;

static void declare(Model *model) {
    Net *net = model->net;
    net->items = params_add(&model->params, "items", model->syllabus.known, TERMS, 0);
    net->concepts =
        params_add(&model->params, "concepts", model->syllabus.known_concepts + 1, TERMS, 0);
}

static float *item_terms(const Model *model, int item) {
    return param_row(&model->params, ((const Net *)model->net)->items, item);
}

static float *concept_terms(const Model *model, int concept) {
    const Param *concepts = ((const Net *)model->net)->concepts;
    return param_row(&model->params, concepts, MIN(concept, concepts->rows - 1));
}

/* What the item's concepts suggest for it. */
static void expected_terms(const Model *model, int item, float terms[static TERMS]) {
    Numbers concepts = syllabus_concepts(&model->syllabus, item);
    terms[SLOPE] = terms[EASINESS] = 0;
    for (int i = 0; i < concepts.count; i++)
        add_scaled(terms, 1 / (float)concepts.count, concept_terms(model, concepts.at[i]), TERMS);
}

static void average_items(const Model *model) {
    const Syllabus *syllabus = &model->syllabus;
    float *overall = concept_terms(model, syllabus->known_concepts);
    overall[SLOPE] = overall[EASINESS] = 0;
    for (int item = 0; item < syllabus->known; item++)
        add_scaled(overall, 1 / (float)syllabus->known, item_terms(model, item), TERMS);
    for (int concept = 0; concept < syllabus->known_concepts; concept++) {
        Numbers members = syllabus_members(syllabus, concept);
        float share = 1 / (float)(members.count + 1), *terms = concept_terms(model, concept);
        terms[SLOPE] = share * overall[SLOPE];
        terms[EASINESS] = share * overall[EASINESS];
        for (int i = 0; i < members.count; i++)
            add_scaled(terms, share, item_terms(model, members.at[i]), TERMS);
    }
}

static bool start(Model *model, const Sample *sample, Error *error) {
    (void)sample, (void)error;
    for (int item = 0; item < model->syllabus.known; item++) {
        float p = (syllabus_baseline(&model->syllabus, item) + model->syllabus.mean) / 2;
        item_terms(model, item)[SLOPE] = 1;
        item_terms(model, item)[EASINESS] = logf(p / (1 - p));
    }
    average_items(model);
    return true;
}

/* The log likelihood's gradient and curvature for one item. */
typedef struct {
    float slope, easiness, slope_slope, slope_easiness, easiness_easiness;
} Sums;

typedef struct {
    const Model *model;
    const Sample *sample;
    Sums *sums; /* for each worker, by item */
    double losses[POOL_MOST_THREADS];
} Sweep;

static float fit_ability(const Model *model, History history, float *variance) {
    float theta = 0;
    for (int round = 0; round < 4; round++) {
        float gradient = -theta, curvature = 1;
        for (int i = 0; i < history.count; i++) {
            const float *terms =
                item_terms(model, model->syllabus.item_of.items[history.question[i]]);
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
    Sweep *sweep = context;
    const Model *model = sweep->model;
    double loss = 0;
    for (int student = worker; student < sweep->sample->count; student += workers) {
        History history = sweep->sample->students[student].history;
        float variance, theta = fit_ability(model, history, &variance);
        for (int i = 0; i < history.count; i++) {
            int item = model->syllabus.item_of.items[history.question[i]];
            const float *terms = item_terms(model, item);
            float p = sigmoid(terms[SLOPE] * theta + terms[EASINESS]), weight = p * (1 - p);
            float residual = (float)history.correct[i] - p;
            Sums *sums = &sweep->sums[(size_t)worker * model->syllabus.known + item];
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

static void step_item(const Sweep *sweep, int item) {
    const Model *model = sweep->model;
    float *terms = item_terms(model, item), expected[TERMS];
    expected_terms(model, item, expected);
    Sums all = {SLOPE_PENALTY * (1 - terms[SLOPE]),
                EASINESS_PENALTY * (expected[EASINESS] - terms[EASINESS]), SLOPE_PENALTY, 0,
                EASINESS_PENALTY};
    for (int worker = 0; worker < pool_size(sweep->sample->pool); worker++) {
        const Sums *sums = &sweep->sums[(size_t)worker * model->syllabus.known + item];
        all = (Sums){all.slope + sums->slope, all.easiness + sums->easiness,
                     all.slope_slope + sums->slope_slope, all.slope_easiness + sums->slope_easiness,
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
    Sweep work = {model, sample,
                  .sums =
                      ARENA_NEW(&model->measured, Sums, (size_t)workers * model->syllabus.known)};
    if (!work.sums)
        return error_memory(error);
    pool_run(sample->pool, sum_students, &work);
    for (int item = 0; item < model->syllabus.known; item++)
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
    if (recall->item < model->syllabus.known)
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
    sizeof(Net),
    .declare = declare,
    .pretrain = start,
    .sweep = sweep,
    .features = FEATURES,
    .describe = describe,
    .learn = learn,
    .forward = forward,
    .irt_scale = irt_scale,
};
