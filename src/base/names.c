#include "base/names.h"

#include "base/buffer.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct NameSlot {
    const char *text; /* NULL: free */
    uint32_t hash;
    int number;
} NameSlot;

/* The slot that holds the string, or the free one where it belongs. */
static NameSlot *probe(const Names *names, const char *text, size_t size, uint32_t hash) {
    for (size_t at = hash;; at++) {
        NameSlot *slot = &names->slots[at & (names->slot_count - 1)];
        if (!slot->text ||
            (slot->hash == hash && !strncmp(slot->text, text, size) && !slot->text[size]))
            return slot;
    }
}

static bool grow(Names *names) {
    size_t count = names->slot_count ? names->slot_count * 2 : 64;
    NameSlot *slots = memory_large(count * sizeof *slots);
    if (!slots)
        return false;
    memset(slots, 0, count * sizeof *slots); /* a page that is read first would fault twice */
    for (size_t old = 0; old < names->slot_count; old++) {
        if (!names->slots[old].text)
            continue;
        size_t at = names->slots[old].hash & (count - 1);
        while (slots[at].text)
            at = (at + 1) & (count - 1);
        slots[at] = names->slots[old];
    }
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
    return true;
}

int names_add_sized(Names *names, const char *text, size_t size) {
    if ((size_t)names->count * 2 >= names->slot_count && !grow(names))
        return -1;
    uint32_t hash = (uint32_t)XXH3_64bits(text, size);
    NameSlot *slot = probe(names, text, size, hash);
    if (slot->text)
        return slot->number;
    const char *copy = arena_copy(&names->storage, text, size);
    if (!copy ||
        !array_reserve(&names->text, &names->capacity, names->count + 1, sizeof *names->text))
        return -1;
    names->text[names->count] = copy;
    *slot = (NameSlot){copy, hash, names->count};
    return names->count++;
}

int names_add(Names *names, const char *text) {
    return names_add_sized(names, text, strlen(text));
}

int names_find(const Names *names, const char *text) {
    if (!names->count)
        return -1;
    size_t size = strlen(text);
    const NameSlot *slot = probe(names, text, size, (uint32_t)XXH3_64bits(text, size));
    return slot->text ? slot->number : -1;
}

void names_free(Names *names) {
    free(names->text);
    free(names->slots);
    arena_free(&names->storage);
    *names = (Names){0};
}
