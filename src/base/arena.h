/* Memory that is freed all at once. A zeroed Arena is empty and ready.
 * A failed allocation returns NULL and sets `failed`, so one check covers a run of them. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct {
    struct ArenaBlock *blocks;
    bool failed;
} Arena;

/* As malloc, but aligned for vector loads and, when large, in huge pages: they fault in sooner and
 * are quicker to read at random. Arenas take their blocks from here. */
void *memory_large(size_t bytes);

/* Zeroed items; anything of 64 bytes or more is aligned for vector loads. */
void *arena_alloc(Arena *arena, size_t count, size_t size);
#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

/* As arena_alloc, with undefined contents. */
void *arena_reserve(Arena *arena, size_t count, size_t size);

/* A copy, followed by a zero byte. */
void *arena_copy(Arena *arena, const void *bytes, size_t size);
char *arena_text(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

/* Forgets the contents and keeps the room, so that a repeated step stops allocating. */
void arena_reset(Arena *arena);
void arena_free(Arena *arena);

static inline bool arena_ok(const Arena *arena, Error *error) {
    return !arena->failed || error_memory(error);
}
