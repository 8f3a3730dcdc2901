#include "trace/student_state.h"

#include "base/numeric.h"

#include <stdlib.h>

enum { FIRST_SLOTS = 256 };

typedef struct RecordSlot {
    int key;
    int record; /* counted from 1; 0: the slot is free */
} Slot;

void student_state_clear(StudentState *state) {
    state->overall = (Record){0};
    state->records.count = state->slots.count = 0;
}

void student_state_free(StudentState *state) {
    free(state->records.bytes);
    free(state->slots.items);
}

static Slot *slot_after(const StudentState *state, int key, size_t collisions) {
    size_t hash = (uint32_t)key * 0x9e3779b97f4a7c15u >> 32;
    return &state->slots.items[(hash + collisions) & (state->slots.count - 1)];
}

static Slot *slot_of(const StudentState *state, int key) {
    for (size_t collisions = 0;; collisions++) {
        Slot *slot = slot_after(state, key, collisions);
        if (!slot->record || slot->key == key)
            return slot;
    }
}

static bool make_room(StudentState *state) {
    size_t needed = state->records.count + MOST_RECALLED_CONCEPTS + 2; /* the last is never used */
    if (needed > state->records.capacity &&
        !array_reserve(&state->records.bytes, &state->records.capacity, needed,
                       student_state_record_size(state)))
        return false;
    if (2 * needed <= state->slots.count)
        return true;
    size_t slots = MAX((size_t)FIRST_SLOTS, 2 * state->slots.count);
    if (!array_reserve(&state->slots.items, &state->slots.capacity, slots, sizeof(Slot)))
        return false;
    state->slots.count = slots;
    memset(state->slots.items, 0, slots * sizeof(Slot));
    for (size_t i = 0; i < state->records.count; i++) {
        int key = student_state_record(state, i)->key;
        *slot_of(state, key) = (Slot){key, (int)i + 1};
    }
    return true;
}

static Record *find(StudentState *state, int key, bool create) {
    Slot *slot = slot_of(state, key);
    if (!slot->record && create) {
        Record *record = student_state_record(state, state->records.count);
        memset(record, 0, offsetof(Record, notes) + USUAL_NOTES * sizeof(float));
        if (state->all_notes)
            memset(record->notes + USUAL_NOTES, 0, (RECORD_NOTES - USUAL_NOTES) * sizeof(float));
        record->key = key;
        *slot = (Slot){key, (int)++state->records.count};
    }
    return slot->record ? student_state_record(state, slot->record - 1) : &state->blank;
}

bool student_state_recall(StudentState *state, const Vocabulary *vocabulary, bool answered,
                          Recall *recall) {
    if (!make_room(state))
        return false;
    Numbers concepts = vocabulary_concepts(vocabulary, recall->item);
    recall->overall = &state->overall;
    recall->question = find(state, ~recall->item, answered);
    recall->concept = concepts.at;
    recall->concept_count = MIN(concepts.count, MOST_RECALLED_CONCEPTS);
    for (int i = 0; i < recall->concept_count; i++)
        recall->concepts[i] = find(state, concepts.at[i], answered);
    return true;
}

bool student_state_save(StudentState *state, const Vocabulary *vocabulary, int item,
                        SavedRecords *saved) {
    Recall recall = {.item = item};
    *saved = (SavedRecords){state->records.count, .overall = state->overall};
    if (!student_state_recall(state, vocabulary, false, &recall))
        return false;
    for (int i = 0; i <= recall.concept_count; i++) {
        const Record *record = i ? recall.concepts[i - 1] : recall.question;
        if (record != &state->blank)
            memcpy(&saved->records[saved->count++], record, student_state_record_size(state));
    }
    return true;
}

/* Slots are filled in the order of the records, so freeing the latest first breaks no chain. */
void student_state_restore(StudentState *state, const SavedRecords *saved) {
    for (; state->records.count > saved->record_count; state->records.count--)
        slot_of(state, student_state_record(state, state->records.count - 1)->key)->record = 0;
    for (const Record *record = saved->records; record < saved->records + saved->count; record++)
        memcpy(find(state, record->key, false), record, student_state_record_size(state));
    state->overall = saved->overall;
}

void student_state_prefetch(const StudentState *state, const Vocabulary *vocabulary,
                            const int *questions, int count) {
    enum { LINKS = 3 };
    if (count < LINKS || !state->slots.count)
        return;
    const int *item_of = vocabulary->item_of.items;
    __builtin_prefetch(&item_of[questions[2]]);
    __builtin_prefetch(&vocabulary->concept_first.items[item_of[questions[1]]]);
    __builtin_prefetch(vocabulary_concepts(vocabulary, item_of[questions[0]]).at);
    __builtin_prefetch(&student_state_record(state, state->records.count)->time);
    __builtin_prefetch(slot_after(state, ~item_of[questions[0]], 0));
}

static void record_add(Record *record, bool correct, int position, double time) {
    record->pause = record->last ? (float)(time - record->time) : 0;
    record->wins += correct;
    record->fails += !correct;
    record->streak = correct ? MAX(record->streak, 0) + 1 : MIN(record->streak, 0) - 1;
    record->last = position;
    record->time = time;
}

void student_state_add(const Recall *recall, bool correct, double time) {
    int position = recall->overall->last + 1;
    record_add(recall->overall, correct, position, time);
    record_add(recall->question, correct, position, time);
    for (int i = 0; i < recall->concept_count; i++)
        record_add(recall->concepts[i], correct, position, time);
}

/* 0 for an unknown time. */
static float time_feature(float seconds) {
    return seconds > 0 ? logf(1 + MIN(seconds, 1e12f)) / 8 : 0;
}

void recall_practice(const Recall *recall, float *features) {
    const Record *overall = recall->overall;
    memset(features, 0, PRACTICE_FEATURES * sizeof *features);
    bool timed = overall->last && !isnan(recall->now);
    double now = timed ? recall->now : overall->time;
    float share = 1 / (float)recall->concept_count;
    for (int i = 0; i < recall->concept_count; i++) {
        const Record *record = recall->concepts[i];
        if (!record->last)
            continue;
        features[PRACTICE_WINS] += share * logf((float)(1 + record->wins)) / 2;
        features[PRACTICE_FAILS] += share * logf((float)(1 + record->fails)) / 2;
        features[PRACTICE_LEVEL] += share * record_level(record);
        features[PRACTICE_LAST] += share * record_last_answer(record);
        features[PRACTICE_SEEN] += share;
        features[PRACTICE_GAP] += share * logf((float)(1 + overall->last - record->last)) / 2;
        features[PRACTICE_TIME_GAP] += share * time_feature((float)(now - record->time));
    }
    features[PRACTICE_OVERALL_LEVEL] = record_level(overall);
    features[PRACTICE_POSITION] = logf((float)(1 + overall->last)) / 2 - 1;
    features[PRACTICE_PAUSE] = time_feature(timed ? (float)(now - overall->time) : overall->pause);
}
