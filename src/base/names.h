/* Numbers distinct strings 0, 1, 2... in order of arrival. Zeroed, it is empty and ready. */
#pragma once

#include "base/arena.h"

typedef struct {
    const char **text; /* by number */
    int count;
    size_t capacity, slot_count;
    struct NameSlot *slots;
    Arena storage;
} Names;

/* The string's number, adding it when new; -1 when memory ran out. */
int names_add(Names *names, const char *text);
int names_add_sized(Names *names, const char *text, size_t size);

/* The string's number, or -1. */
int names_find(const Names *names, const char *text);
void names_free(Names *names);
