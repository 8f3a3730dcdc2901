#include "research/diagnose.h"

#include "base/i18n.h"
#include "base/numeric.h"
#include "trace/metrics.h"

enum { ROC_STEPS = 100, CALIBRATION_BINS = 10 };

/* The slices that come before the concepts' own. */
enum { ALL, FIRST_ANSWERS, LATER_ANSWERS, NO_CONCEPT, UNSEEN, RARE, COMMON, FIRST_CONCEPT };

static const struct {
    const char *name, *title;
} SLICES[] = {
    [ALL] = {"all", N_("All responses")},
    [FIRST_ANSWERS] = {"first_answers", N_("First answers to a concept")},
    [LATER_ANSWERS] = {"later_answers", N_("Later answers")},
    [NO_CONCEPT] = {"no_concept", N_("Questions without a concept")},
    [UNSEEN] = {"unseen_questions", N_("Unseen questions")},
    [RARE] = {"rare_questions", N_("Rare questions")},
    [COMMON] = {"common_questions", N_("Common questions")},
    [FIRST_CONCEPT] = {"concept", N_("Concept")},
};

const char *slice_title(const char *name) {
    for (int i = 0; i < COUNT_OF(SLICES); i++)
        if (!strcmp(name, SLICES[i].name))
            return _(SLICES[i].title);
    return name;
}

/* A slice is filled in two passes: one to count its responses, and one to copy them. */
typedef struct {
    size_t count;
    float *p, *baseline;
    uint8_t *correct;
} Slice;

static void add_to(Slice *slice, const Scored *scored, size_t response) {
    if (slice->p) {
        slice->p[slice->count] = scored->p[response];
        slice->baseline[slice->count] = scored->baseline[response];
        slice->correct[slice->count] = scored->correct[response];
    }
    slice->count++;
}

/* Notes that the student has met the question's concepts, and says which slice that makes it. */
static int meet(const Log *log, int question, int student, int *last_met_by) {
    int slice = NO_CONCEPT;
    for (int i = log->concept_first[question]; i < log->concept_first[question + 1]; i++) {
        if (last_met_by[log->concept[i]] != student)
            slice = FIRST_ANSWERS;
        else if (slice == NO_CONCEPT)
            slice = LATER_ANSWERS;
        last_met_by[log->concept[i]] = student;
    }
    return slice;
}

static void deal(const Scored *scored, Slice *slices, int *last_met_by) {
    const Log *log = scored->log;
    for (int concept = 0; concept < log->concepts.count; concept++)
        last_met_by[concept] = -1;
    for (int i = 0; i < scored->predictions.student_count; i++) {
        int student = scored->predictions.students[i];
        if (scored->first[i] < scored->first[i + 1])
            meet(log, log->question[log->first[student]], student, last_met_by);
        for (size_t response = scored->first[i]; response < scored->first[i + 1]; response++) {
            int question = scored->question[response];
            int answers = scored->predictions.answers[question];
            int frequency = !answers ? UNSEEN : answers < RARE_ANSWERS ? RARE : COMMON;
            add_to(&slices[ALL], scored, response);
            add_to(&slices[meet(log, question, student, last_met_by)], scored, response);
            add_to(&slices[frequency], scored, response);
            for (int at = log->concept_first[question]; at < log->concept_first[question + 1]; at++)
                add_to(&slices[FIRST_CONCEPT + log->concept[at]], scored, response);
        }
    }
}

static bool add_slice(const Scored *scored, const Slice *slice, int number, Table *table,
                      Error *error) {
    Metrics metrics, baseline;
    if (!metrics_measure(slice->p, slice->correct, slice->count, &metrics, error) ||
        !metrics_measure(slice->baseline, slice->correct, slice->count, &baseline, error))
        return false;
    size_t right = 0;
    for (size_t i = 0; i < slice->count; i++)
        right += slice->correct[i];
    int concept = number - FIRST_CONCEPT;
    table_text(table, SLICES[MIN(number, FIRST_CONCEPT)].name);
    table_text(table, concept >= 0 ? scored->log->concepts.text[concept] : NULL);
    table_integer(table, (int64_t)slice->count);
    table_real(table, (double)right / (double)slice->count);
    table_real(table, metrics.auc);
    table_real(table, baseline.auc);
    table_real(table, metrics.accuracy);
    table_real(table, metrics.log_loss);
    table_text(table, run_protocol_label(&scored->run));
    return true;
}

bool diagnose_slices(const Scored *scored, Table *table, Error *error) {
    static const Column COLUMNS[] = {{"slice", 0},    {"concept", 0},  {"responses", 0},
                                     {"correct", 4},  {"auc", 4},      {"baseline_auc", 4},
                                     {"accuracy", 4}, {"log_loss", 4}, {"protocol", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    Arena arena = {0};
    int count = FIRST_CONCEPT + scored->log->concepts.count;
    Slice *slices = ARENA_NEW(&arena, Slice, count);
    int *last_met_by = ARENA_NEW(&arena, int, count);
    if (!arena.failed)
        deal(scored, slices, last_met_by);
    for (int i = 0; !arena.failed && i < count; i++) {
        size_t size = slices[i].count;
        slices[i] = (Slice){0, ARENA_NEW(&arena, float, size), ARENA_NEW(&arena, float, size),
                            ARENA_NEW(&arena, uint8_t, size)};
    }
    bool ok = arena_ok(&arena, error);
    if (ok)
        deal(scored, slices, last_met_by);
    for (int i = 0; ok && i < count; i++)
        ok = !slices[i].count || add_slice(scored, &slices[i], i, table, error);
    arena_free(&arena);
    return ok;
}

static int bin_of(float p, int bins) {
    return CLAMP((int)((double)p * bins), 0, bins - 1);
}

/* reached[correct][step]: how many such answers have p of at least step / ROC_STEPS. */
static void count_reached(const Scored *scored, const float *p, double reached[2][ROC_STEPS + 1]) {
    for (size_t i = 0; i < scored->count; i++)
        reached[scored->correct[i]][bin_of(p[i], ROC_STEPS)]++;
    for (int correct = 0; correct < 2; correct++)
        for (int step = ROC_STEPS - 1; step >= 0; step--)
            reached[correct][step] += reached[correct][step + 1];
}

bool diagnose_roc(const Scored *scored, Table *table, Error *error) {
    static const Column COLUMNS[] = {{"threshold", 2},
                                     {"false_positive_rate", 4},
                                     {"true_positive_rate", 4},
                                     {"baseline_false_positive_rate", 4},
                                     {"baseline_true_positive_rate", 4},
                                     {"protocol", 0}};
    double reached[2][2][ROC_STEPS + 1] = {0};
    count_reached(scored, scored->p, reached[0]);
    count_reached(scored, scored->baseline, reached[1]);
    if (!reached[0][0][0] || !reached[0][1][0])
        return error_set(error, _("an ROC curve needs both right and wrong answers, and the fold "
                                  "has only one kind"));
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int step = ROC_STEPS; step >= 0; step--) {
        table_real(table, (double)step / ROC_STEPS);
        for (int which = 0; which < 2; which++)
            for (int correct = 0; correct < 2; correct++)
                table_real(table, reached[which][correct][step] / reached[which][correct][0]);
        table_text(table, run_protocol_label(&scored->run));
    }
    return true;
}

bool diagnose_calibration(const Scored *scored, Table *table,
                          Error *error __attribute__((unused))) {
    static const Column COLUMNS[] = {{"from", 1},      {"to", 1},       {"responses", 0},
                                     {"predicted", 4}, {"observed", 4}, {"protocol", 0}};
    struct {
        int64_t count;
        double predicted, right;
    } bins[CALIBRATION_BINS] = {0};
    for (size_t i = 0; i < scored->count; i++) {
        int bin = bin_of(scored->p[i], CALIBRATION_BINS);
        bins[bin].count++;
        bins[bin].predicted += scored->p[i];
        bins[bin].right += scored->correct[i];
    }
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
    for (int bin = 0; bin < CALIBRATION_BINS; bin++) {
        if (!bins[bin].count)
            continue;
        table_real(table, (double)bin / CALIBRATION_BINS);
        table_real(table, (double)(bin + 1) / CALIBRATION_BINS);
        table_integer(table, bins[bin].count);
        table_real(table, bins[bin].predicted / (double)bins[bin].count);
        table_real(table, bins[bin].right / (double)bins[bin].count);
        table_text(table, run_protocol_label(&scored->run));
    }
    return true;
}
