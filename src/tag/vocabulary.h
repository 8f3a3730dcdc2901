/* Numbers feature keys 0, 1, 2... in order of arrival. Zeroed, it is empty and ready. */
#pragma once

#include "base/buffer.h"

#include <stdint.h>

typedef struct {
    struct VocabularySlot {
        uint32_t key; /* 0: free */
        int number;
    } * slots;
    uint32_t mask;
    int count;
} Vocabulary;

/* Makes room for `count` keys in all. False when memory ran out. */
bool vocabulary_reserve(Vocabulary *vocabulary, int count);

/* The key's number, adding it when new; -1 when memory ran out. */
int vocabulary_add(Vocabulary *vocabulary, uint32_t key);
void vocabulary_free(Vocabulary *vocabulary);

/* Where a search starts. A key's lowest bits are not random. */
static inline struct VocabularySlot *vocabulary_home(const Vocabulary *vocabulary, uint32_t key) {
    return &vocabulary->slots[key >> 3 & vocabulary->mask];
}

/* The key's slot, or the free one where it belongs, whose number is -1. Needs reserved room. */
static inline struct VocabularySlot *vocabulary_slot(const Vocabulary *vocabulary, uint32_t key) {
    struct VocabularySlot *slot = vocabulary_home(vocabulary, key);
    while ((slot->key != key) & (slot->key != 0))
        slot = slot == vocabulary->slots + vocabulary->mask ? vocabulary->slots : slot + 1;
    return slot;
}
