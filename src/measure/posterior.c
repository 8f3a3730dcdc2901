/* Keeping a student's parts, and laying out each step for step.c. */
#include "measure/parts.h"

#include <stdlib.h>

static const double WEEK = 7 * 24 * 3600;

/* Keeps the growth from an early answer well below what a wrong one takes away. */
static const float GROWTH_DELAY = 5;

/* Practice, with help at hand and no clock, can go quite unlike the tests before it. A concept
 * gains this variance, about that among students, when practice on it starts. Otherwise the fit
 * would put that one change down to a fast drift, and no amount of practice would narrow an
 * interval. */
static const float PRACTICE_CHANGE = 1;

#define RESERVE(array, needed)                                                                     \
    ((size_t)(needed) <= (array).capacity ||                                                       \
     array_reserve(&(array).items, &(array).capacity, needed, sizeof *(array).items))

bool posterior_start(Posterior *posterior, const Calibration *calibration) {
    float variance = calibration->priors.student[PRIOR_GENERAL];
    posterior->calibration = calibration;
    posterior->class_key = calibration_class_key("");
    posterior->answers = posterior->parts.count = posterior->tries.count = 0;
    posterior->time = NAN;
    posterior->weeks = posterior->practice = posterior->growth = 0;
    number_map_clear(&posterior->part_of);
    number_map_clear(&posterior->tries_of);
    if (!posterior->step)
        posterior->step = calloc(1, sizeof(Step));
    posterior->failed =
        !posterior->step ||
        !ARRAY_PUSH(posterior->parts, (AbilityPart){.parent = -1, .belief = {0, variance}});
    return !posterior->failed;
}

void posterior_free(Posterior *posterior) {
    Step *step = posterior->step;
    if (step) {
        free(step->read.items);
        free(step->marks.items);
        free(step->links.items);
        free(step->parts.items);
        free(step->nodes.items);
        free(step);
    }
    free(posterior->parts.items);
    free(posterior->tries.items);
    number_map_free(&posterior->part_of);
    number_map_free(&posterior->tries_of);
    *posterior = (Posterior){0};
}

/* Returns the part's number in the copy, or `parent` if the student has not met it. */
static int copy_part(Posterior *copy, const Posterior *posterior, uint64_t key, int parent) {
    int original = number_map_find(&posterior->part_of, key);
    int *number = original < 0 ? NULL : number_map_place(&copy->part_of, key);
    if (number && *number < 0 && ARRAY_PUSH(copy->parts, posterior->parts.items[original])) {
        *number = (int)copy->parts.count - 1;
        copy->parts.items[*number].parent = parent;
    }
    bool copied = number && *number >= 0;
    copy->failed |= original >= 0 && !copied;
    return copied ? *number : parent;
}

static bool copy_tries(Posterior *copy, const Posterior *posterior, int question) {
    int original = question < 0 ? -1 : number_map_find(&posterior->tries_of, (uint64_t)question);
    int *number = original < 0 ? NULL : number_map_place(&copy->tries_of, (uint64_t)question);
    if (number)
        *number = 0;
    return original < 0 || (number && ARRAY_PUSH(copy->tries, posterior->tries.items[original]));
}

bool posterior_copy(Posterior *copy, const Posterior *posterior, const IrtQuestion *question,
                    int concept) {
    if (!posterior_start(copy, posterior->calibration))
        return false;
    copy->failed = posterior->failed || !copy_tries(copy, posterior, question->id);
    if (copy->failed)
        return false;
    copy->parts.items[0] = posterior->parts.items[0];
    for (int i = 0; i <= question->concept_count; i++) {
        int k = i ? question->concepts[i - 1] : concept;
        int strand = calibration_concept(posterior->calibration, k)->strand;
        int parent = strand < 0 ? 0 : copy_part(copy, posterior, part_key(strand, true), 0);
        copy_part(copy, posterior, part_key(k, false), parent);
    }
    copy->class_key = posterior->class_key;
    copy->answers = posterior->answers;
    copy->time = posterior->time;
    copy->weeks = posterior->weeks;
    copy->practice = posterior->practice;
    copy->growth = posterior->growth;
    return !copy->failed;
}

/* A test without a date is taken to come a week after the step before. */
static void pass_time(Posterior *posterior, bool is_test, double time) {
    const float *priors = posterior->calibration->priors.student;
    double weeks = (time - posterior->time) / WEEK;
    weeks = isnan(weeks) ? is_test : MAX(weeks, 0);
    if (!(time < posterior->time))
        posterior->time = time;
    if (!posterior->answers)
        return;
    posterior->weeks += weeks;
    if (!is_test)
        posterior->growth += priors[PRIOR_GROWTH] / (++posterior->practice + GROWTH_DELAY);
    float drift = priors[PRIOR_GENERAL_WEEK] * drift_weeks((float)weeks) +
                  (is_test ? 0 : priors[PRIOR_GENERAL_STEP]);
    posterior->parts.items->belief.variance += drift;
    posterior->parts.items->drift += drift;
}

/* Adds a concept or a strand to the step, after its parent, and returns the part's number. There
 * is room for it in every array. -1 when memory ran out. */
INLINE int touch(Posterior *posterior, int index, bool is_strand, int parent) {
    const float *priors = posterior->calibration->priors.student;
    Step *step = posterior->step;
    int *number = number_map_place(&posterior->part_of, part_key(index, is_strand));
    if (!number)
        return -1;
    AbilityPart *parts = posterior->parts.items, *above = &parts[parent];
    float weeks = (float)posterior->weeks, drift = 0;
    if (*number < 0) {
        *number = (int)posterior->parts.count++;
        parts[*number] = (AbilityPart){.parent = parent,
                                       .loading = 1,
                                       .residual = priors[is_strand ? PRIOR_STRAND : PRIOR_CONCEPT],
                                       .belief = above->belief,
                                       .parent_then = above->belief,
                                       .parent_drift = above->drift,
                                       .stage = -2};
    } else if (parts[*number].node) {
        return *number;
    } else if (!is_strand) {
        drift = priors[PRIOR_CONCEPT_WEEK] * drift_weeks(weeks - parts[*number].weeks) +
                (step->is_test ? 0 : priors[PRIOR_CONCEPT_STEP]);
        drift += step->is_test || parts[*number].practised ? 0 : PRACTICE_CHANGE;
    }
    AbilityPart *part = &parts[*number];
    part->latest = (MarkShare){0};
    part->practised |= !step->is_test;
    part->residual += drift;
    part->weeks = weeks;
    part_catch_up(part, above);
    part->node = (int)step->parts.count++;
    step->parts.items[part->node] = (StepPart){.part = *number, .is_concept = !is_strand};
    step->nodes.items[part->node].parent = above->node;
    return *number;
}

/* A student's level on a concept is their class's at the latest stage that they took part in. */
INLINE AbilityPart *touch_concept(Posterior *posterior, int concept, int stage) {
    int strand = calibration_concept(posterior->calibration, concept)->strand;
    int parent = strand < 0 ? 0 : touch(posterior, strand, true, 0);
    int number = parent < 0 ? -1 : touch(posterior, concept, false, parent);
    if (number < 0)
        return NULL;
    AbilityPart *part = &posterior->parts.items[number];
    if (stage > part->stage) {
        float before = part->level.mean;
        part->stage = stage;
        part->level = calibration_level(posterior->calibration, concept, stage,
                                        posterior->class_key, &part->class_level);
        /* Marks from before the class was taught again say less: half as much at half a logit. */
        float kept = 1 / (1 + 4 * (part->level.mean - before) * (part->level.mean - before));
        part->all = (MarkShare){kept * part->all.right, kept * part->all.answers};
    }
    return part;
}

/* The nth try of a question counts 1 / n, since it may be remembered rather than solved. Earlier
 * tries fade, to a half after a week. Negative when memory ran out. */
INLINE float freshness(Posterior *posterior, int question) {
    if (question < 0)
        return 1;
    int *number = number_map_place(&posterior->tries_of, (uint64_t)question);
    if (!number)
        return -1;
    float weeks = (float)posterior->weeks, earlier = 0;
    QuestionTries *tries = posterior->tries.items;
    if (*number < 0)
        *number = (int)posterior->tries.count++;
    else
        earlier = tries[*number].count / (1 + weeks - tries[*number].weeks);
    tries[*number] = (QuestionTries){earlier + 1, weeks};
    return 1 / (earlier + 1);
}

INLINE bool add_mark(Posterior *posterior, const Observation *observation, StepMark *mark) {
    const IrtQuestion *question = &observation->question;
    Step *step = posterior->step;
    float fresh = freshness(posterior, question->id), sum = 0;
    mark->first_link = (int)step->links.count;
    for (int i = 0; i < question->concept_count; i++) {
        AbilityPart *part = touch_concept(posterior, question->concepts[i],
                                          question->stages ? question->stages[i] : -1);
        if (!part)
            return false;
        step->links.items[step->links.count++] = part->node;
        part->growth = posterior->growth;
        if (question->weight > 0) {
            part->evidence += fresh;
            part->won |= observation->share > 0;
            part->lost |= observation->share < 1;
            float weight = fresh * question->weight / (float)question->concept_count;
            mark_share_add(&part->all, observation->share, weight);
            mark_share_add(&part->latest, observation->share, step->is_test ? weight : 0);
        }
        sum += part->belief.mean + part->level.mean;
    }
    mark->weight = fresh * question->weight;
    mark->gap = sum / (float)question->concept_count + posterior->growth - question->difficulty;
    return fresh > 0;
}

bool posterior_observe(Posterior *posterior, const Observation *observations, int count,
                       bool is_test, double time) {
    Step *step = posterior->step;
    size_t links = 0;
    for (int i = 0; i < count; i++)
        links += observations[i].question.concept_count;
    bool ok = !posterior->failed && RESERVE(step->marks, count) && RESERVE(step->links, links) &&
              RESERVE(step->parts, 1 + 2 * links) && RESERVE(step->nodes, 1 + 2 * links) &&
              RESERVE(posterior->parts, posterior->parts.count + 2 * links) &&
              RESERVE(posterior->tries, posterior->tries.count + count);
    if (ok) {
        step->observations = observations;
        step->count = count;
        step->is_test = is_test;
        step->links.count = 0;
        step->parts.count = 1;
        step->parts.items[0] = (StepPart){0};
        pass_time(posterior, is_test, time);
    }
    for (int i = 0; ok && i < count; i++)
        ok = add_mark(posterior, &observations[i], &step->marks.items[i]);
    if (ok && count)
        step_solve(posterior);
    posterior->answers += count;
    posterior->failed = !ok;
    return ok;
}

static void follow_class(Posterior *posterior, const Log *log, int student, double time) {
    if (posterior->calibration->class_level_count)
        posterior->class_key = calibration_class_key(log_class_at(log, student, time));
}

/* With many questions, waiting for their parameters would take as long as the filter. */
static void prefetch_questions(const Calibration *calibration, const Responses *history,
                               size_t next) {
    if (next + 3 >= history->count || history->question[next + 1] >= calibration->question_count)
        return;
    int link = calibration->questions[history->question[next + 1]].first_link;
    __builtin_prefetch(calibration->link_concept + link);
    __builtin_prefetch(calibration->link_stage + link);
    __builtin_prefetch(calibration->questions +
                       MIN(history->question[next + 3], calibration->question_count));
}

bool posterior_advance(Posterior *posterior, const Log *log, int student,
                       const Responses *history) {
    const Calibration *calibration = posterior->calibration;
    Step *step = posterior->step;
    size_t start = posterior->answers, end = calibration_step_end(calibration, log, history, start);
    if (posterior->failed || !RESERVE(step->read, end - start)) {
        posterior->failed = true;
        return false;
    }
    prefetch_questions(calibration, history, end);
    for (size_t i = start; i < end; i++)
        step->read.items[i - start] =
            (Observation){calibration_question(calibration, log, history->question[i]),
                          responses_score(history, i)};
    int assessment = log->assessment_count ? log->assessment[history->question[start]] : -1;
    double time = history->time ? history->time[start] : NAN;
    if (isnan(time) && assessment >= 0)
        time = log->assessments[assessment].time;
    if (!start || log->move_count)
        follow_class(posterior, log, student, time);
    return posterior_observe(posterior, step->read.items, (int)(end - start),
                             assessment >= 0 || end - start > 1, time);
}

bool posterior_replay(Posterior *posterior, const Calibration *calibration, const Log *log,
                      int student, size_t after) {
    Responses history = log_history(log, student);
    bool ok = posterior_start(posterior, calibration);
    while (ok && posterior->answers < MIN(after, history.count))
        ok = posterior_advance(posterior, log, student, &history);
    if (!posterior->answers || posterior->answers == history.count)
        follow_class(posterior, log, student, NAN);
    return ok;
}
