/* Each sweep has three steps, for the logit z = ability + set effect + easiness:
 *
 * 1. For each student, one Newton step on their ability and their effects on concept sets. A set
 *    with the slope g and curvature h passes the share k = penalty / (h + penalty) of both on to
 * the ability, which eliminates it exactly.
 * 2. Each item's answers become one reading, target = easiness + g / h, whose precision about the
 *    item's prior mean is 1 / (1 / h + 1 / item_penalty).
 * 3. The prior mean is a sum of terms: overall, concepts, and families of kin. Each term in turn is
 *    refitted by ridge regression to what the others leave of the targets, and the easiness is the
 *    target shrunk towards that sum.
 *
 * Part k of every number leaves out the students with number % RASCH_WHOLE == k. */
#include "measure/rasch.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "measure/kinship.h"

enum { SWEEPS = 8, MOST_FAMILIES = 16, MOST_ATTRIBUTES = 4 };
enum { MOST_NEIGHBOURS = 64, FEWEST_NEIGHBOURS = 4 };

/* Precisions of the effects' normal priors, as evidence-irt was tuned with them. The items' is then
 * estimated from the data, beside some imagined items that hold it near its starting value. */
#define IMAGINED_ITEMS 5.0
#define STUDENT_PENALTY 1.5f
#define STUDENT_SET_PENALTY 4
#define CONCEPT_PENALTY 1
#define SET_PENALTY 15
#define NEIGHBOUR_PENALTY 40
#define ITEM_PENALTY 2.0f

typedef float Parts[RASCH_PARTS];
#define EACH_PART SIMD for (int k = 0; k < RASCH_PARTS; k++)

/* A log likelihood's slope and curvature. */
typedef struct {
    Parts slope, curvature;
} Newton;

typedef struct {
    Parts answers, company, slope, echo, cue;
} Extras;

typedef struct {
    Newton newton;
    Parts effect;
    int student; /* whose sums these are, plus 1 */
} StudentSet;

/* An effect for each group of a family. Without groups, the effects are the concepts'. */
typedef struct {
    Family family;
    float penalty;
    Parts *effects;
} Effects;

typedef struct {
    const RaschData *data;
    Family sets;
    Effects terms[MOST_FAMILIES];
    int term_count;
    float item_penalty;
    Parts *ability;            /* by student */
    Parts *easiness, *prior;   /* by item: with and without its own part */
    Parts *target, *precision; /* by item: what its answers say of the prior */
    Newton *group_sums;
    bool last_sweep;
    struct {
        Newton *sums; /* by item */
        Extras *extras;
        StudentSet *sets;
        int *met; /* the sets of the student in hand */
    } workers[POOL_MOST_THREADS];
} Rasch;

/* One joint Newton step for the student's ability and, from zero, their effects on each set. */
INLINE void fit_student(const Rasch *rasch, int worker, int student) {
    Responses history = rasch->data->histories[student];
    StudentSet *sets = rasch->workers[worker].sets;
    float *ability = rasch->ability[student];
    int *met = rasch->workers[worker].met, count = 0;
    for (int i = 0; i < (int)history.count; i++) {
        int item = rasch->data->item_of[history.question[i]];
        StudentSet *set = &sets[rasch->sets.group[item]];
        if (!set->student) {
            *set = (StudentSet){.student = student + 1};
            met[count++] = rasch->sets.group[item];
        }
        const float *easiness = rasch->easiness[item], y = responses_score(&history, i);
        EACH_PART {
            float p = sigmoid(ability[k] + easiness[k]);
            set->newton.slope[k] += y - p;
            set->newton.curvature[k] += p * (1 - p);
        }
    }
    Newton all;
    float ps = STUDENT_PENALTY, pss = STUDENT_SET_PENALTY;
    EACH_PART all.slope[k] = -ps * ability[k], all.curvature[k] = ps;
    for (int i = 0; i < count; i++) {
        const Newton *set = &sets[met[i]].newton;
        EACH_PART {
            float kept = pss / (set->curvature[k] + pss);
            all.slope[k] += kept * set->slope[k];
            all.curvature[k] += kept * set->curvature[k];
        }
    }
    Parts step;
    EACH_PART ability[k] += step[k] = CLAMP(all.slope[k] / all.curvature[k], -1.0f, 1.0f);
    for (int i = 0; i < count; i++) {
        StudentSet *set = &sets[met[i]];
        EACH_PART set->effect[k] = (set->newton.slope[k] - set->newton.curvature[k] * step[k]) /
                                   (set->newton.curvature[k] + pss);
        set->student = 0;
    }
}

INLINE void count_student(const Rasch *rasch, int worker, int student) {
    Responses history = rasch->data->histories[student];
    const float *ability = rasch->ability[student];
    Parts counts, before = {0};
    EACH_PART counts[k] = k != student % RASCH_WHOLE;
    for (int i = 0; i < (int)history.count; i++) {
        int item = rasch->data->item_of[history.question[i]];
        const float *effect = rasch->workers[worker].sets[rasch->sets.group[item]].effect;
        const float *easiness = rasch->easiness[item], y = responses_score(&history, i);
        Newton *sums = &rasch->workers[worker].sums[item];
        Parts residual;
        EACH_PART {
            float p = sigmoid(ability[k] + effect[k] + easiness[k]);
            sums->slope[k] += residual[k] = counts[k] * (y - p);
            sums->curvature[k] += counts[k] * p * (1 - p);
        }
        if (!rasch->last_sweep)
            continue;
        Extras *extras = &rasch->workers[worker].extras[item];
        EACH_PART {
            extras->answers[k] += counts[k];
            extras->company[k] += counts[k] * ability[k];
            extras->slope[k] += residual[k] * (ability[k] + effect[k]);
            extras->echo[k] += residual[k] * before[k];
            extras->cue[k] += before[k];
            before[k] = residual[k];
        }
    }
}

VECTORISED static void visit_students(const Rasch *rasch, int worker, int workers) {
    enum { BLOCK = 16 }; /* students that a worker takes in a row */
    int count = rasch->data->student_count;
    memset(rasch->workers[worker].sums, 0, rasch->data->item_count * sizeof(Newton));
    for (int block = worker * BLOCK; block < count; block += workers * BLOCK) {
        for (int student = block; student < MIN(block + BLOCK, count); student++) {
            fit_student(rasch, worker, student);
            count_student(rasch, worker, student);
        }
    }
}

static void sweep_students(void *context, int worker, int workers) {
    visit_students(context, worker, workers);
}

INLINE RaschGroups groups_of(const Rasch *rasch, const Effects *term, int item) {
    return term->family.group ? (RaschGroups){term->family.group + item, 1}
                              : rasch_concepts(rasch->data, item);
}

/* Moves a term's effects to explain what the other terms leave of the items' targets. */
INLINE void refit_term(const Rasch *rasch, const Effects *term) {
    Newton *sums = memset(rasch->group_sums, 0, term->family.count * sizeof(Newton));
    for (int item = 0; item < rasch->data->item_count; item++) {
        RaschGroups groups = groups_of(rasch, term, item);
        for (int i = 0; i < groups.count; i++) {
            Newton *sum = &sums[groups.at[i]];
            EACH_PART {
                float weight = rasch->precision[item][k] / (float)groups.count;
                sum->slope[k] += weight * (rasch->target[item][k] - rasch->prior[item][k]);
                sum->curvature[k] += weight;
            }
        }
    }
    for (int group = 0; group < term->family.count; group++) {
        float *step = sums[group].slope, *effect = term->effects[group];
        EACH_PART effect[k] += step[k] =
            (step[k] - term->penalty * effect[k]) / (sums[group].curvature[k] + term->penalty);
    }
    for (int item = 0; item < rasch->data->item_count; item++) {
        RaschGroups groups = groups_of(rasch, term, item);
        for (int i = 0; i < groups.count; i++)
            add_scaled(rasch->prior[item], 1 / (float)groups.count, sums[groups.at[i]].slope,
                       RASCH_PARTS);
    }
}

/* Each item's answers are summed up as one noisy reading of its easiness. */
VECTORISED static void refit_items(Rasch *rasch) {
    Newton *sums = rasch->workers[0].sums;
    float pi = rasch->item_penalty;
    double freedom = IMAGINED_ITEMS, squares = IMAGINED_ITEMS / ITEM_PENALTY;
    for (int item = 0; item < rasch->data->item_count; item++) {
        for (int worker = 1; worker < pool_size(rasch->data->pool); worker++)
            add_scaled((float *)&sums[item], 1, (float *)&rasch->workers[worker].sums[item],
                       2 * RASCH_PARTS);
        EACH_PART {
            float curvature = MAX(sums[item].curvature[k], fabsf(sums[item].slope[k]) / 3) + 1e-6f;
            rasch->target[item][k] = rasch->easiness[item][k] + sums[item].slope[k] / curvature;
            rasch->precision[item][k] = curvature * pi / (curvature + pi);
        }
    }
    for (int term = 0; term < rasch->term_count; term++)
        refit_term(rasch, &rasch->terms[term]);
    for (int item = 0; item < rasch->data->item_count; item++) {
        const float *prior = rasch->prior[item];
        EACH_PART rasch->easiness[item][k] =
            prior[k] + (rasch->target[item][k] - prior[k]) * rasch->precision[item][k] / pi;
        float own = rasch->easiness[item][RASCH_WHOLE] - prior[RASCH_WHOLE];
        freedom += rasch->precision[item][RASCH_WHOLE] / pi;
        squares += own * own;
    }
    rasch->item_penalty = (float)(freedom / squares);
}

static void add_term(Rasch *rasch, Family family, float penalty, Arena *arena) {
    rasch->terms[rasch->term_count++] =
        (Effects){family, penalty, ARENA_NEW(arena, Parts, family.count)};
}

/* The first two terms, the mean and the concepts, are all that an unseen item has. */
static bool add_terms(Rasch *rasch, Arena *arena, Error *error) {
    const RaschData *data = rasch->data;
    if (!family_by_concepts(data, &rasch->sets, arena, error))
        return false;
    add_term(rasch, (Family){1, ARENA_NEW(arena, int, data->item_count)}, 0.1f, arena);
    add_term(rasch, (Family){data->concept_count, NULL}, CONCEPT_PENALTY, arena);
    add_term(rasch, rasch->sets, SET_PENALTY, arena);
    Family family;
    for (int i = 0; i < MIN(data->log->attribute_count, MOST_ATTRIBUTES); i++) {
        if (!family_by_attribute(data, &data->log->attributes[i], &family, arena, error))
            return false;
        add_term(rasch, family, SET_PENALTY, arena);
    }
    const int *order = items_in_id_order(data, rasch->sets, arena);
    for (int size = MOST_NEIGHBOURS; order && size >= FEWEST_NEIGHBOURS; size /= 4) {
        for (int shift = 0; shift < size; shift += size / 2) {
            if (!family_by_neighbours(data, rasch->sets, order, size, shift, &family, arena, error))
                return false;
            add_term(rasch, family, NEIGHBOUR_PENALTY, arena);
        }
    }
    return arena_ok(arena, error);
}

static bool make_room(Rasch *rasch, Arena *arena, Error *error) {
    int known = rasch->data->item_count;
    rasch->ability = ARENA_NEW(arena, Parts, rasch->data->student_count);
    rasch->easiness = ARENA_NEW(arena, Parts, known);
    rasch->prior = ARENA_NEW(arena, Parts, known);
    rasch->target = ARENA_NEW(arena, Parts, known);
    rasch->precision = ARENA_NEW(arena, Parts, known);
    rasch->group_sums = ARENA_NEW(arena, Newton, MAX(known, rasch->data->concept_count) + 1);
    for (int worker = 0; worker < pool_size(rasch->data->pool); worker++) {
        rasch->workers[worker].sums = ARENA_NEW(arena, Newton, known);
        rasch->workers[worker].extras = ARENA_NEW(arena, Extras, known);
        rasch->workers[worker].sets = ARENA_NEW(arena, StudentSet, rasch->sets.count);
        rasch->workers[worker].met = ARENA_NEW(arena, int, rasch->sets.count);
    }
    return arena_ok(arena, error);
}

static void report_item(const Rasch *rasch, RaschFit fit, int item) {
    Extras *extras = &rasch->workers[0].extras[item];
    for (int worker = 1; worker < pool_size(rasch->data->pool); worker++)
        add_scaled((float *)extras, 1, (float *)&rasch->workers[worker].extras[item],
                   sizeof *extras / sizeof(float));
    RaschGroups concepts = rasch_concepts(rasch->data, item);
    for (int k = 0; k < RASCH_PARTS; k++) {
        float *facts = memset(fit.items[item][k], 0, sizeof fit.items[item][k]);
        float answers = extras->answers[k], curvature = rasch->workers[0].sums[item].curvature[k];
        float usual = rasch->terms[0].effects[0][k];
        for (int i = 0; i < concepts.count; i++)
            usual += rasch->terms[1].effects[concepts.at[i]][k] / (float)concepts.count;
        facts[FACT_EASINESS] = usual;
        facts[FACT_DOUBT] = ITEM_PENALTY / (curvature + ITEM_PENALTY);
        if (!answers)
            continue;
        facts[FACT_EASINESS] = rasch->easiness[item][k];
        facts[FACT_OWN] = rasch->easiness[item][k] - rasch->prior[item][k];
        facts[FACT_KIN] = rasch->prior[item][k] - usual;
        facts[FACT_ANSWERS] = logf(1 + answers) / 4;
        facts[FACT_COMPANY] = 2 * extras->company[k] / (answers + 3);
        facts[FACT_SLOPE] = 2 * extras->slope[k] / (curvature + 8);
        facts[FACT_ECHO] = 10 * extras->echo[k] / (curvature + 8);
        facts[FACT_CUE] = 5 * extras->cue[k] / (answers + 10);
    }
}

bool rasch_estimate(const RaschData *data, RaschFit fit, Error *error) {
    Arena arena = {0};
    Rasch rasch = {data, .item_penalty = ITEM_PENALTY};
    bool ok = add_terms(&rasch, &arena, error) && make_room(&rasch, &arena, error);
    progress_begin(data->progress, _("Measuring questions"), SWEEPS);
    for (int sweep = 1; ok && sweep <= SWEEPS; sweep++) {
        rasch.last_sweep = sweep == SWEEPS;
        pool_run(data->pool, sweep_students, &rasch);
        refit_items(&rasch);
        ok = progress_update(data->progress, sweep, error);
    }
    for (int item = 0; ok && item < data->item_count; item++)
        report_item(&rasch, fit, item);
    for (int concept = 0; ok && concept <= data->concept_count; concept++)
        fit.concepts[concept] =
            rasch.terms[0].effects[0][RASCH_WHOLE] +
            (concept < data->concept_count ? rasch.terms[1].effects[concept][RASCH_WHOLE] : 0);
    arena_free(&arena);
    return ok;
}
