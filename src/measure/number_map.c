#include "measure/number_map.h"

#include <stdlib.h>

static bool refill(NumberMap *map, const NumberMap *from, size_t size) {
    NumberMap next = {calloc(size, sizeof(NumberSlot)), size, from->count, 1};
    if (!next.slots)
        return false;
    for (size_t i = 0; i < from->size; i++)
        if (from->slots[i].generation == from->generation)
            *number_map_slot(&next, from->slots[i].key) =
                (NumberSlot){from->slots[i].key, next.generation, from->slots[i].number};
    free(map->slots);
    *map = next;
    return true;
}

bool number_map_grow(NumberMap *map) {
    return refill(map, map, map->size ? 2 * map->size : 32);
}

bool number_map_copy(NumberMap *copy, const NumberMap *map) {
    return refill(copy, map, map->size ? map->size : 32);
}

void number_map_clear(NumberMap *map) {
    map->count = 0;
    if (!++map->generation)
        number_map_free(map);
}

void number_map_free(NumberMap *map) {
    free(map->slots);
    *map = (NumberMap){0};
}
