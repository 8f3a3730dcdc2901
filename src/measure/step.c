/* One step of the filter: from the marks to the parts that they touch.
 *
 * Each mark's log likelihood is replaced by a parabola in its question's theta, and tree_solve does
 * the rest. A mark on n concepts gives each of them 1 / n of its parabola. That has the right slope
 * everywhere and the right curvature for what the concepts share, and too much curvature for their
 * differences: so iteration finds the true mode, and only the variances need `own_information`.
 *
 * One answer gets the parabola that gives the exact posterior's mean and variance. A test gets
 * Laplace's: Newton's method finds the mode of all its marks together, so their order is nothing.
 */
#include "measure/parts.h"

/* Between tests a student now and then changes all at once: in everything, or on one concept. The
 * latter is also how a lone gap or talent shows at the first meeting. These cannot be fitted from a
 * class, which may hold no such student. They say that about one student in 30 moves by 1.4 logits
 * from one test to the next, and one concept in 100 by 2.2 when it is first met. Afterwards that is
 * rarer: the allowances add up from test to test, and at 1 in 100 they made the intervals too wide
 * on simulated terms. */
static const Jump GENERAL_JUMP = {0.03f, 2}, CONCEPT_JUMP = {0.01f, 5};
static const float LATER_CONCEPT_CHANCE = 0.003f;

/* Newton's method on a logistic curve converges from within 2.17 of the mode. */
static const float LONGEST_MOVE = 1.5f;
enum { MOST_ITERATIONS = 24 };

/* The tree's prior, with the variances in each part's `jump` added. */
INLINE void set_priors(const Posterior *posterior) {
    const Step *step = posterior->step;
    const AbilityPart *parts = posterior->parts.items;
    float general = step->parts.items->jump;
    step->nodes.items->residual = parts->belief.variance + general;
    for (size_t i = 1; i < step->parts.count; i++) {
        const AbilityPart *part = &parts[step->parts.items[i].part];
        TreeNode *node = &step->nodes.items[i];
        node->loading = part->loading;
        node->residual = part->residual + step->parts.items[i].jump;
        if (general > 0)
            loosen(&node->loading, &node->residual, part->parent_then.variance, general);
    }
}

INLINE void set_jumps(const Posterior *posterior, float general, float concept) {
    const Step *step = posterior->step;
    for (StepPart *part = step->parts.items; part < step->parts.items + step->parts.count; part++)
        part->jump = part->is_concept ? concept : 0;
    step->parts.items->jump = general;
    set_priors(posterior);
}

/* Shares out the marks' parabolas among their concepts, and solves the tree. */
INLINE void gather(const Step *step) {
    TreeNode *nodes = step->nodes.items;
    StepPart *parts = step->parts.items;
    for (size_t i = 0; i < step->parts.count; i++)
        nodes[i].slope = nodes[i].information = parts[i].own_information = 0;
    for (int m = 0; m < step->count; m++) {
        const StepMark *mark = &step->marks.items[m];
        int count = step->observations[m].question.concept_count;
        float share = count > 1 ? 1 / (float)count : 1, information = share * mark->information;
        for (const int *link = step->links.items + mark->first_link; count--; link++) {
            nodes[*link].slope += share * mark->slope + information * parts[*link].point;
            nodes[*link].information += information;
            parts[*link].own_information += share * information;
        }
    }
    tree_solve(nodes, (int)step->parts.count);
}

/* The variance of a mark's theta in the solved tree. Its concepts are taken to be tied through
 * general ability alone. */
INLINE float theta_variance(const Posterior *posterior, int m) {
    const Step *step = posterior->step;
    const AbilityPart *parts = posterior->parts.items;
    const int *links = step->links.items + step->marks.items[m].first_link;
    int count = step->observations[m].question.concept_count;
    if (count == 1)
        return parts[step->parts.items[*links].part].belief.variance;
    float loadings = 0, rest = 0, general = parts->belief.variance;
    for (int i = 0; i < count; i++) {
        const AbilityPart *part = &parts[step->parts.items[links[i]].part];
        float loading = part->loading * (part->parent ? parts[part->parent].loading : 1);
        loadings += loading;
        rest += part->belief.variance - loading * loading * general;
    }
    return (loadings * loadings * general + rest) / (float)(count * count);
}

/* The chance before the answer is sigmoid(scale * gap), and the slope and curvature of its
 * logarithm give the posterior's moments. */
INLINE void solve_answer(const Posterior *posterior) {
    Step *step = posterior->step;
    const IrtQuestion *question = &step->observations->question;
    StepMark *mark = step->marks.items;
    float variance = theta_variance(posterior, 0), a = question->discrimination;
    float scale = a * logistic_flattening(a * a * (variance + question->doubt));
    MarkEvidence evidence =
        logistic_evidence(scale * mark->gap, question->guessing, step->observations->share);
    float curvature = scale * scale * evidence.information;
    float weight = mark->weight / (1 - curvature * variance);
    weight *= step->is_test ? 1 : posterior->calibration->priors.student[PRIOR_PRACTICE_WEIGHT];
    mark->slope = weight * scale * evidence.slope;
    mark->information = weight * curvature;
    mark->point = variance; /* for step_without_mark */
    set_priors(posterior);
    gather(step);
}

INLINE void expand_marks(const Step *step) {
    for (int m = 0; m < step->count; m++) {
        const IrtQuestion *question = &step->observations[m].question;
        StepMark *mark = &step->marks.items[m];
        float sum = 0, a = question->discrimination;
        for (int i = 0; i < question->concept_count; i++)
            sum += step->parts.items[step->links.items[mark->first_link + i]].point;
        mark->point = question->concept_count > 1 ? sum / (float)question->concept_count : sum;
        MarkEvidence evidence = logistic_evidence(a * (mark->gap + mark->point), question->guessing,
                                                  step->observations[m].share);
        mark->slope = mark->weight * a * evidence.slope;
        mark->information = mark->weight * a * a * evidence.information;
        mark->p = evidence.p;
    }
}

/* Moves the points towards the tree's means, unless all are near enough. */
INLINE bool move_points(const Step *step, float tolerance) {
    float furthest = 0;
    for (size_t i = 1; i < step->parts.count; i++)
        furthest = MAX(furthest, fabsf(step->nodes.items[i].mean - step->parts.items[i].point));
    if (furthest < tolerance)
        return false;
    float share = MIN(1, LONGEST_MOVE / furthest);
    for (size_t i = 1; i < step->parts.count; i++)
        step->parts.items[i].point +=
            share * (step->nodes.items[i].mean - step->parts.items[i].point);
    return true;
}

/* The tree has been solved for the present priors. */
static void find_mode(const Step *step, float tolerance) {
    for (int i = 0; i < MOST_ITERATIONS && move_points(step, tolerance); i++) {
        expand_marks(step);
        gather(step);
    }
}

/* In a solved tree without concepts' jumps. A jump moves the concept's parabola, so it is judged by
 * the derivatives of the evidence in that movement. Returns the log odds that there was one. */
INLINE float weigh_concept_jump(const TreeNode *node, const AbilityPart *part, float *allowance) {
    Jump jump = {part->information > 0 ? LATER_CONCEPT_CHANCE : CONCEPT_JUMP.chance,
                 CONCEPT_JUMP.variance};
    float information = node->information * MAX(0, 1 - node->information * node->variance);
    float odds = jump_log_odds(jump, node->slope - node->information * node->mean, information);
    *allowance = jump_allowance(jump.variance, sigmoid(odds), information);
    return odds;
}

/* With jump_allowance, one more mark last week could make a fall this week look like a jump, and so
 * lower today's mastery. For the commoner, general jump the allowance is therefore half of
 * Huber's, which would keep the surprise within 2.2 deviations, about where a jump starts to be
 * likely. A greater surprise then always leaves a greater residual. */
static float general_allowance(float slope, float information) {
    float surprise = fabsf(slope) / sqrtf(information + 1e-9f);
    return surprise > 2.2f ? MIN((surprise / 2.2f - 1) / information / 2, GENERAL_JUMP.variance)
                           : 0;
}

/* Weighs the jumps by the marks' parabolas: with and without a general one, and in each case every
 * concept's by itself. Leaves each `jump` at its allowance, and returns
 * the log evidence of the parabolas. */
static float weigh_jumps(const Posterior *posterior) {
    const Step *step = posterior->step;
    StepPart *parts = step->parts.items;
    int count = (int)step->parts.count;
    float evidence[2] = {logf(1 - GENERAL_JUMP.chance), logf(GENERAL_JUMP.chance)};
    float allowance = 0;
    const TreeNode *root = step->nodes.items;
    for (int jumped = 0; jumped < 2; jumped++) {
        set_jumps(posterior, (float)jumped * GENERAL_JUMP.variance, 0);
        tree_solve(step->nodes.items, count);
        evidence[jumped] += tree_log_evidence(step->nodes.items, count);
        for (int i = 1; i < count; i++)
            if (parts[i].is_concept)
                evidence[jumped] += softplus(weigh_concept_jump(
                    &step->nodes.items[i], &posterior->parts.items[parts[i].part],
                    &parts[i].jump_if[jumped]));
        if (!jumped)
            allowance = general_allowance(root->kept * root->total_slope,
                                          root->kept * root->total_information);
    }
    float general = sigmoid(evidence[1] - evidence[0]);
    for (int i = 1; i < count; i++)
        parts[i].jump = (1 - general) * parts[i].jump_if[0] + general * parts[i].jump_if[1];
    parts->jump = allowance;
    return evidence[0] + softplus(evidence[1] - evidence[0]);
}

/* The marks' log likelihood at the points, less the parabolas' there, and less what the parabolas'
 * excess curvature costs. With the parabolas' evidence it makes Laplace's approximation. */
static float evidence_beyond_parabolas(const Step *step) {
    float sum = 0;
    for (int m = 0; m < step->count; m++)
        sum += step->marks.items[m].weight *
               logistic_log_likelihood(step->marks.items[m].p, step->observations[m].share);
    for (size_t i = 1; i < step->parts.count; i++) {
        const TreeNode *node = &step->nodes.items[i];
        const StepPart *part = &step->parts.items[i];
        sum -= part->point * (node->slope - node->information * part->point / 2);
        if (part->own_information < node->information)
            sum -= logf(node->kept * (1 + node->residual * part->own_information)) / 2;
    }
    return sum;
}

/* First with every jump open, so that the parabolas are true near where the marks point. */
static void solve_test(const Posterior *posterior) {
    Step *step = posterior->step;
    set_jumps(posterior, GENERAL_JUMP.variance, CONCEPT_JUMP.variance / 4);
    expand_marks(step);
    gather(step);
    find_mode(step, 0.1f);
    weigh_jumps(posterior);
    set_priors(posterior);
    tree_solve(step->nodes.items, (int)step->parts.count);
    find_mode(step, 0.02f);
    if (!step->wants_evidence)
        return;
    step->log_evidence += evidence_beyond_parabolas(step);
    for (size_t i = 0; i < step->parts.count; i++)
        step->parts.items[i].kept_jump = step->parts.items[i].jump;
    step->log_evidence += weigh_jumps(posterior);
    for (size_t i = 0; i < step->parts.count; i++)
        step->parts.items[i].jump = step->parts.items[i].kept_jump;
    set_priors(posterior);
    tree_solve(step->nodes.items, (int)step->parts.count);
}

void step_solve(Posterior *posterior) {
    const Step *step = posterior->step;
    if (step->count == 1)
        solve_answer(posterior);
    else
        solve_test(posterior);
    AbilityPart *parts = posterior->parts.items;
    float jump = step->parts.items->jump;
    parts->belief =
        (Gaussian){parts->belief.mean + step->nodes.items->mean, step->nodes.items->variance};
    parts->drift += jump;
    for (size_t i = 1; i < step->parts.count; i++) {
        const TreeNode *node = &step->nodes.items[i];
        const StepPart *taken = &step->parts.items[i];
        AbilityPart *part = &parts[taken->part], *parent = &parts[part->parent];
        part->information += node->information;
        part->weighted_reading += node->slope + node->information * part->belief.mean;
        part->loading = node->loading * node->kept;
        part->residual = taken->own_information < node->information
                             ? node->residual / (1 + node->residual * taken->own_information)
                             : node->residual * node->kept;
        part->belief.mean += node->mean;
        part->belief.variance =
            part->loading * part->loading * parent->belief.variance + part->residual;
        part->drift += jump;
        part->parent_then = parent->belief;
        part->parent_drift = parent->drift;
        part->node = 0;
    }
}

/* Divides the posterior by the mark's parabola. */
Gaussian step_without_mark(const Posterior *posterior, int m) {
    const Step *step = posterior->step;
    const StepMark *mark = &step->marks.items[m];
    if (step->count == 1)
        return (Gaussian){mark->gap, mark->point};
    float variance = theta_variance(posterior, m);
    variance /= MAX(0.1f, 1 - mark->information * variance);
    return (Gaussian){mark->gap + mark->point - variance * mark->slope, variance};
}
