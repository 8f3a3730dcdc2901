/* The insides of a Posterior, for src/measure.
 *
 * A part stands for a sum from the root down: general ability; that plus a strand's own term; that
 * plus a concept's own term. Given its parent, a part is independent of all that is not below it:
 *
 *     x = mean + loading * (parent - parent.mean) + noise of the variance `residual`
 *
 * so an answer changes only the parts on its way to the root. Any other part catches up when it is
 * next read, from how its parent has moved since: see part_catch_up. */
#pragma once

#include "measure/logistic.h"
#include "measure/posterior.h"
#include "measure/tree.h"

/* Marks as so many right-or-wrong answers. */
typedef struct {
    float right, answers;
} MarkShare;

INLINE void mark_share_add(MarkShare *sum, float share, float weight) {
    sum->right += weight * share;
    sum->answers += weight;
}

typedef struct AbilityPart {
    int parent; /* -1 for general ability, which is part 0 */
    float loading, residual;
    Gaussian belief;
    float drift;          /* all the variance that time has added, here or above */
    Gaussian parent_then; /* the parent's belief and drift, when this part last caught up */
    float parent_drift;
    float weeks; /* when a step last touched it */
    int node;    /* its place in the Step being taken, or 0 */

    /* Of a concept. */
    int stage, class_level;
    Gaussian level;
    float growth; /* the Posterior's, at its last answer */
    float evidence, information, weighted_reading;
    MarkShare all, latest; /* the latter in the last step, if that was a test */
    bool won, lost;        /* any marks */
    bool practised;        /* outside a test */
} AbilityPart;

/* How often a question has been answered, less what has been forgotten. */
typedef struct QuestionTries {
    float count, weeks;
} QuestionTries;

typedef struct {
    int part;
    bool is_concept;
    float point; /* where the likelihood is expanded, as a deviation from the prior mean */
    float jump, kept_jump; /* the variance allowed for one, and a copy */
    float jump_if[2];      /* without and with a general jump */
    float own_information; /* about this concept, were its questions' other concepts known */
} StepPart;

typedef struct {
    int first_link;
    float weight;
    float gap;                /* theta - difficulty, at the prior means */
    float point;              /* what the points add to that; for a lone answer, its variance */
    float slope, information; /* of its weighted log likelihood in theta, there */
    float p;
} StepMark;

/* The answers being taken in, and the parts that they touch. It is kept until the next step. */
typedef struct Step {
    const Observation *observations;
    int count;
    bool is_test;
    ARRAY(Observation) read; /* what posterior_advance took from the history */
    ARRAY(StepMark) marks;
    ARRAY(int) links; /* each mark's concepts, as places in `parts` */
    ARRAY(StepPart) parts;
    ARRAY(TreeNode) nodes; /* like `parts` */
    bool wants_evidence;
    double log_evidence; /* of all the tests since it was zeroed */
} Step;

/* Concepts and strands share `part_of`. */
INLINE uint64_t part_key(int index, bool is_strand) {
    return 2 * (uint64_t)(index + 1) + is_strand;
}

/* The parent had the variance `before`, and then drifted by `drift`, taking the part along. The
 * part's own term is tied only to the parent as it was, so to the share before / (before + drift)
 * of the parent as it is. This keeps the part's variance and its covariance with the parent. */
INLINE void loosen(float *loading, float *residual, float before, float drift) {
    float tie = *loading - 1, loose = drift / (before + drift);
    *residual += tie * tie * before * loose;
    *loading -= tie * loose;
}

/* Brings a part up to date with a parent that is. The parent's drift is taken to have come before
 * all that was learnt about it, which is exact over one step. */
INLINE void part_catch_up(AbilityPart *part, const AbilityPart *parent) {
    float drift = parent->drift - part->parent_drift;
    loosen(&part->loading, &part->residual, part->parent_then.variance, drift);
    part->belief.mean += part->loading * (parent->belief.mean - part->parent_then.mean);
    part->belief.variance =
        part->loading * part->loading * parent->belief.variance + part->residual;
    part->drift += drift;
    part->parent_then = parent->belief;
    part->parent_drift = parent->drift;
}

/* How many weeks' variance a pause adds. It is 1 for a week and then grows ever more slowly, so
 * that a summer does not wipe out a year. */
INLINE float drift_weeks(float weeks) {
    return weeks > 0 ? sqrtf(1 + 3 * weeks) - 1 : 0;
}

/* step.c: updates the parts from the marks, once posterior.c has laid them out. */
void step_solve(Posterior *posterior);

/* After a step: the distribution of theta - difficulty for one of its marks, given every answer so
 * far but that one. */
Gaussian step_without_mark(const Posterior *posterior, int mark);
