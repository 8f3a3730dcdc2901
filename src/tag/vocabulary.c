#include "tag/vocabulary.h"

#include "base/arena.h"

#include <stdlib.h>

enum { FEWEST_SLOTS = 256, MOST_KEYS = 1 << 28 };

bool vocabulary_reserve(Vocabulary *vocabulary, int count) {
    if (vocabulary->slots && (uint32_t)count * 2 <= vocabulary->mask)
        return true;
    uint32_t slots = FEWEST_SLOTS;
    while (count < MOST_KEYS && slots <= (uint32_t)count * 2)
        slots *= 2;
    Vocabulary grown = {NULL, slots - 1, vocabulary->count};
    if (count >= MOST_KEYS || !(grown.slots = memory_large(slots * sizeof *grown.slots)))
        return false;
    for (uint32_t i = 0; i < slots; i++)
        grown.slots[i] = (struct VocabularySlot){0, -1};
    for (uint32_t i = 0; vocabulary->slots && i <= vocabulary->mask; i++)
        if (vocabulary->slots[i].key)
            *vocabulary_slot(&grown, vocabulary->slots[i].key) = vocabulary->slots[i];
    free(vocabulary->slots);
    *vocabulary = grown;
    return true;
}

int vocabulary_add(Vocabulary *vocabulary, uint32_t key) {
    if (!vocabulary_reserve(vocabulary, vocabulary->count + 1))
        return -1;
    struct VocabularySlot *slot = vocabulary_slot(vocabulary, key);
    if (!slot->key)
        *slot = (struct VocabularySlot){key, vocabulary->count++};
    return slot->number;
}

void vocabulary_free(Vocabulary *vocabulary) {
    free(vocabulary->slots);
    *vocabulary = (Vocabulary){0};
}
