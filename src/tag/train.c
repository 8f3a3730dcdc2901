/* The fit of training: which rows an epoch holds, and which fits are made. */
#include "base/i18n.h"
#include "tag/learner.h"
#include "tag/tuning.h"

#include <stdlib.h>

/* All chosen on held-out rows. */
#define LEFT_OUT 0.3f         /* of a row's features, at each step */
#define LEFT_OUT_OF_COPY 0.5f /* of a repeated row's */
#define HARD_SHARE 0.1        /* of the rows count as hard */

#define ENOUGH_WEIGHT 60.0f
#define NAME_COPIES 10.0f

enum { MOST_BALANCING_COPIES = 20, MOST_COPIES = 4, FEWEST_TO_VALIDATE = 25 };

typedef struct {
    const TagTraining *training;
    TrainingSet set;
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
} TaggerFit;

enum { STEPS_SHOWN = 100 }; /* of progress in an epoch */

TagSettings tag_usual_settings(void) {
    return (TagSettings){.loss = LOSS_ASYMMETRIC,
                         .upsample = true,
                         .mine_hard = true,
                         .background = true,
                         .epochs = 10,
                         .seed = 1,
                         .hidden = 24,
                         .megabytes = 200,
                         .tuning_folds = 1,
                         .rate = 0.8};
}

/* A row is repeated by the square root of how far its rarest term falls short. */
static bool plan_copies(TaggerFit *fit, Error *error) {
    const Examples *examples = fit->training->examples;
    const Taxonomy *taxonomy = examples->taxonomy;
    int *counts = ARENA_NEW(&fit->storage, int, taxonomy->count), totals[TERM_KINDS] = {0};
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
            if (kind == TERM_FORM)
                continue;
            double mean =
                (double)totals[kind] / (taxonomy->first[kind + 1] - taxonomy->first[kind]);
            double copies = MIN(sqrt(mean / counts[yes.terms[i]]) - 1, MOST_COPIES);
            fit->copies[row] = MAX(fit->copies[row], (float)copies);
        }
    }
    return true;
}

/* A few rows would be outweighed by the background, so they are repeated until they weigh
 * ENOUGH_WEIGHT together. Names with no examples beside them are always repeated. */
static void balance_background(TaggerFit *fit) {
    const TrainingSet *set = &fit->set;
    float total = 0;
    for (int row = 0; row < set->first_background; row++)
        total += set->rows.items[row].yes.count ? example_weight(&set->rows.items[row]) : 0;
    float copies = CLAMP(ENOUGH_WEIGHT / MAX(total, 1) - 1,
                         set->labelled_examples ? 0 : NAME_COPIES, MOST_BALANCING_COPIES);
    for (int row = 0;
         (size_t)set->first_background < set->rows.count && row < set->first_background; row++)
        fit->copies[row] = MAX(fit->copies[row], copies);
}

static int largest_first(const void *a, const void *b) {
    float x = *(const float *)a, y = *(const float *)b;
    return (x < y) - (x > y);
}

/* The loss above which a row is hard. */
static float hard_loss(TaggerFit *fit) {
    const TrainingSet *set = &fit->set;
    for (int i = 0; i < set->labelled_examples; i++)
        fit->sorted[i] = fit->losses[set->labelled[i]];
    qsort(fit->sorted, set->labelled_examples, sizeof(float), largest_first);
    return fit->sorted[(int)(set->labelled_examples * HARD_SHARE)];
}

static bool plan_epoch(TaggerFit *fit, int held_fold, Error *error) {
    const TrainingSet *set = &fit->set;
    Random *random = &fit->learner.random;
    float hard = fit->training->settings.mine_hard ? hard_loss(fit) : INFINITY;
    fit->epoch.count = 0;
    for (int i = 0; i < set->labelled_count; i++) {
        int row = set->labelled[i];
        if (held_fold != NO_FOLD && set->folds[row] == held_fold)
            continue;
        int copies = (int)(fit->copies[row] + random_uniform(random)) + (fit->losses[row] > hard);
        for (int copy = 0; copy <= copies; copy++)
            if (!ARRAY_PUSH(fit->epoch, copy ? ~row : row))
                return error_memory(error);
    }
    random_shuffle(random, fit->epoch.items, (int)fit->epoch.count);
    return true;
}

/* The rate falls in a straight line to 0 over the whole fit. */
static bool run_epoch(TaggerFit *fit, int epoch, double *mean_loss, Error *error) {
    const TagSettings *settings = &fit->training->settings;
    double rate = settings->rate, total = 0;
    size_t count = fit->epoch.count, originals = 0;
    for (size_t i = 0; i < count; i++) {
        int row = fit->epoch.items[i];
        double done = (double)i / (double)count;
        float now = (float)(rate * (1 - (epoch + done) / settings->epochs));
        if (row < 0) {
            learner_step(&fit->learner, ~row, now, LEFT_OUT_OF_COPY);
        } else {
            float loss = learner_step(&fit->learner, row, now, LEFT_OUT);
            bool shown = row < fit->set.example_count || !fit->set.labelled_examples;
            fit->losses[row] = row < fit->set.example_count ? loss : 0;
            total += shown || !isfinite(loss) ? loss : 0;
            originals += shown;
        }
        if (!isfinite(total))
            return error_set(error, _("training diverged; try a lower rate"));
        int64_t shown = (int64_t)((fit->epochs_done + done) * STEPS_SHOWN);
        if (i % 64 == 0 && !progress_update(fit->progress, shown, error))
            return false;
    }
    fit->epochs_done++;
    *mean_loss = total / (double)MAX(originals, 1);
    return true;
}

/* Counts the last row's terms that are right, and those that are true or claimed. A leaf among
 * competing ones is claimed if it is the best. Returns whether the row says anything. */
static bool count_claims(const Learner *learner, double *right, double *claimed) {
    const Wiring *wiring = &learner->set->wiring;
    const Taxonomy *taxonomy = wiring->taxonomy;
    bool known = false;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        int from = taxonomy->first[kind], to = wiring->rules[kind] ? taxonomy->first[kind + 1] : 0;
        float least = 1e-30f;
        for (int term = from; wiring->rules[kind] == KIND_SOFTMAX && term < to; term++)
            if (taxonomy_is_leaf(taxonomy, term))
                least = MAX(least, learner->sums[term - wiring->shift[kind]]);
        for (int term = from; term < to; term++) {
            if (learner->truths[term] == TRUTH_UNKNOWN || !taxonomy_is_leaf(taxonomy, term))
                continue;
            bool claims = learner->sums[term - wiring->shift[kind]] >= least;
            known = true;
            *right += learner->truths[term] && claims;
            *claimed += learner->truths[term] + claims;
        }
    }
    return known;
}

/* Stores the logits of the fold's rows, and measures the point's validation figures on the user's.
 */
static void predict_fold(TaggerFit *fit, int fold, TagCurvePoint *point) {
    const TrainingSet *set = &fit->set;
    const int *first = set->wiring.taxonomy->first;
    Learner *learner = &fit->learner;
    size_t columns = set->shape.terms;
    double loss = 0, rows = 0, right = 0, claimed = 0;
    for (size_t row = 0; row < set->rows.count; row++) {
        if (set->folds[row] != fold)
            continue;
        float row_loss = learner_predict(learner, (int)row);
        memcpy(fit->held.logits + row * columns, learner->sums, columns * sizeof(float));
        for (int kind = 0; kind < TERM_KINDS; kind++)
            if (set->wiring.rules[kind] != KIND_PASSED)
                memcpy(fit->held.truths + row * columns + first[kind] - set->wiring.shift[kind],
                       learner->truths + first[kind], first[kind + 1] - first[kind]);
        fit->held.weights[row] = example_weight(&set->rows.items[row]);
        if (row < (size_t)set->example_count) {
            loss += row_loss;
            rows += count_claims(learner, &right, &claimed);
        }
    }
    point->valid_loss = loss / MAX(rows, 1);
    point->valid_f1 = 2 * right / MAX(claimed, 1);
}

/* Fits on the rows outside a fold, and predicts those in it. */
static bool fit_fold(TaggerFit *fit, int held_fold, bool watched, Error *error) {
    const TagTraining *training = fit->training;
    int epochs = training->settings.epochs;
    watched &= training->watch != NULL;
    learner_reset(&fit->learner);
    memset(fit->losses, 0, fit->set.rows.count * sizeof(float));
    for (int epoch = 0; epoch < epochs; epoch++) {
        TagCurvePoint point = {epoch + 1, epochs, 0, NAN, NAN};
        if (!plan_epoch(fit, held_fold, error) || !run_epoch(fit, epoch, &point.train_loss, error))
            return false;
        if (held_fold != NO_FOLD && (watched || epoch == epochs - 1))
            predict_fold(fit, held_fold, &point);
        if (watched)
            training->watch(training->context, &point);
    }
    return true;
}

static bool begin(TaggerFit *fit, const TagTraining *training, float *passed, Progress *progress,
                  Error *error) {
    *fit = (TaggerFit){.training = training, .progress = progress};
    if (!training_set_prepare(&fit->set, training, passed, progress, error) ||
        !learner_create(&fit->learner, &fit->set, training, error))
        return false;
    size_t rows = fit->set.rows.count, columns = fit->set.shape.terms;
    Arena *storage = &fit->storage;
    fit->copies = ARENA_NEW(storage, float, rows);
    fit->losses = ARENA_NEW(storage, float, rows);
    fit->sorted = ARENA_NEW(storage, float, rows);
    fit->tuning = ARENA_NEW(storage, Tuning, training->examples->taxonomy->count);
    fit->held = (HeldOut){.wiring = &fit->set.wiring,
                          .examples = fit->set.rows.items,
                          .rows = (int)rows,
                          .columns = (int)columns,
                          .logits = ARENA_NEW(storage, float, rows *columns),
                          .truths = ARENA_NEW(storage, signed char, rows *columns),
                          .weights = ARENA_NEW(storage, float, rows)};
    if (!arena_ok(storage, error) || (training->settings.upsample && !plan_copies(fit, error)))
        return false;
    balance_background(fit);
    return true;
}

static void end(TaggerFit *fit) {
    learner_free(&fit->learner);
    training_set_free(&fit->set);
    free(fit->epoch.items);
    arena_free(&fit->storage);
}

/* Holds out each of the first `folds` in turn, and tunes on what they gave. `fits` in all are to
 * be made. */
static bool cross_validate(TaggerFit *fit, int folds, int fits, Error *error) {
    progress_begin(fit->progress, _("Training the tagger"),
                   (int64_t)fits * fit->training->settings.epochs * STEPS_SHOWN);
    for (int fold = 0; fold < folds; fold++)
        if (!fit_fold(fit, fold, fold == 0, error))
            return false;
    tuning_fit(&fit->held, fit->tuning);
    return true;
}

Tagger *tagger_train(const TagTraining *training, Progress *progress, Error *error) {
    TaggerFit fit;
    bool ok = begin(&fit, training, NULL, progress, error);
    bool enough = fit.set.labelled_examples >= FEWEST_TO_VALIDATE;
    int folds = enough ? MIN(training->settings.tuning_folds, FOLDS) : 0;
    ok = ok && cross_validate(&fit, folds, folds + 1, error) &&
         fit_fold(&fit, NO_FOLD, !folds, error);
    Tagger *tagger = ok ? learner_export(&fit.learner, fit.tuning, error) : NULL;
    end(&fit);
    return tagger;
}

float *tagger_out_of_fold(const TagTraining *training, Progress *progress, Error *error) {
    const Taxonomy *taxonomy = training->examples->taxonomy;
    size_t rows = training->examples->rows.count, terms = taxonomy->count;
    float *probability = calloc(rows * terms + 1, sizeof *probability);
    TagTraining folded = *training;
    folded.settings.tuning_folds = FOLDS;
    TaggerFit fit = {0};
    bool ok = (probability || error_memory(error)) &&
              begin(&fit, &folded, probability, progress, error) &&
              cross_validate(&fit, FOLDS, FOLDS, error);
    const Wiring *wiring = &fit.set.wiring;
    for (size_t row = 0; ok && row < rows; row++)
        for (int kind = 0, from = 0; kind < TERM_KINDS; from = taxonomy->first[++kind])
            if (wiring->rules[kind] != KIND_PASSED)
                memcpy(probability + row * terms + from,
                       fit.held.logits + row * fit.held.columns + from - wiring->shift[kind],
                       (taxonomy->first[kind + 1] - from) * sizeof(float));
    end(&fit);
    if (ok)
        return probability;
    free(probability);
    return NULL;
}
