#include "trace/parts/evidence.h"

#include "base/numeric.h"

enum { DECAYS = 4 };
static const float DECAY[DECAYS] = {0.5f, 0.8f, 0.95f, 1};

/* A record's further notes. */
enum {
    RESIDUALS = FILTER_NOTES, /* decayed sums of answer minus the average student's chance */
    INFORMATION = RESIDUALS + DECAYS,
    SURPRISE = INFORMATION + DECAYS, /* the last answer minus this student's chance */
    FIRST,                           /* the first such surprise */
    EASE,                            /* of the recent questions */
};
_Static_assert(EASE + 1 == EVIDENCE_NOTES && EASE + 1 <= USUAL_NOTES,
               "the header counts the notes");

static float *add_record(float *features, const Record *record, float share) {
    for (int i = 0; i < DECAYS; i++)
        *features++ += share * record->notes[RESIDUALS + i] / (1 + record->notes[INFORMATION + i]);
    *features++ += share * record->notes[NOTE_BELIEF];
    *features++ += share * record->notes[NOTE_SURE] * 2;
    *features++ += share * record->notes[SURPRISE];
    *features++ += share * 0.5f * record->notes[EASE];
    *features++ += share * record->notes[FIRST];
    *features++ += share * (float)CLAMP(record->streak, -5, 5) / 3;
    return features;
}

void evidence_describe(const float *filter, const Recall *recall,
                       float features[EVIDENCE_FEATURES]) {
    const Record *overall = recall->overall, *question = recall->question;
    float share = 1 / (float)recall->concept_count;
    memset(features, 0, EVIDENCE_FEATURES * sizeof *features);
    float *concepts = add_record(features + 1, overall, 1), *next = concepts, same = 0,
          mastered = 0;
    features[EVIDENCE_ABILITY] = ability_estimate(filter, recall);
    for (int i = 0; i < recall->concept_count; i++) {
        const Record *concept = recall->concepts[i];
        next = add_record(concepts, concept, share);
        same += share * (float)(concept->last && concept->last == overall->last);
        mastered += share * (float)(concept->streak >= 3);
    }
    recall_practice(recall, next);
    next += PRACTICE_FEATURES;
    *next++ = same;
    *next++ = same * overall->notes[SURPRISE];
    *next++ = mastered;
    *next++ = record_last_answer(overall);
    if (!question->last)
        return;
    *next++ = record_last_answer(question);
    *next++ = question->notes[SURPRISE];
    *next++ = logf((float)(1 + overall->last - question->last)) / 4;
    *next++ = logf((float)(1 + record_count(question)));
    *next =
        question->notes[RESIDUALS + DECAYS - 1] / (1 + question->notes[INFORMATION + DECAYS - 1]);
}

static void note(Record *record, float easiness, float p, float y, float surprise) {
    float *notes = record->notes;
    for (int i = 0; i < DECAYS; i++) {
        notes[RESIDUALS + i] = DECAY[i] * notes[RESIDUALS + i] + y - p;
        notes[INFORMATION + i] = DECAY[i] * notes[INFORMATION + i] + p * (1 - p);
    }
    notes[SURPRISE] = surprise;
    notes[EASE] += (easiness - notes[EASE]) * (record->last ? 0.2f : 1);
    if (!record->last)
        notes[FIRST] = surprise;
}

void evidence_learn(const float *filter, const Recall *recall, float easiness,
                    const float *features, bool correct) {
    float y = correct, usual = sigmoid(easiness),
          p = sigmoid(easiness + features[EVIDENCE_ABILITY]);
    ability_update(filter, recall, p, correct);
    note(recall->overall, easiness, usual, y, y - p);
    note(recall->question, easiness, usual, y, y - p);
    for (int i = 0; i < recall->concept_count; i++)
        note(recall->concepts[i], easiness, usual, y, y - p);
}

void evidence_outcome(float easiness, const float *features, bool correct,
                      float outcome[OUTCOME_FEATURES]) {
    float y = correct;
    outcome[0] = 2 * y - 1;
    outcome[1] = 2 * (y - sigmoid(easiness));
    outcome[2] = 2 * (y - sigmoid(easiness + features[EVIDENCE_ABILITY]));
}
