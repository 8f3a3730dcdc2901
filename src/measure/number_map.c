#include "measure/number_map.h"

#include <stdlib.h>

bool number_map_grow(NumberMap *map) {
    size_t size = map->size ? 2 * map->size : 32;
    NumberMap next = {calloc(size, sizeof(NumberSlot)), size, map->count, 1};
    if (!next.slots)
        return false;
    for (size_t i = 0; i < map->size; i++)
        if (map->slots[i].generation == map->generation)
            *number_map_slot(&next, map->slots[i].key) =
                (NumberSlot){map->slots[i].key, next.generation, map->slots[i].number};
    free(map->slots);
    *map = next;
    return true;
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
