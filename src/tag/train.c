/* The course of training: which rows an epoch holds, and which fits are made. */
#include "base/i18n.h"
#include "tag/learner.h"
#include "tag/tuning.h"

#include <stdlib.h>

#define LEFT_OUT 0.3f         /* of a row's features, at each step */
#define LEFT_OUT_OF_COPY 0.5f /* of a repeated row's */
#define HARD_SHARE 0.1        /* of the rows count as hard */
#define RATE_ON_BASE 0.3f

enum { MOST_COPIES = 4, FEWEST_TO_VALIDATE = 25, NO_FOLD = -1 };

typedef struct {
    const TagTraining *training;
    Lesson lesson;
    Learner learner;
    float *copies;    /* by example: how many up-sampling adds to an epoch */
    float *losses;    /* by example, in the last epoch */
    float *sorted;    /* room to rank them */
    ARRAY(int) epoch; /* rows, and ~row for a copy */
    HeldOut held;     /* by example; a row that is not held out has no weight */
    Tuning *tuning;
    Progress *progress;
    int epochs_done;
    Arena storage;
} Course;

enum { STEPS_SHOWN = 100 }; /* of progress in an epoch */

TagSettings tag_usual_settings(void) {
    return (TagSettings){.loss = LOSS_ASYMMETRIC,
                         .upsample = true,
                         .mine_hard = true,
                         .epochs = 10,
                         .seed = 1,
                         .hidden = 24,
                         .megabytes = 200,
                         .tuning_folds = 1,
                         .rate = 0.8};
}

bool tagger_usual_base(const Taxonomy *taxonomy, Tagger **base, Error *error) {
    if (!(*base = tagger_load(NULL, error)))
        return false;
    int shared = 0;
    for (int term = 0; term < taxonomy->count; term++)
        shared += taxonomy_match((*base)->taxonomy, &taxonomy->terms[term]) >= 0;
    if (shared * 5 < MIN(taxonomy->count, (*base)->taxonomy->count)) {
        tagger_free(*base);
        *base = NULL;
    }
    return true;
}

/* A row is repeated by the square root of how far its rarest term falls short. */
static bool plan_copies(Course *course, Error *error) {
    const Examples *examples = course->training->examples;
    const Taxonomy *taxonomy = examples->taxonomy;
    int *counts = ARENA_NEW(&course->storage, int, taxonomy->count), totals[TERM_KINDS] = {0};
    if (!counts)
        return error_memory(error);
    for (size_t row = 0; row < examples->rows.count; row++) {
        TermList yes = examples->rows.items[row].yes;
        for (int i = 0; i < yes.count; i++) {
            counts[yes.terms[i]]++;
            totals[taxonomy->terms[yes.terms[i]].kind]++;
        }
    }
    for (size_t row = 0; row < examples->rows.count; row++) {
        TermList yes = examples->rows.items[row].yes;
        for (int i = 0; i < yes.count; i++) {
            TermKind kind = taxonomy->terms[yes.terms[i]].kind;
            double mean =
                (double)totals[kind] / (taxonomy->first[kind + 1] - taxonomy->first[kind]);
            double copies = MIN(sqrt(mean / counts[yes.terms[i]]) - 1, MOST_COPIES);
            course->copies[row] = MAX(course->copies[row], (float)copies);
        }
    }
    return true;
}

static int largest_first(const void *a, const void *b) {
    float x = *(const float *)a, y = *(const float *)b;
    return (x < y) - (x > y);
}

/* The loss above which a row is hard. */
static float hard_loss(Course *course) {
    const Lesson *lesson = &course->lesson;
    for (int i = 0; i < lesson->labelled_count; i++)
        course->sorted[i] = course->losses[lesson->labelled[i]];
    qsort(course->sorted, lesson->labelled_count, sizeof(float), largest_first);
    return course->sorted[(int)(lesson->labelled_count * HARD_SHARE)];
}

static bool plan_epoch(Course *course, int held_fold, Error *error) {
    const Lesson *lesson = &course->lesson;
    Random *random = &course->learner.random;
    float hard = course->training->settings.mine_hard ? hard_loss(course) : INFINITY;
    course->epoch.count = 0;
    for (int i = 0; i < lesson->labelled_count; i++) {
        int row = lesson->labelled[i];
        if (lesson->folds[row] == held_fold)
            continue;
        int copies =
            (int)(course->copies[row] + random_uniform(random)) + (course->losses[row] > hard);
        for (int copy = 0; copy <= copies; copy++)
            if (!ARRAY_PUSH(course->epoch, copy ? ~row : row))
                return error_memory(error);
    }
    random_shuffle(random, course->epoch.items, (int)course->epoch.count);
    return true;
}

/* The rate falls in a straight line to 0 over the whole fit. */
static bool run_epoch(Course *course, int epoch, double *mean_loss, Error *error) {
    const TagSettings *settings = &course->training->settings;
    double rate = settings->rate * (course->training->base ? RATE_ON_BASE : 1), total = 0;
    size_t count = course->epoch.count, originals = 0;
    for (size_t i = 0; i < count; i++) {
        int row = course->epoch.items[i];
        double done = (double)i / (double)count;
        float now = (float)(rate * (1 - (epoch + done) / settings->epochs));
        if (row < 0) {
            learner_step(&course->learner, ~row, now, LEFT_OUT_OF_COPY);
        } else {
            total += course->losses[row] = learner_step(&course->learner, row, now, LEFT_OUT);
            originals++;
        }
        if (!isfinite(total))
            return error_set(error, _("training diverged; try a lower rate"));
        int64_t shown = (int64_t)((course->epochs_done + done) * STEPS_SHOWN);
        if (i % 64 == 0 && !progress_update(course->progress, shown, error))
            return false;
    }
    course->epochs_done++;
    *mean_loss = total / (double)MAX(originals, 1);
    return true;
}

/* Stores the logits of the fold's rows, and measures the point's validation figures on them. */
static void predict_fold(Course *course, int fold, TagCurvePoint *point) {
    const Examples *examples = course->training->examples;
    Learner *learner = &course->learner;
    size_t terms = course->lesson.shape.terms;
    double loss = 0, rows = 0, right = 0, claimed = 0;
    for (size_t row = 0; row < examples->rows.count; row++) {
        if (course->lesson.folds[row] != fold)
            continue;
        float row_loss = learner_predict(learner, (int)row);
        memcpy(course->held.logits + row * terms, learner->sums, terms * sizeof(float));
        memcpy(course->held.truths + row * terms, learner->truths, terms);
        course->held.weights[row] = example_weight(&examples->rows.items[row]);
        bool known = false;
        for (size_t term = 0; term < terms; term++) {
            if (learner->truths[term] == TRUTH_UNKNOWN)
                continue;
            known = true;
            right += learner->truths[term] && learner->sums[term] > 0;
            claimed += learner->truths[term] + (learner->sums[term] > 0);
        }
        loss += row_loss;
        rows += known;
    }
    point->valid_loss = loss / MAX(rows, 1);
    point->valid_f1 = 2 * right / MAX(claimed, 1);
}

/* Fits on the rows outside a fold, and predicts those in it. */
static bool fit(Course *course, int held_fold, bool watched, Error *error) {
    const TagTraining *training = course->training;
    int epochs = training->settings.epochs;
    watched &= training->watch != NULL;
    learner_reset(&course->learner);
    memset(course->losses, 0, training->examples->rows.count * sizeof(float));
    for (int epoch = 0; epoch < epochs; epoch++) {
        TagCurvePoint point = {epoch + 1, epochs, 0, NAN, NAN};
        if (!plan_epoch(course, held_fold, error) ||
            !run_epoch(course, epoch, &point.train_loss, error))
            return false;
        if (held_fold != NO_FOLD && (watched || epoch == epochs - 1))
            predict_fold(course, held_fold, &point);
        if (watched)
            training->watch(training->context, &point);
    }
    return true;
}

/* Leaves the held-out logits to the caller, to free. */
static bool begin(Course *course, const TagTraining *training, Progress *progress, Error *error) {
    *course = (Course){.training = training, .progress = progress};
    if (!lesson_prepare(&course->lesson, training, progress, error) ||
        !learner_create(&course->learner, &course->lesson, training, error))
        return false;
    const Taxonomy *taxonomy = training->examples->taxonomy;
    size_t rows = training->examples->rows.count;
    Arena *storage = &course->storage;
    course->copies = ARENA_NEW(storage, float, rows);
    course->losses = ARENA_NEW(storage, float, rows);
    course->sorted = ARENA_NEW(storage, float, rows);
    course->tuning = ARENA_NEW(storage, Tuning, taxonomy->count);
    course->held = (HeldOut){.taxonomy = taxonomy,
                             .rows = (int)rows,
                             .logits = calloc(rows * taxonomy->count, sizeof(float)),
                             .truths = ARENA_NEW(storage, signed char, rows * taxonomy->count),
                             .weights = ARENA_NEW(storage, float, rows)};
    if (storage->failed || !course->held.logits)
        return error_memory(error);
    return !training->settings.upsample || plan_copies(course, error);
}

static void end(Course *course) {
    learner_free(&course->learner);
    lesson_free(&course->lesson);
    free(course->epoch.items);
    arena_free(&course->storage);
}

/* Holds out each of the first `folds` in turn, and tunes on what they gave. `fits` in all are to
 * be made. */
static bool cross_validate(Course *course, int folds, int fits, Error *error) {
    progress_begin(course->progress, _("Training the tagger"),
                   (int64_t)fits * course->training->settings.epochs * STEPS_SHOWN);
    for (int fold = 0; fold < folds; fold++)
        if (!fit(course, fold, fold == 0, error))
            return false;
    tuning_fit(&course->held, course->training->base, course->tuning);
    return true;
}

Tagger *tagger_train(const TagTraining *training, Progress *progress, Error *error) {
    Course course;
    bool ok = begin(&course, training, progress, error);
    bool enough = course.lesson.labelled_count >= FEWEST_TO_VALIDATE;
    int folds = enough ? MIN(training->settings.tuning_folds, FOLDS) : 0;
    ok = ok && cross_validate(&course, folds, folds + 1, error) &&
         fit(&course, NO_FOLD, !folds, error);
    Tagger *tagger = ok ? learner_export(&course.learner, course.tuning, error) : NULL;
    free(course.held.logits);
    end(&course);
    return tagger;
}

float *tagger_out_of_fold(const TagTraining *training, Progress *progress, Error *error) {
    Course course;
    bool ok =
        begin(&course, training, progress, error) && cross_validate(&course, FOLDS, FOLDS, error);
    end(&course);
    if (ok)
        return course.held.logits;
    free(course.held.logits);
    return NULL;
}
