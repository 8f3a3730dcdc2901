/* Reading a Posterior: mastery, chances and their terms. */
#include "measure/parts.h"

/* The standard normal's 95th, 90th and 75th percentiles. */
static const float INTERVAL_90 = 1.6449f, INTERVAL_80 = 1.2816f, INTERVAL_50 = 0.6745f;

/* A concept now, with what lies above it. */
typedef struct {
    Gaussian strand;         /* general ability plus the strand's own term */
    Gaussian theta;          /* with the class's level */
    float loading;           /* on general ability */
    const AbilityPart *part; /* NULL before any answer */
    float withheld;          /* what would be added to theta, but for the concept's own marks */
    float level;             /* the class's */
} ConceptBelief;

static const AbilityPart *find_part(const Posterior *posterior, int index, bool is_strand) {
    int number = number_map_find(&posterior->part_of, part_key(index, is_strand));
    return number < 0 ? NULL : &posterior->parts.items[number];
}

Gaussian posterior_general(const Posterior *posterior) {
    Gaussian general = posterior->parts.items->belief;
    return (Gaussian){general.mean + posterior->growth, general.variance};
}

static AbilityPart strand_now(const Posterior *posterior, int strand) {
    const AbilityPart *general = posterior->parts.items;
    AbilityPart part = *general;
    const AbilityPart *met = strand < 0 ? NULL : find_part(posterior, strand, true);
    part = met ? *met : part;
    if (met)
        part_catch_up(&part, general);
    else
        part.loading = 1;
    if (!met && strand >= 0)
        part.belief.variance += posterior->calibration->priors.student[PRIOR_STRAND];
    return part;
}

/* Left to itself the filter lets a run of algebra quizzes turn full marks in geometry into "weak",
 * which no teacher would accept on such evidence. So what other concepts add is squashed into the
 * 50% interval of the concept's own last answers. Nor may it take three or more answers that were
 * all right to below even odds, or the reverse. */
INLINE float restrain(const AbilityPart *met, float move) {
    float reach = INTERVAL_50 * sqrtf(met->belief.variance + met->level.variance);
    float theta = met->belief.mean + met->growth + met->level.mean;
    if (met->evidence >= 3 && theta * move < 0 && !(move > 0 ? met->won : met->lost))
        reach = MIN(reach, 0.8f * fabsf(theta) + 1e-6f);
    float square = MIN(move * move / (reach * reach), 1e8f);
    return move / sqrtf(sqrtf(sqrtf(1 + square * square * square * square)));
}

/* An end of Wilson's interval for the share: the upper one for a positive z. */
static float wilson_end(MarkShare marks, float z) {
    float n = marks.answers, spread = marks.right * (n - marks.right) / n + z * z / 4;
    return (marks.right + z * z / 2 + z * sqrtf(MAX(spread, 0))) / (n + z * z);
}

/* The inverse of mastery. A share that guessing would reach stands for `least_known`. */
static float theta_of_share(const IrtQuestion *usual, float variance, float share,
                            float least_known) {
    float known = (share - usual->guessing) / (1 - usual->guessing);
    return usual->difficulty +
           logit(CLAMP(known, least_known, 0.9999f)) / logistic_flattening(usual->doubt + variance);
}

/* A student's other concepts, their class and a paper's hardness can together outweigh their own
 * marks, and show 3 of 27 as 67%. So after a test, mastery stays within the 90% interval of all
 * their marks on the concept, or else the 50% interval of that test's. Returns the move that this
 * takes. */
static float towards_own_marks(const Posterior *posterior, int concept, const AbilityPart *met,
                               Gaussian theta) {
    IrtQuestion usual = calibration_usual_question(posterior->calibration, &concept);
    float low = MIN(wilson_end(met->all, -INTERVAL_90), wilson_end(met->latest, -INTERVAL_50));
    float high = MAX(wilson_end(met->all, INTERVAL_90), wilson_end(met->latest, INTERVAL_50));
    float least = theta_of_share(&usual, theta.variance, low, 1e-6f);
    float most = theta_of_share(&usual, theta.variance, high, 0.05f);
    return MAX(0, least - theta.mean) + MIN(0, most - theta.mean);
}

INLINE ConceptBelief concept_now(const Posterior *posterior, int concept, int stage) {
    const Calibration *calibration = posterior->calibration;
    const float *priors = calibration->priors.student;
    AbilityPart above = strand_now(posterior, calibration_concept(calibration, concept)->strand);
    const AbilityPart *met = find_part(posterior, concept, false);
    ConceptBelief now = {above.belief, above.belief, above.loading, .part = met};
    now.strand.mean += posterior->growth;
    if (met) {
        AbilityPart part = *met;
        part_catch_up(&part, &above);
        now.theta = met->belief;
        float moved = part.belief.mean - met->belief.mean + posterior->growth - met->growth;
        float allowed = restrain(met, moved);
        now.theta.mean += met->growth + allowed;
        now.withheld = moved - allowed;
        now.theta.variance +=
            priors[PRIOR_CONCEPT_WEEK] * drift_weeks((float)posterior->weeks - met->weeks);
        now.loading *= part.loading;
    } else {
        now.theta.mean += posterior->growth;
        now.theta.variance += priors[PRIOR_CONCEPT];
    }
    int unused;
    Gaussian level = met && stage <= met->stage ? met->level
                                                : calibration_level(calibration, concept, stage,
                                                                    posterior->class_key, &unused);
    now.theta.mean += now.level = level.mean;
    now.theta.variance += level.variance;
    if (met && met->latest.answers > 0 && stage <= met->stage) {
        float move = towards_own_marks(posterior, concept, met, now.theta);
        now.theta.mean += move;
        now.withheld -= move;
    }
    return now;
}

ConceptEstimate posterior_concept(const Posterior *posterior, int concept) {
    ConceptBelief now = concept_now(posterior, concept, -1);
    IrtQuestion usual = calibration_usual_question(posterior->calibration, &concept);
    float a = usual.discrimination, floor = usual.guessing,
          theta = now.theta.mean - usual.difficulty;
    float known = a * logistic_flattening(a * a * usual.doubt);
    float unknown = a * logistic_flattening(a * a * (usual.doubt + now.theta.variance));
    float margin = INTERVAL_80 * sqrtf(now.theta.variance);
    /* The other concepts may be right after all, so the interval reaches out their way. */
    float far = sqrtf(margin * margin + now.withheld * now.withheld);
    float below = now.withheld < 0 ? far : margin, above = now.withheld > 0 ? far : margin;
    ConceptEstimate estimate = {.mastery = floor + (1 - floor) * sigmoid(unknown * theta),
                                .low = floor + (1 - floor) * sigmoid(known * (theta - below)),
                                .high = floor + (1 - floor) * sigmoid(known * (theta + above)),
                                .ability = now.theta};
    estimate.low = MIN(estimate.low, estimate.mastery);
    estimate.high = MAX(estimate.high, estimate.mastery);
    if (now.part) {
        estimate.evidence = now.part->evidence;
        estimate.information = now.part->information;
        estimate.residual = now.part->weighted_reading / MAX(now.part->information, 1e-9f) -
                            posterior->parts.items->belief.mean;
    }
    return estimate;
}

static ConceptBelief linked_concept(const Posterior *posterior, const IrtQuestion *question,
                                    int link) {
    return concept_now(posterior, question->concepts[link],
                       question->stages ? question->stages[link] : -1);
}

/* The logit of knowing the answer is alpha * `*gap`. Returns alpha. */
static float weigh_question(const Posterior *posterior, const IrtQuestion *question, float *gap) {
    float count = (float)question->concept_count, general = posterior_general(posterior).variance;
    float sum = 0, loadings = 0, rest = 0, a = question->discrimination;
    for (int i = 0; i < question->concept_count; i++) {
        ConceptBelief now = linked_concept(posterior, question, i);
        float loading = MIN(now.loading, sqrtf(now.theta.variance / general));
        sum += now.theta.mean;
        loadings += loading;
        rest += now.theta.variance - loading * loading * general;
    }
    *gap = sum / count - question->difficulty;
    float variance = (loadings * loadings * general + rest) / (count * count);
    return a * logistic_flattening(a * a * (variance + question->doubt));
}

float posterior_chance(const Posterior *posterior, const IrtQuestion *question) {
    float gap, alpha = weigh_question(posterior, question, &gap);
    return logistic_evidence(alpha * gap, question->guessing, 0).p;
}

/* A strand that two of the concepts share has one term. */
static int add_strand(ChanceTerm *terms, int count, ChanceTerm term) {
    for (int i = 0; i < count; i++)
        if (terms[i].kind == TERM_OF_STRAND && terms[i].index == term.index) {
            terms[i].alpha += term.alpha;
            return count;
        }
    terms[count] = term;
    return count + 1;
}

/* The class's level and the question's difficulty are in the concepts' terms or, for a question
 * without any, in the general one. */
int posterior_terms(const Posterior *posterior, const IrtQuestion *question, ChanceTerm *terms) {
    float gap, alpha = weigh_question(posterior, question, &gap);
    float general = posterior_general(posterior).mean;
    float each = alpha / (float)question->concept_count;
    int count = 1;
    terms[0] = (ChanceTerm){TERM_OF_GENERAL, -1, alpha, .theta = general};
    for (int i = 0; i < question->concept_count; i++) {
        int concept = question->concepts[i];
        int strand = calibration_concept(posterior->calibration, concept)->strand;
        ConceptBelief now = linked_concept(posterior, question, i);
        if (strand >= 0)
            count = add_strand(
                terms, count,
                (ChanceTerm){TERM_OF_STRAND, strand, each, .theta = now.strand.mean - general});
        if (concept == NO_CONCEPT)
            terms[0] = (ChanceTerm){TERM_OF_GENERAL, -1, alpha, now.theta.mean,
                                    .beta = question->difficulty};
        else
            terms[count++] = (ChanceTerm){TERM_OF_CONCEPT,
                                          concept,
                                          each,
                                          now.theta.mean - now.strand.mean,
                                          question->difficulty,
                                          .own = now.theta.mean - now.strand.mean - now.level};
    }
    if (question->guessing > 0) {
        float p = logistic_evidence(alpha * gap, question->guessing, 0).p;
        terms[count++] = (ChanceTerm){TERM_OF_GUESSING, -1, 1, .theta = logit(p) - alpha * gap};
    }
    for (ChanceTerm *term = terms; term < terms + count; term++)
        term->effect = term->alpha * (term->theta - term->beta);
    return count;
}
