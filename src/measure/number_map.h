/* Finds the number that was stored under a key. Zeroed, it is empty and ready. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key;
    uint32_t generation; /* the slot is in use when this is the map's */
    int number;
} NumberSlot;

typedef struct {
    NumberSlot *slots;
    size_t size, count; /* the size is a power of two, and at least twice the count */
    uint32_t generation;
} NumberMap;

static inline NumberSlot *number_map_slot(const NumberMap *map, uint64_t key) {
    size_t at = (size_t)(key * 0x9E3779B97F4A7C15u >> 32);
    for (;; at++) {
        NumberSlot *slot = &map->slots[at & (map->size - 1)];
        if (slot->generation != map->generation || slot->key == key)
            return slot;
    }
}

/* The key's number, or -1. */
static inline int number_map_find(const NumberMap *map, uint64_t key) {
    const NumberSlot *slot = map->size ? number_map_slot(map, key) : NULL;
    return slot && slot->generation == map->generation ? slot->number : -1;
}

bool number_map_grow(NumberMap *map);

/* Where the key's number is kept, until the next call; a new key's is -1. NULL without memory. */
static inline int *number_map_place(NumberMap *map, uint64_t key) {
    if (2 * map->count >= map->size && !number_map_grow(map))
        return NULL;
    NumberSlot *slot = number_map_slot(map, key);
    if (slot->generation != map->generation) {
        *slot = (NumberSlot){key, map->generation, -1};
        map->count++;
    }
    return &slot->number;
}

/* Takes constant time, and keeps the room. */
void number_map_clear(NumberMap *map);

/* Replaces what `copy` held. False when memory ran out. */
void number_map_free(NumberMap *map);
