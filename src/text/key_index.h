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
} KeyIndex;

/* Makes room for `count` keys in all. False when memory ran out. */
bool key_index_reserve(KeyIndex *key_index, int count);

/* The key's number, adding it when new; -1 when memory ran out. */
int key_index_add(KeyIndex *key_index, uint32_t key);
void key_index_free(KeyIndex *key_index);

/* Where a search starts. A key's lowest bits are not random. */
static inline struct VocabularySlot *key_index_home(const KeyIndex *key_index, uint32_t key) {
    return &key_index->slots[key >> 3 & key_index->mask];
}

/* The key's slot, or the free one where it belongs, whose number is -1. Needs reserved room. */
static inline struct VocabularySlot *key_index_slot(const KeyIndex *key_index, uint32_t key) {
    struct VocabularySlot *slot = key_index_home(key_index, key);
    while ((slot->key != key) & (slot->key != 0))
        slot = slot == key_index->slots + key_index->mask ? key_index->slots : slot + 1;
    return slot;
}
