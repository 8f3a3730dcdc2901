/* Bayesian knowledge tracing (Corbett and Anderson 1995): a two-state chain for each concept,
 * fitted by expectation-maximisation. A question with several concepts is evidence for each, and
 * its prediction is their mean. */
#include "base/numeric.h"
#include "trace/parts/layers.h"

enum { PRIOR, LEARN, FORGET, GUESS, SLIP, RATES };
enum { MASTERY };          /* a concept's note */
enum { RIGHT = 1, FIRST }; /* the bits of an observation */

/* Each rate starts here, and is drawn here by one imagined observation. */
static const float USUAL[RATES] = {0.4f, 0.1f, 0.02f, 0.25f, 0.1f};

/* Below a half each, so that a right answer never lowers mastery. */
static const float HIGHEST[RATES] = {0.999f, 0.49f, 0.49f, 0.49f, 0.49f}, LOWEST = 1e-4f;

typedef struct {
    Param *rates; /* the last row, for unseen concepts, is the mean */
    bool forgets;
    /* Every student's observations of concept c, from first[c] up to first[c + 1]. */
    uint8_t *observations;
    size_t *first;
    int longest; /* history */
} Bkt;

static void declare(Model *model) {
    Bkt *net = model->net;
    net->rates =
        params_add(&model->params, "rates", model->vocabulary.known_concepts + 1, RATES, 0);
    net->rates->indexed_by = BY_CONCEPT;
    net->forgets = model_setting(model, "forgetting");
}

static float *rates_of(const Model *model, int concept) {
    const Bkt *net = model->net;
    return param_row(&model->params, net->rates, MIN(concept, net->rates->rows - 1));
}

/* Counts each concept's observations or, given room for them, files them. */
static void file_observations(const Model *model, const Sample *sample, int *last_student) {
    Bkt *net = model->net;
    for (int student = 0; student < sample->count; student++) {
        Responses history = sample->students[student].history;
        net->longest = MAX(net->longest, (int)history.count);
        for (int i = 0; i < (int)history.count; i++) {
            int item = model->vocabulary.item_of.items[history.question[i]];
            Numbers concepts = vocabulary_concepts(&model->vocabulary, item);
            for (const int *concept = concepts.at; concept < concepts.at + concepts.count;
                 concept++) {
                size_t at = net->first[*concept + (last_student ? 1 : 2)]++;
                if (!last_student)
                    continue;
                net->observations[at] =
                    history.correct[i] | (last_student[*concept] == student + 1 ? 0 : FIRST);
                last_student[*concept] = student + 1;
            }
        }
    }
}

static bool gather(const Model *model, const Sample *sample, Arena *arena, Error *error) {
    Bkt *net = model->net;
    int concepts = model->vocabulary.known_concepts;
    int *last_student = ARENA_NEW(arena, int, concepts);
    net->first = ARENA_NEW(arena, size_t, concepts + 2);
    if (!arena_ok(arena, error))
        return false;
    file_observations(model, sample, NULL);
    for (int concept = 1; concept <= concepts; concept++)
        net->first[concept + 1] += net->first[concept];
    if (!(net->observations = arena_reserve(arena, net->first[concepts + 1], 1)))
        return error_memory(error);
    file_observations(model, sample, last_student);
    return true;
}

/* The sample has changed, so the next sweep gathers it again. */
static bool measure(Model *model, const Sample *sample, Error *error) {
    (void)sample, (void)error;
    ((Bkt *)model->net)->observations = NULL;
    return true;
}

static bool start(Model *model, const Sample *sample, Error *error) {
    (void)sample, (void)error;
    for (int concept = 0; concept <= model->vocabulary.known_concepts; concept++) {
        memcpy(rates_of(model, concept), USUAL, sizeof USUAL);
        rates_of(model, concept)[FORGET] *= ((const Bkt *)model->net)->forgets;
    }
    return true;
}

INLINE float chance_right(const float *rates, float mastery) {
    return mastery * (1 - rates[SLIP]) + (1 - mastery) * rates[GUESS];
}

/* Mastery once the answer is known; `chance` gets how likely that answer was. */
INLINE float given_answer(const float *rates, float mastery, bool right, float *chance) {
    float if_known = mastery * (right ? 1 - rates[SLIP] : rates[SLIP]);
    *chance = if_known + (1 - mastery) * (right ? rates[GUESS] : 1 - rates[GUESS]);
    return if_known / *chance;
}

INLINE float after_practice(const float *rates, float mastery) {
    float next = mastery * (1 - rates[FORGET]) + (1 - mastery) * rates[LEARN];
    return MIN(next, 1 - 1e-6f); /* certainty could never be undone */
}

typedef struct {
    double events[RATES], chances[RATES], loss;
} ExpectedCounts;

/* Filters forward through one student's observations, and smooths back. Returns how many. */
static int count_chain(const float *rates, const uint8_t *seen, size_t most, float *filtered,
                       ExpectedCounts *counts) {
    size_t length = 0;
    double likelihood = 1;
    for (float mastery = rates[PRIOR], chance; length < most && !(length && seen[length] & FIRST);
         length++) {
        filtered[length] = given_answer(rates, mastery, seen[length] & RIGHT, &chance);
        mastery = after_practice(rates, filtered[length]);
        if ((likelihood *= chance) < 1e-200) {
            counts->loss -= log(likelihood);
            likelihood = 1;
        }
    }
    counts->loss -= log(likelihood);
    float known = filtered[length - 1];
    for (size_t t = length; t--;) {
        if (t + 1 < length) {
            float next = after_practice(rates, filtered[t]);
            float learnt = known / next * (1 - filtered[t]) * rates[LEARN];
            float forgot = (1 - known) / (1 - next) * filtered[t] * rates[FORGET];
            known = CLAMP(known - learnt + forgot, 0, 1);
            counts->events[LEARN] += learnt;
            counts->chances[LEARN] += 1 - known;
            counts->events[FORGET] += forgot;
            counts->chances[FORGET] += known;
        }
        bool right = seen[t] & RIGHT;
        counts->events[GUESS] += right * (1 - known);
        counts->chances[GUESS] += 1 - known;
        counts->events[SLIP] += !right * known;
        counts->chances[SLIP] += known;
    }
    counts->events[PRIOR] += known;
    counts->chances[PRIOR]++;
    return (int)length;
}

typedef struct {
    const Model *model;
    float *filtered; /* room for each worker */
    double *losses;  /* by concept */
    atomic_int next;
} EmStep;

static void refit_concepts(void *context, int worker, int workers) {
    (void)workers;
    EmStep *sweep = context;
    const Bkt *net = sweep->model->net;
    for (int concept; (concept = sweep->next++) < sweep->model->vocabulary.known_concepts;) {
        float *rates = rates_of(sweep->model, concept);
        ExpectedCounts counts = {0};
        for (size_t at = net->first[concept], end = net->first[concept + 1]; at < end;)
            at += count_chain(rates, net->observations + at, end - at,
                              sweep->filtered + (size_t)worker * net->longest, &counts);
        for (int rate = 0; rate < RATES; rate++) {
            float fitted =
                (float)((counts.events[rate] + USUAL[rate]) / (counts.chances[rate] + 1));
            rates[rate] =
                rate == FORGET && !net->forgets ? 0 : CLAMP(fitted, LOWEST, HIGHEST[rate]);
        }
        sweep->losses[concept] = counts.loss;
    }
}

static bool sweep(Model *model, const Sample *sample, double *loss, Error *error) {
    const Bkt *net = model->net;
    if (!net->observations && !gather(model, sample, &model->measured, error))
        return false;
    int concepts = model->vocabulary.known_concepts;
    Arena arena = {0};
    EmStep work = {model, ARENA_NEW(&arena, float, (size_t)net->longest *pool_size(sample->pool)),
                   ARENA_NEW(&arena, double, concepts), 0};
    bool ok = arena_ok(&arena, error);
    if (ok) {
        pool_run(sample->pool, refit_concepts, &work);
        float *mean = memset(rates_of(model, concepts), 0, sizeof USUAL);
        double responses = 0;
        for (int student = 0; student < sample->count; student++)
            responses += sample->students[student].history.count;
        *loss = 0;
        for (int concept = 0; concept < concepts; concept++) {
            add_scaled(mean, 1 / (float)concepts, rates_of(model, concept), RATES);
            *loss += work.losses[concept] * responses / (double)net->first[concepts];
        }
    }
    arena_free(&arena);
    return ok;
}

static float mastery_of(const float *rates, const Record *record) {
    return record->last ? record->notes[MASTERY] : rates[PRIOR];
}

static void describe(const Model *model, const Recall *recall, float *logit) {
    float p = 0;
    for (int i = 0; i < recall->concept_count; i++) {
        const float *rates = rates_of(model, recall->concept[i]);
        p += chance_right(rates, mastery_of(rates, recall->concepts[i]));
    }
    *logit = logf(p / ((float)recall->concept_count - p));
}

static void learn(const Model *model, const Recall *recall, const float *features, bool correct) {
    (void)features;
    for (int i = 0; i < recall->concept_count; i++) {
        const float *rates = rates_of(model, recall->concept[i]);
        float chance, before = mastery_of(rates, recall->concepts[i]);
        recall->concepts[i]->notes[MASTERY] =
            after_practice(rates, given_answer(rates, before, correct, &chance));
    }
}

static Forecast forward(const Model *model, Tape *tape, const Batch *batch) {
    return (Forecast){.logits = feature_columns(tape, model, batch->asked, 0, 1)};
}

static const float *concept_parameters(const Model *model, int concept) {
    return rates_of(model, concept);
}

static float concept_known(const Model *model, int concept, const Record *record) {
    return mastery_of(rates_of(model, concept), record);
}

const ModelKind BKT = {
    {"bkt", N_("Bayesian knowledge tracing: known or not, for each concept"),
     (const Setting[]){{"forgetting", SETTING_CHOICE, 0, 0, 1,
                        N_("whether a known concept can be forgotten"),
                        (const char *const[]){"no", "yes", NULL}},
                       SETTING_PATIENCE(3),
                       {0}},
     false},
    sizeof(Bkt),
    .version = 1,
    .own_concepts = true,
    .declare = declare,
    .measure = measure,
    .pretrain = start,
    .sweep = sweep,
    .features = 1,
    .describe = describe,
    .learn = learn,
    .forward = forward,
    .concept_parameter_names =
        (const char *const[]){"prior", "learn", "forget", "guess", "slip", NULL},
    .concept_parameters = concept_parameters,
    .concept_known = concept_known,
};
