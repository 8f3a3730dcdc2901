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
} Disguise;

static int by_hash(const void *left, const void *right) {
    const Disguise *a = left, *b = right;
    return a->hash != b->hash ? (a->hash > b->hash ? 1 : -1) : a->student - b->student;
}

/* Puts an array by response, which may be NULL, in the students' new order. */
static bool move_responses(const Log *log, const Disguise *order, void *values, size_t size) {
    if (!values || !log->responses)
        return true;
    char *copy = reallocarray(NULL, log->responses, size), *to = values;
    if (!copy)
        return false;
    memcpy(copy, values, log->responses * size);
    for (int s = 0; s < log->students.count; s++) {
        const size_t *first = log->first + order[s].student;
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

static bool renumber(Log *log, const Disguise *order) {
    int count = log->students.count;
    const char **group = ARENA_NEW(&log->storage, const char *, count);
    int8_t *fold = ARENA_NEW(&log->storage, int8_t, count);
    size_t *first = ARENA_NEW(&log->storage, size_t, count + 1);
    if (log->storage.failed || !move_responses(log, order, log->question, sizeof *log->question) ||
        !move_responses(log, order, log->correct, sizeof *log->correct) ||
        !move_responses(log, order, log->time, sizeof *log->time) ||
        !move_responses(log, order, log->score, sizeof *log->score))
        return false;
    names_free(&log->students);
    log->students = (Names){0};
    for (int s = 0; s < count; s++) {
        int was = order[s].student;
        if (!add_pseudonym(&log->students, order[s].hash))
            return false;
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

bool pseudonyms_apply(Workspace *workspace, Log *log, int *student, Error *error) {
    int count = log->students.count, followed = student ? *student : -1;
    int64_t key = 0;
    Disguise *order = ARENA_NEW(&log->storage, Disguise, count);
    if (!arena_ok(&log->storage, error) ||
        !query_integer(workspace, &key, error, "SELECT key FROM pseudonym_key", ""))
        return false;
    for (int s = 0; s < count; s++) {
        const char *id = log->students.text[s];
        order[s] = (Disguise){XXH3_64bits_withSeed(id, strlen(id), key), s};
    }
    qsort(order, count, sizeof *order, by_hash);
    for (int s = 0; student && s < count; s++)
        if (order[s].student == followed)
            *student = s;
    return renumber(log, order) || error_memory(error);
}
