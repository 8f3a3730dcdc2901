#include "data/absences.h"

#include "base/buffer.h"
#include "base/numeric.h"

#include <stdlib.h>

typedef struct {
    Log *log;
    /* Assessment a was sat by sitter[first[a]] up to sitter[first[a + 1]]. */
    size_t *first;
    int *sitter;
    /* By student: the first assessment that they sat, and the last found sat or missed so far. */
    int *joined, *settled;
    Names classes;
    int *class_of;   /* by student, on the day */
    int *size, *sat; /* by class: those who had joined, and those of them who sat it */
    ARRAY(Absence) found;
} AbsenceFinder;

/* Calls for each pair of an assessment and a student who sat it: to count them, then to list them.
 */
static void list_sitters(AbsenceFinder *finder, int *last_sitter) {
    const Log *log = finder->log;
    memset(last_sitter, -1, log->assessment_count * sizeof *last_sitter);
    for (int s = 0; s < log->students.count; s++)
        for (size_t i = log->first[s]; i < log->first[s + 1]; i++) {
            int a = log->assessment[log->question[i]];
            if (a < 0 || last_sitter[a] == s)
                continue;
            last_sitter[a] = s;
            if (finder->sitter)
                finder->sitter[finder->first[a + 1]++] = s;
            else
                finder->first[a + 2]++;
        }
}

static bool prepare(AbsenceFinder *finder, Arena *scratch) {
    const Log *log = finder->log;
    int tests = log->assessment_count, students = log->students.count;
    int *last_sitter = ARENA_NEW(scratch, int, tests);
    finder->first = ARENA_NEW(scratch, size_t, tests + 2);
    finder->joined = ARENA_NEW(scratch, int, students);
    finder->settled = ARENA_NEW(scratch, int, students);
    finder->class_of = ARENA_NEW(scratch, int, students);
    finder->size = ARENA_NEW(scratch, int, students + log->move_count);
    finder->sat = ARENA_NEW(scratch, int, students + log->move_count);
    if (scratch->failed)
        return false;
    list_sitters(finder, last_sitter);
    for (int a = 0; a < tests; a++)
        finder->first[a + 2] += finder->first[a + 1];
    if (!(finder->sitter = ARENA_NEW(scratch, int, finder->first[tests + 1])))
        return false;
    list_sitters(finder, last_sitter);
    for (int s = 0; s < students; s++) {
        finder->joined[s] = finder->settled[s] = -1;
        if ((finder->class_of[s] = names_add(&finder->classes, log->student_group[s])) < 0)
            return false;
    }
    return true;
}

static bool follow_moves(AbsenceFinder *finder, double time) {
    const Log *log = finder->log;
    for (int i = 0; i < log->move_count; i++) {
        int s = log->moves[i].student, joined = finder->joined[s] >= 0;
        int class = names_add(&finder->classes, log_class_at(log, s, time));
        if (class < 0)
            return false;
        finder->size[finder->class_of[s]] -= joined;
        finder->size[finder->class_of[s] = class] += joined;
    }
    return true;
}

static bool add_absence(AbsenceFinder *finder, Absence absence) {
    int s = absence.student;
    if (s >= 0 && finder->settled[s] == absence.assessment)
        return true;
    if (s >= 0) {
        const Log *log = finder->log;
        finder->settled[s] = absence.assessment;
        absence.id = log->students.text[s];
        absence.name = log->student_name[s];
        absence.group = log_class_at(log, s, log->assessments[absence.assessment].time);
    }
    return ARRAY_PUSH(finder->found, absence);
}

/* Those who had joined a class of which most sat the assessment. */
static bool add_unlisted(AbsenceFinder *finder, int a) {
    const int *first = finder->sitter + finder->first[a],
              *end = finder->sitter + finder->first[a + 1];
    for (const int *s = first; s < end; s++) {
        int class = finder->class_of[*s];
        finder->settled[*s] = a;
        finder->sat[class]++;
        if (finder->joined[*s] < 0) {
            finder->joined[*s] = a;
            finder->size[class]++;
        }
    }
    bool any = false, ok = true;
    for (const int *s = first; s < end; s++) {
        int class = finder->class_of[*s];
        any |= 2 * finder->sat[class] > finder->size[class] &&
               finder->sat[class] < finder->size[class];
    }
    for (int s = 0; ok && any && s < finder->log->students.count; s++) {
        int class = finder->class_of[s];
        if (finder->joined[s] >= 0 && 2 * finder->sat[class] > finder->size[class])
            ok = add_absence(finder, (Absence){a, .student = s});
    }
    for (const int *s = first; s < end; s++)
        finder->sat[finder->class_of[*s]] = 0;
    return ok;
}

static int in_order(const void *left, const void *right) {
    const Absence *a = left, *b = right;
    if (a->assessment != b->assessment)
        return a->assessment - b->assessment;
    return a->student >= 0 || b->student >= 0 ? a->student - b->student : strcmp(a->id, b->id);
}

void absences_sort(Log *log) {
    if (log->absence_count)
        qsort(log->absences, log->absence_count, sizeof *log->absences, in_order);
}

bool absences_find(Log *log, const Absence *listed, size_t count, Arena *scratch) {
    if (!log->assessment_count)
        return true;
    AbsenceFinder finder = {.log = log};
    Absence *sorted = arena_copy(scratch, listed, count * sizeof *listed);
    bool ok = sorted && prepare(&finder, scratch);
    if (ok)
        qsort(sorted, count, sizeof *sorted, in_order);
    size_t next = 0;
    for (int a = 0; ok && a < log->assessment_count; a++) {
        ok = follow_moves(&finder, log->assessments[a].time) && add_unlisted(&finder, a);
        for (; ok && next < count && sorted[next].assessment == a; next++)
            ok = add_absence(&finder, sorted[next]);
    }
    if (ok && finder.found.count) {
        log->absences =
            arena_copy(&log->storage, finder.found.items, finder.found.count * sizeof(Absence));
        log->absence_count = log->absences ? (int)finder.found.count : 0;
        absences_sort(log);
    }
    free(finder.found.items);
    names_free(&finder.classes);
    return ok && !log->storage.failed;
}
