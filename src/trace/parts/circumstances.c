/* Every feature is given three times: for the student overall, for the question's concepts, and
 * for the question itself.
 *
 * From the clock, for each of a few time scales T: exp(-gap / T), and the earlier answers and their
 * surprises, each weighted by exp(-its age / T). These are the smooth form of DAS3H's time windows
 * (Choffin et al. 2019). From the pause before a response, and from each other column: the latest
 * value, and a running mean. */
#include "trace/parts/circumstances.h"

#include "base/numeric.h"
#include "trace/parts/evidence.h"

enum { SCALES = 3, CLOCK_FEATURES = 1 + 3 * SCALES };

/* Seconds: a few questions, a lesson, a week. */
static const float SCALE[SCALES] = {300, 7200, 604800};

enum { PAUSE, DURATION, SLOWNESS, SIGNED_SLOWNESS, HINTS, ATTEMPTS, CHOICE, PART_MARK, SIGNALS };
static const unsigned COLUMN[SIGNALS] = {READS_TIME,     READS_DURATION, READS_DURATION,
                                         READS_DURATION, READS_HINTS,    READS_ATTEMPTS,
                                         READS_CHOICE,   READS_MARKS};

/* A record's further notes. */
enum {
    FADED_ANSWERS = EVIDENCE_NOTES, /* as they stood at the record's time */
    FADED_SURPRISES = FADED_ANSWERS + SCALES,
    LATEST = FADED_SURPRISES + SCALES,
    RUNNING = LATEST + SIGNALS,
};
_Static_assert(RUNNING + SIGNALS <= RECORD_NOTES, "a record has room for its notes");

/* The running means follow about the last seven answers, and an item's own mean counts by half
 * after three. Neither was tuned. */
static const float FOLLOWING = 0.15f, IMAGINED_ANSWERS = 3;

static int features_a_record(unsigned reads) {
    int count = reads & READS_TIME ? CLOCK_FEATURES : 0;
    for (int signal = 0; signal < SIGNALS; signal++)
        count += reads & COLUMN[signal] ? 2 : 0;
    return count;
}

int circumstances_declare(Circumstances *net, Model *model) {
    int rows = model->vocabulary.known + 1;
    if (model->reads & READS_DURATION)
        net->durations = params_add_frozen(&model->params, "durations", rows, 2);
    if (model->reads & READS_CHOICE)
        net->choices = params_add_frozen(&model->params, "choices", rows, 2 * CHOICE_BUCKETS);
    return 3 * features_a_record(model->reads);
}

/* 0 for none. An hour bounds it, since a longer one means that the student had left. */
static float log_of(double amount) {
    return amount > 0 ? logf(1 + (float)MIN(amount, 3600)) : 0;
}

static float *sum_and_count(const Model *model, const Param *table, int item, int bucket) {
    return param_row(&model->params, table, item) + 2 * bucket;
}

static void count_value(const Model *model, const Param *table, int item, int bucket, float value) {
    float *own = sum_and_count(model, table, item, bucket);
    own[0] += value;
    own[1]++;
}

/* The last row gets the mean of all, as a sum with the count 1. */
static void add_overall_mean(const Model *model, const Param *table) {
    double sum = 0, count = 1e-9;
    const float *values = param_row(&model->params, table, 0);
    for (size_t i = 0; i < (size_t)(table->rows - 1) * table->cols; i += 2) {
        sum += values[i];
        count += values[i + 1];
    }
    count_value(model, table, table->rows - 1, 0, (float)(sum / count));
}

void circumstances_measure(const Circumstances *net, Model *model, const Sample *sample) {
    const Param *tables[] = {net->durations, net->choices};
    for (int i = 0; i < COUNT_OF(tables); i++)
        if (tables[i])
            memset(param_row(&model->params, tables[i], 0), 0, param_bytes(tables[i]));
    for (int student = 0; (net->durations || net->choices) && student < sample->count; student++) {
        const Responses *history = &sample->students[student].history;
        Record overall = {0};
        for (size_t i = 0; i < history->count; i++) {
            int item = model->vocabulary.item_of.items[history->question[i]];
            if (net->durations && history->duration && history->duration[i] >= 0)
                count_value(model, net->durations, item, 0, log_of(history->duration[i]));
            if (net->choices && history->choice && history->choice[i] >= 0 && !history->correct[i])
                count_value(model, net->choices, item,
                            vocabulary_choice_bucket(&model->vocabulary, history->choice[i]),
                            record_level(&overall));
            overall.wins += history->correct[i];
            overall.fails += !history->correct[i];
        }
    }
    for (int i = 0; i < COUNT_OF(tables); i++)
        if (tables[i])
            add_overall_mean(model, tables[i]);
}

static float overall_mean(const Model *model, const Param *table) {
    return *sum_and_count(model, table, table->rows - 1, 0);
}

/* How far the item's mean lies above that of all. A training student's `own` value is left out, as
 * a new student's would be. */
static float item_effect(const Model *model, const Param *table, const Recall *recall, int bucket,
                         float own) {
    if (recall->item >= model->vocabulary.known)
        return 0;
    const float *counted = sum_and_count(model, table, recall->item, bucket);
    float training = recall->part != WHOLE_SAMPLE, count = counted[1] - training;
    return (counted[0] - training * own - count * overall_mean(model, table)) /
           (count + IMAGINED_ANSWERS);
}

static float gap_since(const Record *record, const Recall *recall) {
    return (float)CLAMP(recall->now - record->time, 0, 1e9);
}

static void add_record(const Model *model, const Recall *recall, const Record *record, float share,
                       float *features) {
    if (!record->last)
        return;
    if (model->reads & READS_TIME) {
        float gap = gap_since(record, recall);
        *features++ += share * (logf(1 + gap) - 5) / 4;
        for (int i = 0; i < SCALES; i++) {
            float kept = fast_exp(-MIN(gap / SCALE[i], 30)),
                  answers = kept * record->notes[FADED_ANSWERS + i];
            *features++ += share * kept;
            *features++ += share * logf(1 + answers) / 2;
            *features++ += share * kept * record->notes[FADED_SURPRISES + i] / (1 + answers / 4);
        }
    }
    for (int signal = 0; signal < SIGNALS; signal++) {
        if (!(model->reads & COLUMN[signal]))
            continue;
        *features++ += share * record->notes[LATEST + signal];
        *features++ += share * record->notes[RUNNING + signal];
    }
}

void circumstances_describe(const Model *model, const Recall *recall, float *features) {
    size_t each = features_a_record(model->reads);
    memset(features, 0, 3 * each * sizeof *features);
    add_record(model, recall, recall->overall, 1, features);
    for (int i = 0; i < recall->concept_count; i++)
        add_record(model, recall, recall->concepts[i], 1 / (float)recall->concept_count,
                   features + each);
    add_record(model, recall, recall->question, 1, features + 2 * each);
}

/* Each is about 1 in size, and 0 where the response does not say. */
static void read_signals(const Circumstances *net, const Model *model, const Recall *recall,
                         float signals[static SIGNALS]) {
    const Response *response = recall->response;
    if (net->durations && response->duration >= 0) {
        float own = log_of(response->duration);
        signals[DURATION] = own - overall_mean(model, net->durations);
        signals[SLOWNESS] = signals[DURATION] - item_effect(model, net->durations, recall, 0, own);
        signals[SIGNED_SLOWNESS] = response->correct ? signals[SLOWNESS] : -signals[SLOWNESS];
    }
    if (net->choices && response->choice >= 0 && !response->correct)
        signals[CHOICE] =
            3 * item_effect(model, net->choices, recall,
                            vocabulary_choice_bucket(&model->vocabulary, response->choice),
                            record_level(recall->overall));
    if (model->reads & READS_TIME && recall->overall->last)
        signals[PAUSE] = (log_of(gap_since(recall->overall, recall)) - 3) / 2;
    signals[HINTS] = log_of(response->hints);
    signals[ATTEMPTS] = log_of(response->attempts - 1);
    if (response->maximum > 0 && !isnan(response->points))
        signals[PART_MARK] =
            2 * (float)(CLAMP(response->points / response->maximum, 0, 1) - response->correct);
}

static void note(const Model *model, const Recall *recall, Record *record, const float *signals,
                 float surprise) {
    float *notes = record->notes;
    for (int i = 0; model->reads & READS_TIME && i < SCALES; i++) {
        float kept = fast_exp(-MIN(gap_since(record, recall) / SCALE[i], 30));
        notes[FADED_ANSWERS + i] = kept * notes[FADED_ANSWERS + i] + 1;
        notes[FADED_SURPRISES + i] = kept * notes[FADED_SURPRISES + i] + surprise;
    }
    float following = MAX(FOLLOWING, 1 / (float)(record_count(record) + 1));
    for (int signal = 0; signal < SIGNALS; signal++) {
        notes[LATEST + signal] = signals[signal];
        notes[RUNNING + signal] += following * (signals[signal] - notes[RUNNING + signal]);
    }
}

void circumstances_learn(const Circumstances *net, const Model *model, const Recall *recall,
                         float surprise) {
    float signals[SIGNALS] = {0};
    read_signals(net, model, recall, signals);
    note(model, recall, recall->overall, signals, surprise);
    note(model, recall, recall->question, signals, surprise);
    for (int i = 0; i < recall->concept_count; i++)
        note(model, recall, recall->concepts[i], signals, surprise);
}
