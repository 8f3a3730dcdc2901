#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity)
        return true;
    size_t roomy = *capacity + *capacity / 2 + 16;
    size_t count = needed > roomy ? needed : roomy;
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = reallocarray(memory, count, item_size);
    if (!memory)
        return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = count;
    return true;
}

void *buffer_extend(Buffer *buffer, size_t size) {
    if (buffer->failed ||
        !array_reserve(&buffer->bytes, &buffer->capacity, buffer->size + size + 1, 1)) {
        buffer->failed = true;
        return NULL;
    }
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
    return buffer->bytes + buffer->size - size;
}

void buffer_add(Buffer *buffer, const void *bytes, size_t size) {
    void *room = buffer_extend(buffer, size);
    if (room && size)
        memcpy(room, bytes, size);
}

void buffer_add_text(Buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    char brief[256];
    va_list first, second;
    va_start(first, format);
    va_copy(second, first);
    size_t size = (size_t)vsnprintf(brief, sizeof brief, format, first);
    char *room = buffer_extend(buffer, size);
    if (room && size < sizeof brief)
        memcpy(room, brief, size);
    else if (room)
        vsnprintf(room, size + 1, format, second);
    va_end(second);
    va_end(first);
}

void buffer_truncate(Buffer *buffer, size_t size) {
    if (size < buffer->size) {
        buffer->size = size;
        buffer->bytes[size] = '\0';
    }
}

void buffer_free(Buffer *buffer) {
    free(buffer->bytes);
    *buffer = (Buffer){0};
}
