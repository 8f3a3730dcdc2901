/* Growing bytes and growing arrays. Zeroed, each is empty and ready. */
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct {
    char *bytes; /* followed by a zero byte; NULL until something is added */
    size_t size, capacity;
    bool failed; /* memory ran out; later additions are dropped */
} Buffer;

/* Adds `size` undefined bytes and returns them, or NULL. */
void *buffer_extend(Buffer *buffer, size_t size);
void buffer_add(Buffer *buffer, const void *bytes, size_t size);
void buffer_add_text(Buffer *buffer, const char *text);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_truncate(Buffer *buffer, size_t size);
void buffer_free(Buffer *buffer);

static inline const char *buffer_text(const Buffer *buffer) {
    return buffer->bytes ? buffer->bytes : "";
}

static inline bool buffer_ok(const Buffer *buffer, Error *error) {
    return !buffer->failed || error_memory(error);
}

/* Grows the heap array whose pointer is at `items` to hold `needed`. Unchanged on failure. */
bool array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be bracketed */          \
        size_t count, capacity;                                                                    \
    }

/* Appends a value to an ARRAY; false when memory ran out. Release with free(array.items). */
#define ARRAY_PUSH(array, ...)                                                                     \
    (((array).count < (array).capacity ||                                                          \
      array_reserve(&(array).items, &(array).capacity, (array).count + 1,                          \
                    sizeof *(array).items)) &&                                                     \
     ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
