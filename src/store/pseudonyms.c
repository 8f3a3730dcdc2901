#include "store/pseudonyms.h"

#include "store/query.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
    uint64_t hash;
    int student;
} HashedStudent;

static int by_hash(const void *left, const void *right) {
    const HashedStudent *a = left, *b = right;
    return a->hash != b->hash ? (a->hash > b->hash ? 1 : -1) : a->student - b->student;
}

/* Puts an array by response, which may be NULL, in the students' new order. */
static bool move_responses(const Log *log, const int *order, void *values, size_t size) {
    if (!values || !log->responses)
        return true;
    char *copy = reallocarray(NULL, log->responses, size), *to = values;
    if (!copy)
        return false;
    memcpy(copy, values, log->responses * size);
    for (int s = 0; s < log->students.count; s++) {
        const size_t *first = log->first + order[s];
        to = mempcpy(to, copy + first[0] * size, (first[1] - first[0]) * size);
    }
    free(copy);
    return true;
}

/* Eight digits of the hash, and a number as well where those are taken. */
static bool add_pseudonym(Names *names, uint64_t hash) {
    char name[32];
    int length = snprintf(name, sizeof name, "P%08" PRIX64, hash >> 32);
    for (int twin = 2; names_find(names, name) >= 0; twin++)
        snprintf(name + length, sizeof name - length, "-%d", twin);
    return names_add(names, name) >= 0;
}

static bool renumber(Log *log, const int *order) {
    int count = log->students.count;
    const char **group = ARENA_NEW(&log->storage, const char *, count);
    int8_t *fold = ARENA_NEW(&log->storage, int8_t, count);
    size_t *first = ARENA_NEW(&log->storage, size_t, count + 1);
    if (log->storage.failed || !move_responses(log, order, log->question, sizeof *log->question) ||
        !move_responses(log, order, log->correct, sizeof *log->correct) ||
        !move_responses(log, order, log->time, sizeof *log->time) ||
        !move_responses(log, order, log->score, sizeof *log->score))
        return false;
    for (int s = 0; s < count; s++) {
        int was = order[s];
        log->student_name[s] = log->students.text[s];
        group[s] = log->student_group[was];
        fold[s] = log->fold[was];
        first[s + 1] = first[s] + log->first[was + 1] - log->first[was];
    }
    log->student_group = group;
    log->fold = fold;
    log->first = first;
    return true;
}

int *pseudonyms_replace(Workspace *workspace, Names *ids, Arena *arena, Error *error) {
    int count = ids->count;
    int64_t key = 0;
    HashedStudent *disguises = ARENA_NEW(arena, HashedStudent, count);
    int *order = ARENA_NEW(arena, int, count);
    if (!arena_ok(arena, error) ||
        !query_integer(workspace, &key, error, "SELECT key FROM pseudonym_key", ""))
        return NULL;
    for (int s = 0; s < count; s++)
        disguises[s] =
            (HashedStudent){XXH3_64bits_withSeed(ids->text[s], strlen(ids->text[s]), key), s};
    qsort(disguises, count, sizeof *disguises, by_hash);
    names_free(ids);
    for (int s = 0; s < count; s++) {
        order[s] = disguises[s].student;
        if (!add_pseudonym(ids, disguises[s].hash)) {
            error_memory(error);
            return NULL;
        }
    }
    return order;
}

bool pseudonyms_apply(Workspace *workspace, Log *log, int *student, Error *error) {
    int followed = student ? *student : -1;
    const int *order = pseudonyms_replace(workspace, &log->students, &log->storage, error);
    for (int s = 0; order && student && s < log->students.count; s++)
        if (order[s] == followed)
            *student = s;
    return order && (renumber(log, order) || error_memory(error));
}
