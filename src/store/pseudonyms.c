#include "store/pseudonyms.h"

#include "data/absences.h"
#include "data/name_search.h"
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

/* The students as titles may name them. */
typedef struct {
    Names ids; /* the real ones */
    const char **names;
    Names pseudonyms; /* in their own order */
    const int *order; /* by pseudonym: the student */
    Arena *arena;
} Disguises;

static bool copy_names(const Names *from, Names *to) {
    for (int i = 0; i < from->count; i++)
        if (names_add(to, from->text[i]) < 0)
            return false;
    return true;
}

static bool make_disguises(Workspace *workspace, Disguises *disguises, Error *error) {
    return (copy_names(&disguises->ids, &disguises->pseudonyms) || error_memory(error)) &&
           (disguises->order =
                pseudonyms_replace(workspace, &disguises->pseudonyms, disguises->arena, error));
}

/* The same pointer if it names nobody. */
static const char *disguise_title(const Disguises *disguises, const char *title) {
    Buffer hidden = {0};
    for (int p = 0; p < disguises->ids.count && !disguises->arena->failed; p++) {
        const char *id = disguises->ids.text[disguises->order[p]];
        const char *names[] = {disguises->names[disguises->order[p]], id};
        for (int i = 0; title && i < COUNT_OF(names); i++) {
            buffer_truncate(&hidden, 0);
            if (names[i] && (strcmp(names[i], id) != 0 || id_is_telling(id)) &&
                name_may_be_in(title, names[i]) &&
                name_replace(title, names[i], disguises->pseudonyms.text[p], &hidden))
                title = arena_text(disguises->arena, buffer_text(&hidden));
        }
    }
    disguises->arena->failed |= hidden.failed;
    buffer_free(&hidden);
    return title;
}

/* Puts the new title at the start of the question's id, where the old one was. */
static bool add_retitled(Names *ids, const char *id, const char *old_title, const char *title) {
    Buffer retitled = {0};
    buffer_printf(&retitled, "%s%s", title, id + strnlen(id, strlen(old_title)));
    int count = ids->count, index = -1;
    while (!retitled.failed && (index = names_add(ids, buffer_text(&retitled))) >= 0 &&
           index < count)
        buffer_add_text(&retitled, "'"); /* two titles spelt one name in two ways */
    buffer_free(&retitled);
    return index == count;
}

static void replace_names(Names *names, Names replacement) {
    names_free(names);
    *names = replacement;
}

static bool disguise_log_titles(Log *log, const Disguises *disguises) {
    const char **before = ARENA_NEW(&log->storage, const char *, log->assessment_count);
    bool any = false, ok = before;
    for (int a = 0; ok && a < log->assessment_count; a++) {
        before[a] = log->assessments[a].name;
        log->assessments[a].name = disguise_title(disguises, before[a]);
        ok = log->assessments[a].name;
        any |= log->assessments[a].name != before[a];
    }
    Names ids = {0};
    for (int q = 0; ok && any && q < log->questions.count; q++) {
        int a = log->assessment[q];
        ok = add_retitled(&ids, log->questions.text[q], a < 0 ? "" : before[a],
                          a < 0 ? "" : log->assessments[a].name);
    }
    if (any)
        replace_names(&log->questions, ids);
    return ok && !log->storage.failed;
}

bool pseudonyms_apply(Workspace *workspace, Log *log, int *student, Error *error) {
    int followed = student ? *student : -1;
    Disguises disguises = {log->students, log->student_name, .arena = &log->storage};
    bool ok = make_disguises(workspace, &disguises, error) &&
              (disguise_log_titles(log, &disguises) || error_memory(error));
    replace_names(&log->students, disguises.pseudonyms);
    for (int s = 0; ok && student && s < log->students.count; s++)
        if (disguises.order[s] == followed)
            *student = s;
    return ok && (renumber(log, disguises.order) || error_memory(error));
}

static bool disguise_catalog(Catalog *catalog, const Disguises *disguises, const int *rank) {
    Names titles = {0}, questions = {0}, students = {0};
    const Names *before = &catalog->assessment_names;
    bool ok = true;
    for (int a = 0; ok && a < before->count; a++) {
        const char *title = disguise_title(disguises, before->text[a]);
        ok = title && add_retitled(&titles, "", "", title);
    }
    for (int q = 0; ok && q < catalog->question_ids.count; q++) {
        int a = catalog->questions.items[q].assessment;
        bool titled = a >= 0 && a < titles.count;
        ok = add_retitled(&questions, catalog->question_ids.text[q], titled ? before->text[a] : "",
                          titled ? titles.text[a] : "");
    }
    for (int s = 0; ok && s < catalog->student_ids.count; s++) {
        catalog->students.items[s].name = NULL;
        ok = names_add(&students, disguises->pseudonyms.text[rank[s]]) >= 0;
    }
    replace_names(&catalog->assessment_names, titles);
    replace_names(&catalog->question_ids, questions);
    replace_names(&catalog->student_ids, students);
    return ok && !catalog->storage.failed;
}

static int *rank_catalog(Workspace *workspace, Catalog *catalog, bool disguised, Error *error) {
    int count = catalog->student_ids.count, *rank = ARENA_NEW(&catalog->storage, int, count);
    Disguises disguises = {catalog->student_ids, ARENA_NEW(&catalog->storage, const char *, count),
                           .arena = &catalog->storage};
    bool ok = arena_ok(&catalog->storage, error) && make_disguises(workspace, &disguises, error);
    for (int s = 0; ok && s < count; s++) {
        rank[disguises.order[s]] = s;
        disguises.names[s] = catalog->students.items[s].name;
    }
    ok = ok && (!disguised || disguise_catalog(catalog, &disguises, rank) || error_memory(error));
    names_free(&disguises.pseudonyms);
    return ok ? rank : NULL;
}

int *pseudonyms_catalog(Workspace *workspace, Catalog *catalog, Error *error) {
    return rank_catalog(workspace, catalog, true, error);
}

int *pseudonyms_rank(Workspace *workspace, Catalog *catalog, Error *error) {
    return rank_catalog(workspace, catalog, false, error);
}
