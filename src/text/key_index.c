#include "text/key_index.h"

#include "base/arena.h"

#include <stdlib.h>

enum { FEWEST_SLOTS = 256, MOST_KEYS = 1 << 28 };

bool key_index_reserve(KeyIndex *key_index, int count) {
    if (key_index->slots && (uint32_t)count * 2 <= key_index->mask)
        return true;
    uint32_t slots = FEWEST_SLOTS;
    while (count < MOST_KEYS && slots <= (uint32_t)count * 2)
        slots *= 2;
    KeyIndex grown = {NULL, slots - 1, key_index->count};
    if (count >= MOST_KEYS || !(grown.slots = memory_large(slots * sizeof *grown.slots)))
        return false;
    for (uint32_t i = 0; i < slots; i++)
        grown.slots[i] = (struct VocabularySlot){0, -1};
    for (uint32_t i = 0; key_index->slots && i <= key_index->mask; i++)
        if (key_index->slots[i].key)
            *key_index_slot(&grown, key_index->slots[i].key) = key_index->slots[i];
    free(key_index->slots);
    *key_index = grown;
    return true;
}

int key_index_add(KeyIndex *key_index, uint32_t key) {
    if (!key_index_reserve(key_index, key_index->count + 1))
        return -1;
    struct VocabularySlot *slot = key_index_slot(key_index, key);
    if (!slot->key)
        *slot = (struct VocabularySlot){key, key_index->count++};
    return slot->number;
}

void key_index_free(KeyIndex *key_index) {
    free(key_index->slots);
    *key_index = (KeyIndex){0};
}
