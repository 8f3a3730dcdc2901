#include "trace/tally.h"

#include "base/numeric.h"

#include <stdlib.h>

enum { FIRST_SLOTS = 256 };

typedef struct TallySlot {
    int key;
    int record; /* counted from 1; 0: the slot is free */
} Slot;

void tally_clear(Tally *tally) {
    tally->overall = (Record){0};
    tally->records.count = tally->slots.count = 0;
}

void tally_free(Tally *tally) {
    free(tally->records.items);
    free(tally->slots.items);
}

static Slot *slot_after(const Tally *tally, int key, size_t collisions) {
    size_t hash = (uint32_t)key * 0x9e3779b97f4a7c15u >> 32;
    return &tally->slots.items[(hash + collisions) & (tally->slots.count - 1)];
}

static Slot *slot_of(const Tally *tally, int key) {
    for (size_t collisions = 0;; collisions++) {
        Slot *slot = slot_after(tally, key, collisions);
        if (!slot->record || slot->key == key)
            return slot;
    }
}

static bool make_room(Tally *tally) {
    size_t needed = tally->records.count + MOST_RECALLED_CONCEPTS + 1;
    if (needed > tally->records.capacity &&
        !array_reserve(&tally->records.items, &tally->records.capacity, needed, sizeof(Record)))
        return false;
    if (2 * needed <= tally->slots.count)
        return true;
    size_t slots = MAX((size_t)FIRST_SLOTS, 2 * tally->slots.count);
    if (!array_reserve(&tally->slots.items, &tally->slots.capacity, slots, sizeof(Slot)))
        return false;
    tally->slots.count = slots;
    memset(tally->slots.items, 0, slots * sizeof(Slot));
    for (size_t i = 0; i < tally->records.count; i++) {
        int key = tally->records.items[i].key;
        *slot_of(tally, key) = (Slot){key, (int)i + 1};
    }
    return true;
}

static Record *find(Tally *tally, int key, bool create) {
    Slot *slot = slot_of(tally, key);
    if (!slot->record && create) {
        tally->records.items[tally->records.count] = (Record){.key = key};
        *slot = (Slot){key, (int)++tally->records.count};
    }
    return slot->record ? &tally->records.items[slot->record - 1] : &tally->blank;
}

bool tally_recall(Tally *tally, const Syllabus *syllabus, bool answered, Recall *recall) {
    if (!make_room(tally))
        return false;
    Numbers concepts = syllabus_concepts(syllabus, recall->item);
    recall->overall = &tally->overall;
    recall->question = find(tally, ~recall->item, answered);
    recall->concept = concepts.at;
    recall->concept_count = MIN(concepts.count, MOST_RECALLED_CONCEPTS);
    for (int i = 0; i < recall->concept_count; i++)
        recall->concepts[i] = find(tally, concepts.at[i], answered);
    return true;
}

void tally_prefetch(const Tally *tally, const Syllabus *syllabus, const int *questions, int count) {
    enum { LINKS = 3 };
    if (count < LINKS || !tally->slots.count)
        return;
    const int *item_of = syllabus->item_of.items;
    __builtin_prefetch(&item_of[questions[2]]);
    __builtin_prefetch(&syllabus->concept_first.items[item_of[questions[1]]]);
    __builtin_prefetch(syllabus_concepts(syllabus, item_of[questions[0]]).at);
    __builtin_prefetch(&tally->records.items[tally->records.count].time);
    __builtin_prefetch(slot_after(tally, ~item_of[questions[0]], 0));
}

static void record_add(Record *record, bool correct, int position, double time) {
    record->pause = record->last ? (float)(time - record->time) : 0;
    record->wins += correct;
    record->fails += !correct;
    record->streak = correct ? MAX(record->streak, 0) + 1 : MIN(record->streak, 0) - 1;
    record->last = position;
    record->time = time;
}

void tally_add(const Recall *recall, bool correct, double time) {
    int position = recall->overall->last + 1;
    record_add(recall->overall, correct, position, time);
    record_add(recall->question, correct, position, time);
    for (int i = 0; i < recall->concept_count; i++)
        record_add(recall->concepts[i], correct, position, time);
}

/* 0 for an unknown time. */
static float time_feature(float seconds) {
    return seconds > 0 ? logf(1 + seconds) / 8 : 0;
}

static float level(const Record *record) {
    return 2 * (float)(record->wins - record->fails) / (float)(record_count(record) + 2);
}

void recall_practice(const Recall *recall, float *features) {
    const Record *overall = recall->overall;
    memset(features, 0, PRACTICE_FEATURES * sizeof *features);
    float share = 1 / (float)recall->concept_count;
    for (int i = 0; i < recall->concept_count; i++) {
        const Record *record = recall->concepts[i];
        if (!record->last)
            continue;
        features[PRACTICE_WINS] += share * logf((float)(1 + record->wins)) / 2;
        features[PRACTICE_FAILS] += share * logf((float)(1 + record->fails)) / 2;
        features[PRACTICE_LEVEL] += share * level(record);
        features[PRACTICE_LAST] += share * record_last_answer(record);
        features[PRACTICE_SEEN] += share;
        features[PRACTICE_GAP] += share * logf((float)(1 + overall->last - record->last)) / 2;
        features[PRACTICE_TIME_GAP] += share * time_feature((float)(overall->time - record->time));
    }
    features[PRACTICE_OVERALL_LEVEL] = level(overall);
    features[PRACTICE_POSITION] = logf((float)(1 + overall->last)) / 2 - 1;
    features[PRACTICE_PAUSE] = time_feature(overall->pause);
}
