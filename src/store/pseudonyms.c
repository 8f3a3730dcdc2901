#include "store/pseudonyms.h"

#include "data/absences.h"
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

/* Puts the responses in the students' new order; `first` is already the new one. */
static bool move_responses(Log *log, const int *order, const size_t *first) {
    Arena scratch = {0};
    uint32_t *places = arena_reserve(&scratch, log->responses, sizeof *places);
    for (int s = 0; places && s < log->students.count; s++)
        for (size_t i = 0; i < first[s + 1] - first[s]; i++)
            places[log->first[order[s]] + i] = (uint32_t)(first[s] + i);
    bool ok = places && responses_scatter(&log->all, places, &scratch);
    arena_free(&scratch);
    return ok;
}

static int by_student_and_time(const void *left, const void *right) {
    const ClassMove *a = left, *b = right;
    return a->student != b->student ? a->student - b->student : a->time < b->time ? -1 : 1;
}

/* Absent students who have answered nothing are left out. */
static void renumber_lists(Log *log, const int *now) {
    int kept = 0;
    for (int i = 0; i < log->absence_count; i++) {
        Absence absence = log->absences[i];
        if (absence.student < 0)
            continue;
        absence.student = now[absence.student];
        absence.id = absence.name = log->students.text[absence.student];
        log->absences[kept++] = absence;
    }
    log->absence_count = kept;
    absences_sort(log);
    for (int i = 0; i < log->move_count; i++)
        log->moves[i].student = now[log->moves[i].student];
    if (log->move_count)
        qsort(log->moves, log->move_count, sizeof *log->moves, by_student_and_time);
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
    int *now = ARENA_NEW(&log->storage, int, count);
    if (log->storage.failed)
        return false;
    for (int s = 0; s < count; s++) {
        int was = order[s];
        log->student_name[s] = log->students.text[s];
        now[was] = s;
        group[s] = log->student_group[was];
        fold[s] = log->fold[was];
        first[s + 1] = first[s] + log->first[was + 1] - log->first[was];
    }
    if (!move_responses(log, order, first))
        return false;
    renumber_lists(log, now);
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
