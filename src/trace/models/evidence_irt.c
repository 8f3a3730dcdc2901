/* The default model. Free question embeddings overfit, so the network is handed statistics:
 * cross-fitted facts about the question, and the evidence in the student's history.
 * Theta never sees the question's difficulty, beta never sees the student, and nothing bypasses
 * the IRT head. Untrained, it predicts sigmoid(filtered ability + easiness). */
#include "base/numeric.h"
#include "trace/parts/circumstances.h"
#include "trace/parts/evidence.h"
#include "trace/parts/layers.h"
#include "trace/parts/rasch.h"

/* A question's features are its facts, the evidence, and then those of any further columns. */
enum { FEATURES = FACTS + EVIDENCE_FEATURES };

/* A question's own embedding counts by half once it has this many answers. */
#define HALF_TRUSTED 300

/* See Model.piece. On the validation folds of logs with few students and long histories, pieces of
 * 128 responses and of 48 gained alike over whole histories: 0.002 to 0.006 in AUC. */
enum { PIECE = 128 };

/* The head's weights start with this sum. Alpha starts at a half and tanh flattens, so a slope
 * of nearly 2 makes the untrained logit follow ability plus easiness. */
#define HEAD_WEIGHT 10.0f
#define FIRST_SLOPE 1.85f

typedef struct {
    Param *facts, *concept_easiness, *filter; /* frozen */
    Circumstances circumstances;
    float (*cross_fitted)[PARTS][FACTS];
    Param *concepts, *questions, *question_weight, *history_weight;
    Lstm lstm;
    Param *outcome;
    Layer hidden, theta, beta, alpha;
    Param *ability, *hardness; /* through softplus, how each moves every dimension */
    IrtHead head;
} EvidenceIrt;

static void declare(Model *model) {
    Params *params = &model->params;
    const Vocabulary *vocabulary = &model->vocabulary;
    EvidenceIrt *net = model->net;
    int n = model->dim;
    net->facts = params_add_frozen(params, "facts", vocabulary->known, FACTS);
    net->concept_easiness =
        params_add_frozen(params, "easiness", vocabulary->known_concepts + 1, 1);
    net->filter = params_add_frozen(params, "filter", 1, FILTER_CONSTANTS);
    model->features += circumstances_declare(&net->circumstances, model);
    net->concepts = declare_table(model, "concepts", BY_CONCEPT, n, 0.1f);
    net->questions = declare_table(model, "questions", BY_FREQUENT_QUESTION, n, 0.1f);
    net->question_weight = params_add(params, "question facts", FACTS, n, 0.2f);
    net->history_weight = params_add(params, "evidence", model->features - FACTS, n, 0.15f);
    net->outcome = params_add(params, "outcome", OUTCOME_FEATURES, n, 0.3f);
    net->lstm = lstm_declare(params, n, n);
    net->hidden = params_add_layer(params, "hidden", 3 * n, n);
    net->theta = params_add_layer(params, "theta", n, n);
    net->beta = params_add_layer(params, "beta", n, n);
    net->alpha = params_add_layer(params, "alpha", n, n);
    net->theta.weight->spread *= 0.3f;
    net->beta.weight->spread *= 0.3f;
    net->ability = params_add(params, "ability", 1, n, 0.2f);
    net->hardness = params_add(params, "hardness", 1, n, 0.2f);
    net->ability->mean = net->hardness->mean = logf(expm1f(FIRST_SLOPE / HEAD_WEIGHT));
    net->head = irt_head_declare(params, n, HEAD_WEIGHT);
    if (model->version == 1)
        return;
    model->piece = PIECE;
    for (Param *param = params->items; param < params->items + params->count; param++)
        param->orthogonal = !param->frozen && !param->indexed_by && param->rows > OUTCOME_FEATURES;
}

static float *filter_of(const Model *model) {
    return param_row(&model->params, ((const EvidenceIrt *)model->net)->filter, 0);
}

static bool measure(Model *model, const Sample *sample, Error *error) {
    EvidenceIrt *net = model->net;
    const Vocabulary *vocabulary = &model->vocabulary;
    net->cross_fitted =
        arena_reserve(&model->measured, vocabulary->known, sizeof *net->cross_fitted);
    RaschFit fit = {net->cross_fitted, param_row(&model->params, net->concept_easiness, 0)};
    if (!arena_ok(&model->measured, error) || !rasch_fit(vocabulary, sample, fit, error))
        return false;
    for (int item = 0; item < vocabulary->known; item++)
        memcpy(param_row(&model->params, net->facts, item), fit.items[item][WHOLE_SAMPLE],
               FACTS * sizeof(float));
    circumstances_measure(&net->circumstances, model, sample);
    return ability_fit(filter_of(model), vocabulary, sample, fit, error);
}

static const float *facts_of(const Model *model, int item, int part) {
    const EvidenceIrt *net = model->net;
    return part == WHOLE_SAMPLE ? param_row(&model->params, net->facts, item)
                                : net->cross_fitted[item][part];
}

static void describe(const Model *model, const Recall *recall, float *features) {
    const EvidenceIrt *net = model->net;
    if (recall->next_item < model->vocabulary.known)
        prefetch(facts_of(model, recall->next_item, recall->part), FACTS);
    if (recall->item >= model->vocabulary.known)
        rasch_unseen(&model->vocabulary, param_row(&model->params, net->concept_easiness, 0),
                     recall->item, features);
    else
        memcpy(features, facts_of(model, recall->item, recall->part), FACTS * sizeof(float));
    evidence_describe(filter_of(model), recall, features + FACTS);
    if (model->reads)
        circumstances_describe(model, recall, features + FEATURES);
}

static void learn(const Model *model, const Recall *recall, const float *features, bool correct) {
    evidence_learn(filter_of(model), recall, features[FACT_EASINESS], features + FACTS, correct);
    if (model->reads)
        circumstances_learn(
            &((const EvidenceIrt *)model->net)->circumstances, model, recall,
            (float)correct - sigmoid(features[FACT_EASINESS] + features[FACTS + EVIDENCE_ABILITY]));
}

static Tensor *own_vectors(const Model *model, Tape *tape, const Questions *questions) {
    const EvidenceIrt *net = model->net;
    Lookup items = lookup_items(questions);
    float *trust = TAPE_NEW(tape, float, questions->count);
    for (int r = 0; r < questions->count; r++) {
        int item = questions->item[r];
        float answers = item < net->questions->rows ? (float)model->vocabulary.answers[item] : 0;
        trust[r] = answers / (answers + HALF_TRUSTED);
    }
    items.weight = trust;
    return embed(tape, net->questions, items);
}

typedef struct {
    Tensor *c, *v; /* the concepts' vector, and the question's */
    Tensor *g, *f; /* from the question's facts, and from the student's evidence */
} Encoded;

static Encoded read_questions(const Model *model, Tape *tape, const Questions *questions) {
    const EvidenceIrt *net = model->net;
    Tensor *c = embed(tape, net->concepts, lookup_concepts(tape, model, questions, NULL));
    Tensor *v = op_add(tape, c, own_vectors(model, tape, questions));
    Tensor *facts = feature_columns(tape, model, questions, 0, FACTS);
    Tensor *evidence = feature_columns(tape, model, questions, FACTS, model->features - FACTS);

    return (Encoded){
        c, v, op_linear(tape, INPUTS(facts), tape_param(tape, net->question_weight), v, SILU),
        op_linear(tape, INPUTS(evidence), tape_param(tape, net->history_weight), c, SILU)};
}

static Tensor *outcomes(const Model *model, Tape *tape, const Batch *batch) {
    int rows = batch->answered.count;
    float *values = TAPE_NEW(tape, float, (size_t)rows *OUTCOME_FEATURES);
    for (int r = 0; r < rows; r++) {
        const float *features = batch->answered.features + (size_t)r * model->features;
        evidence_outcome(features[FACT_EASINESS], features + FACTS, batch->correct[r],
                         values + r * OUTCOME_FEATURES);
    }
    return tape_constant(tape, rows, OUTCOME_FEATURES, values);
}

static Tensor *push(Tape *tape, const Param *weight, const Param *bias, Tensor *column) {
    Tensor *positive = op_activate(tape, tape_param(tape, weight), SOFTPLUS);
    return op_linear(tape, INPUTS(column), positive, tape_param(tape, bias), LINEAR);
}

static Forecast forward(const Model *model, Tape *tape, const Batch *batch) {
    const EvidenceIrt *net = model->net;
    const Questions *asked = batch->asked;
    Encoded now = read_questions(model, tape, &batch->answered);
    Tensor *x = op_dropout(tape, op_add(tape, now.f, now.g), model->dropout);
    x = op_linear(tape, INPUTS(outcomes(model, tape, batch)), tape_param(tape, net->outcome), x,
                  SILU);
    Tensor *gates = op_layer(tape, net->lstm.input, LINEAR, x);
    Tensor *h = op_lstm(tape, gates, tape_param(tape, net->lstm.recurrent), &batch->packing);
    h = at_asked(tape, batch, op_dropout(tape, h, model->dropout));
    if (asked->row)
        now = read_questions(model, tape, asked);
    Tensor *hidden = op_layer(tape, net->hidden, SILU, h, now.f, op_multiply(tape, h, now.c));

    Tensor *ability = feature_columns(tape, model, asked, FACTS + EVIDENCE_ABILITY, 1);
    Tensor *hardness = feature_columns(tape, model, asked, FACT_EASINESS, 1);
    for (int r = 0; r < asked->count; r++)
        hardness->value[r] = -hardness->value[r];
    Tensor *theta = op_linear(tape, INPUTS(hidden), tape_param(tape, net->theta.weight),
                              push(tape, net->ability, net->theta.bias, ability), TANH);
    Tensor *beta = op_linear(tape, INPUTS(now.v), tape_param(tape, net->beta.weight),
                             push(tape, net->hardness, net->beta.bias, hardness), TANH);
    return irt_head(tape, net->head, op_layer(tape, net->alpha, SIGMOID, now.g), theta, beta);
}

static IrtScale irt_scale(const Model *model, Tape *tape) {
    return irt_head_scale(tape, ((const EvidenceIrt *)model->net)->head);
}

/* The settings were chosen on the validation folds of the public logs in docs/results.md. */
const ModelKind EVIDENCE_IRT = {
    {"evidence-irt", N_("cross-fitted question statistics, an LSTM and an IRT head"),
     (const Setting[]){SETTINGS_OF_DESCENT(32, 0.03, 0.2, 0.15, 0.99), {0}}, true},
    sizeof(EvidenceIrt),
    .version = 2, /* 1 read no further columns, and learned from whole histories by Adam alone */
    .reads = READS_ALL,
    .responses_for_full_rate = 72000,
    .smallest_gain = 1e-3, /* on assist09, the ten epochs that this saves would gain 0.001 in AUC */
    .declare = declare,
    .measure = measure,
    .features = FEATURES,
    .describe = describe,
    .learn = learn,
    .forward = forward,

    .irt_scale = irt_scale,
};
