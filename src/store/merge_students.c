/* Who the files' students are, and which class they are in. */
#include "base/i18n.h"
#include "base/numeric.h"
#include "data/name_search.h"
#include "store/forgotten.h"
#include "store/merge.h"
#include "store/query.h"
#include "store/student_index.h"

#include <stdlib.h>

static bool same_text(const char *a, const char *b) {
    return !strcmp(a ? a : "", b ? b : "");
}

const char *merge_hide_forgotten(Merger *merger, const char *text) {
    const Catalog *catalog = merger->catalog;
    for (size_t i = 0; text && i < merger->forgotten.count; i++) {
        ForgottenStudent gone = merger->forgotten.items[i];
        const char *id = catalog->student_ids.text[gone.student];
        const char *names[] = {catalog->students.items[gone.student].name,
                               id_is_telling(id) ? id : NULL};
        char stand_in[32];
        forgotten_stand_in(gone.former, stand_in);
        for (int n = 0; text && n < COUNT_OF(names); n++) {
            Buffer hidden = {0};
            if (names[n] && name_replace(text, names[n], stand_in, &hidden))
                text = arena_text(&merger->storage, buffer_text(&hidden));
            merger->storage.failed |= hidden.failed;
            buffer_free(&hidden);
        }
    }
    return text;
}

/* A new entry may be one that was merged into another, or forgotten. */
static bool recognise(Merger *merger, int s, Error *error) {
    Catalog *catalog = merger->catalog;
    CatalogStudent *student = &catalog->students.items[s];
    const char *id = catalog->student_ids.text[s];
    int64_t into = -1;
    int former = -1;
    if (!query_integer(merger->workspace, &into, error,
                       "SELECT student FROM student_aliases WHERE dataset = ?1 AND ((id = ?2"
                       " AND coalesce(name = ?3 COLLATE NOCASE, 1)) OR (?3 IS NULL AND name = ?2))",
                       "ltt", merger->dataset, id, student->name) ||
        (into < 0 && !forgotten_find(merger->workspace, merger->dataset, id, student->name,
                                     student->group, &former, error)))
        return false;
    if (into < 0 && former < 0)
        return true;
    merger->student_of[s] = catalog_student_numbered(catalog, into);
    merger->redirected = true;
    student->changed = false;
    return former < 0 || ARRAY_PUSH(merger->forgotten, (ForgottenStudent){s, former}) ||
           error_memory(error);
}

static bool add_move(Merger *merger, int student, double time, const char *before) {
    return !before || ARRAY_PUSH(merger->moves, (ClassMove){student, time, before});
}

/* The student's first stored time after `time`, and their last. */
static void bracket(const ResponseRows *rows, double time, double *next, double *last) {
    *next = INFINITY;
    *last = -INFINITY;
    for (size_t i = 0; i < rows->count; i++) {
        double at = rows->items[i].time;
        *next = at > time ? fmin(*next, at) : *next;
        *last = fmax(*last, at);
    }
}

static bool has_moved(const Merger *merger, int student) {
    for (size_t i = 0; i < merger->stored.moves.count; i++)
        if (merger->stored.moves.items[i].student == student)
            return true;
    return false;
}

/* A later sheet with another class is a move from its date on. An earlier one says where the
 * student was before. One of the same day, or without a date, is a correction. */
static bool follow_sheets(Merger *merger, int s, const Sighting *first, const Sighting *end,
                          Error *error) {
    CatalogStudent *student = &merger->catalog->students.items[s];
    bool known = s < (int)merger->stored.students.count, moved = has_moved(merger, s);
    const char *group = known ? merger->stored.students.items[s].group : NULL;
    ResponseRows rows = {0};
    bool ok = !known ||
              student_index_read(merger->workspace, merger->dataset, student->number, &rows, error);
    double latest = -INFINITY;
    for (const Sighting *at = first; ok && at < end; at++) {
        double next, last;
        bracket(&rows, at->time, &next, &last);
        last = fmax(last, latest);
        latest = fmax(latest, at->time);
        if (same_text(at->group, group))
            continue;
        if (at->time < last) {
            ok = moved || add_move(merger, s, next, at->group) || error_memory(error);
            moved = true;
        } else if (!merge_keeps_edit(merger, FIELD_CLASS, student->number, NULL, at->group)) {
            ok = !(at->time > last) || add_move(merger, s, at->time, group) || error_memory(error);
            group = at->group;
        }
    }
    student->group = group;
    free(rows.items);
    return ok;
}

/* Whether the dataset has the student in the class before one of their moves. */
static bool has_left(const Merger *merger, int student, const char *group) {
    for (size_t i = 0; i < merger->stored.moves.count; i++) {
        const ClassMove *move = &merger->stored.moves.items[i];
        if (move->student == student && same_text(move->before, group))
            return true;
    }
    return false;
}

/* Takes the moves that an export lists, if they are later than the student's stored ones and
 * nobody has set the class by hand. */
static bool take_listed_moves(Merger *merger) {
    const Catalog *catalog = merger->catalog, *stored = &merger->stored;
    bool ok = true;
    for (size_t i = stored->moves.count; ok && i < catalog->moves.count; i++) {
        const ClassMove *move = &catalog->moves.items[i];
        int s = merger->student_of[move->student];
        bool fresh =
            s == move->student &&
            !merge_file_value(merger, FIELD_CLASS, catalog->students.items[s].number, NULL);
        for (size_t k = 0; fresh && k < stored->moves.count; k++)
            fresh = stored->moves.items[k].student != s || stored->moves.items[k].time < move->time;
        ok = !fresh || add_move(merger, s, move->time, move->before);
    }
    return ok;
}

static bool gains_move(const Merger *merger, int student) {
    for (size_t i = 0; i < merger->moves.count; i++)
        if (merger->moves.items[i].student == student)
            return true;
    return false;
}

static int by_student_and_time(const void *left, const void *right) {
    const Sighting *a = left, *b = right;
    double first = isnan(a->time) ? INFINITY : a->time,
           second = isnan(b->time) ? INFINITY : b->time;
    return a->student != b->student ? a->student - b->student : (first > second) - (first < second);
}

static bool merge_class(Merger *merger, int s, const Sighting *first, const Sighting *end,
                        Error *error) {
    CatalogStudent *student = &merger->catalog->students.items[s];
    const CatalogStudent *stored =
        s < (int)merger->stored.students.count ? &merger->stored.students.items[s] : NULL;
    bool differs = false, listed = true; /* a class list has the last word */
    for (const Sighting *at = first; at < end; at++) {
        differs |= !same_text(at->group, stored ? stored->group : student->group);
        listed &= !same_text(at->group, student->group);
    }
    if (differs && !listed)
        return follow_sheets(merger, s, first, end, error);
    if (!stored || same_text(student->group, stored->group))
        return true;
    /* A log or an export from before a move does not move the student back. */
    bool outdated = merger->parts.count && first == end && has_left(merger, s, student->group) &&
                    !gains_move(merger, s);
    if (outdated || merge_keeps_edit(merger, FIELD_CLASS, student->number, NULL, student->group))
        student->group = stored->group;
    return true;
}

/* Leaves `changed` set only where there is something to save. */
static void compare_with_stored(Merger *merger) {
    Catalog *catalog = merger->catalog;
    int moved = 0;
    for (size_t s = 0; s < catalog->students.count; s++) {
        CatalogStudent *student = &catalog->students.items[s];
        if (s < merger->stored.students.count) {
            const CatalogStudent *stored = &merger->stored.students.items[s];
            bool same_class = same_text(student->group, stored->group);
            moved += stored->group && !same_class;
            student->changed = !same_class || !same_text(student->name, stored->name) ||
                               student->fold != stored->fold;
            merger->rewrites |= student->changed;
        }
        merger->report->changes |= student->changed;
    }
    merger->rewrites |= merger->moves.count > 0;
    if (moved)
        merge_note(merger, _("Students who are now in another class: %d"), moved);
}

bool merge_students(Merger *merger, Error *error) {
    int count = (int)merger->catalog->students.count;
    int64_t renamed = 0;
    merger->student_of = ARENA_NEW(&merger->storage, int, count);
    bool ok = arena_ok(&merger->storage, error) &&
              query_integer(merger->workspace, &renamed, error,
                            "SELECT 1 FROM student_aliases WHERE dataset = ?1"
                            " UNION ALL SELECT 1 FROM forgotten WHERE dataset = ?1",
                            "l", merger->dataset);
    const Sighting *sightings = merger->sightings.items;
    size_t next = 0, sighted = merger->sightings.count;
    if (sighted)
        qsort(merger->sightings.items, sighted, sizeof *sightings, by_student_and_time);
    for (int s = 0; ok && s < count; s++) {
        merger->student_of[s] = s;
        ok = !renamed || s < (int)merger->stored.students.count || recognise(merger, s, error);
    }
    ok = ok && (take_listed_moves(merger) || error_memory(error));
    for (int s = 0; ok && s < count; s++) {
        size_t first = next;
        while (next < sighted && sightings[next].student == s)
            next++;
        ok =
            merger->student_of[s] != s || merge_class(merger, s, sighted ? sightings + first : NULL,
                                                      sighted ? sightings + next : NULL, error);
    }
    if (ok)
        compare_with_stored(merger);
    return ok;
}
