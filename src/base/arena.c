#include "base/arena.h"

#include "base/system.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* AddressSanitizer is told which bytes of a block are in use, and allocations get a gap between
 * them, or it would miss every overrun within a block. */
#ifdef KTLAB_ASAN
#include <sanitizer/asan_interface.h>
enum { GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(bytes, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(bytes, size) ((void)0)
enum { GAP = 0 };
#endif

enum { CACHE_LINE = 64, WORD = 8, SMALLEST_BLOCK = 1 << 16 };

typedef struct ArenaBlock {
    struct ArenaBlock *next;
    size_t size, used;
    char bytes[];
} ArenaBlock;

void *memory_large(size_t bytes) {
    enum { HUGE_PAGE = 2 << 20 };
    void *memory;
    bool huge = bytes >= HUGE_PAGE;
    if (posix_memalign(&memory, huge ? HUGE_PAGE : CACHE_LINE, bytes))
        return NULL;
    if (huge)
        system_prefer_huge_pages(memory, bytes);
    return memory;
}

static ArenaBlock *new_block(size_t size, ArenaBlock *next) {
    ArenaBlock *block = memory_large(sizeof *block + size);
    if (!block)
        return NULL;
    *block = (ArenaBlock){.next = next, .size = size};
    ASAN_POISON_MEMORY_REGION(block->bytes, size);
    return block;
}

static void *take(ArenaBlock *block, size_t size) {
    size_t alignment = size >= CACHE_LINE ? CACHE_LINE : WORD;
    size_t start = block->used + (-(uintptr_t)(block->bytes + block->used) & (alignment - 1));
    if (start + size > block->size)
        return NULL;
    block->used = start + size + GAP;
    ASAN_UNPOISON_MEMORY_REGION(block->bytes + start, size);
    return block->bytes + start;
}

void *arena_reserve(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX / 2) {
        void *room = arena->blocks ? take(arena->blocks, bytes) : NULL;
        if (room)
            return room;
        size_t needed = bytes + CACHE_LINE;
        ArenaBlock *block =
            new_block(needed > SMALLEST_BLOCK ? needed : SMALLEST_BLOCK, arena->blocks);
        if (block) {
            arena->blocks = block;
            return take(block, bytes);
        }
    }
    arena->failed = true;
    return NULL;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    void *room = arena_reserve(arena, count, size);
    return room ? memset(room, 0, count * size) : NULL;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    char *copy = arena_reserve(arena, size + 1, 1);
    if (!copy)
        return NULL;
    if (size)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

char *arena_text(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text));
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list measuring, printing;
    va_start(measuring, format);
    va_copy(printing, measuring);
    size_t size = (size_t)vsnprintf(NULL, 0, format, measuring) + 1;
    char *text = arena_reserve(arena, size, 1);
    if (text)
        vsnprintf(text, size, format, printing);
    va_end(printing);
    va_end(measuring);
    return text;
}

void arena_reset(Arena *arena) {
    arena->failed = false;
    if (!arena->blocks)
        return;
    arena->blocks->used = 0;
    ASAN_POISON_MEMORY_REGION(arena->blocks->bytes, arena->blocks->size);
    if (!arena->blocks->next)
        return;
    size_t total = 0;
    for (const ArenaBlock *block = arena->blocks; block; block = block->next)
        total += block->size;
    arena_free(arena);
    arena->blocks = new_block(total + total / 4, NULL);
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        ArenaBlock *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->failed = false;
}
