/* For an answer y on n concepts, with the chance p, h = p (1 - p), and each part's variance v:
 *
 *     V = v(overall) + the sum of v(concept) / n^2        d = 1 / (1 + h V)
 *     mean += w v (y - p) d        v += drift - (w v)^2 h d        w = 1, or 1 / n for a concept
 *
 * This is not the filter of src/measure, and stored networks were trained on these very features.
 * That one keeps each concept's covariance with general ability, gives each of n concepts 1 / n of
 * an answer, takes a test in at once, and flattens p by what is unknown. This one keeps two numbers
 * a part, and predicts every answer from all those before it. */
#include "trace/parts/ability.h"

#include "base/numeric.h"

enum { MOST_RESPONSES = 12000, MOST_A_STUDENT = 300, ROUNDS = 3 };

/* The search starts here, with this step: a factor for a variance, and otherwise a term. */
static const float USUAL[FILTER_CONSTANTS] = {0.7f, 0.3f, 0.002f, 0.01f, 0, 0};
static const float STEP[FILTER_CONSTANTS] = {1.7f, 3, 4, 4, 0.15f, 0.15f};

float ability_estimate(const float *constants, const Recall *recall) {
    float sum = 0, practice = 0, count = (float)recall->concept_count;
    for (int i = 0; i < recall->concept_count; i++) {
        sum += recall->concepts[i]->notes[NOTE_BELIEF];
        practice += (float)record_count(recall->concepts[i]);
    }
    return recall->overall->notes[NOTE_BELIEF] + sum / count + constants[NOVICE] +
           constants[PRACTICE] * logf(1 + practice / count);
}

static void update_part(Record *record, float variance, float drift, float gain,
                        float information) {
    float *notes = record->notes, left = variance - notes[NOTE_SURE];
    notes[NOTE_BELIEF] += left * gain;
    notes[NOTE_SURE] = MAX(0, notes[NOTE_SURE] + left * left * information - drift);
}

void ability_update(const float *constants, const Recall *recall, float p, bool correct) {
    float share = 1 / (float)recall->concept_count;
    float variance = constants[OVERALL_VARIANCE] - recall->overall->notes[NOTE_SURE];
    for (int i = 0; i < recall->concept_count; i++)
        variance +=
            share * share * (constants[CONCEPT_VARIANCE] - recall->concepts[i]->notes[NOTE_SURE]);
    float damping = 1 / (1 + p * (1 - p) * variance);
    float gain = ((float)correct - p) * damping, information = p * (1 - p) * damping;
    update_part(recall->overall, constants[OVERALL_VARIANCE], constants[OVERALL_DRIFT], gain,
                information);
    for (int i = 0; i < recall->concept_count; i++)
        update_part(recall->concepts[i], constants[CONCEPT_VARIANCE], constants[CONCEPT_DRIFT],
                    share * gain, share * share * information);
}

typedef struct {
    const Vocabulary *vocabulary;
    const Sample *sample;
    RaschFit fit;
    StudentState state;
    bool out_of_memory;
} PriorSearch;

/* The log loss, with a unit normal prior on the steps taken from the usual values. */
static double cost_of(PriorSearch *search, const float *steps, float *constants) {
    double cost = dot(steps, steps, FILTER_CONSTANTS);
    for (int i = 0; i < FILTER_CONSTANTS; i++)
        constants[i] = USUAL[i] ? USUAL[i] * powf(STEP[i], steps[i]) : STEP[i] * steps[i];
    for (int student = 0, read = 0; student < search->sample->count && read < MOST_RESPONSES;
         student++) {
        Responses history = search->sample->students[student].history;
        student_state_clear(&search->state);
        for (int t = 0; t < MIN((int)history.count, MOST_A_STUDENT); t++, read++) {
            Recall recall = {.item = search->vocabulary->item_of.items[history.question[t]]};
            if (!student_state_recall(&search->state, search->vocabulary, true, &recall)) {
                search->out_of_memory = true;
                return cost;
            }
            float easiness = search->fit.items[recall.item][student % WHOLE_SAMPLE][FACT_EASINESS];
            float p = sigmoid(easiness + ability_estimate(constants, &recall));
            cost -= logf(MAX(1e-7f, history.correct[t] ? p : 1 - p));
            ability_update(constants, &recall, p, history.correct[t]);
            student_state_add(&recall, history.correct[t], NAN);
        }
    }
    return cost;
}

bool ability_fit(float *constants, const Vocabulary *vocabulary, const Sample *sample, RaschFit fit,
                 Error *error) {
    PriorSearch search = {vocabulary, sample, .fit = fit};
    float steps[FILTER_CONSTANTS] = {0};
    double least = cost_of(&search, steps, constants);
    for (int round = 0; round < ROUNDS; round++) {
        for (int trial = 0; trial < 2 * FILTER_CONSTANTS; trial++) {
            float *step = &steps[trial / 2], before = *step;
            *step += (trial % 2 ? -1.0f : 1.0f) / (round == ROUNDS - 1 ? 2.0f : 1.0f);
            double cost = cost_of(&search, steps, constants);
            if (cost >= least) {
                *step = before;
                continue;
            }
            least = cost;
            trial |= 1; /* the other way only leads back */
        }
    }
    cost_of(&search, steps, constants);
    student_state_free(&search.state);
    return !search.out_of_memory || error_memory(error);
}
