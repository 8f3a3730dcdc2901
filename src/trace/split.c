#include "trace/split.h"

#include "base/i18n.h"
#include "base/numeric.h"

#include <stdlib.h>
#include <xxhash.h>

typedef struct {
    uint64_t hash;
    int student;
} StudentHash;

static uint64_t hash_student(const Log *log, int student, uint64_t seed) {
    const char *id = log->students.text[student];
    return XXH3_64bits_withSeed(id, strlen(id), seed);
}

static int by_hash(const void *a, const void *b) {
    const StudentHash *x = a, *y = b;
    return x->hash != y->hash ? (x->hash > y->hash ? 1 : -1) : x->student - y->student;
}

static void deal_folds(const Log *log, bool everyone, StudentHash *tickets, int8_t *folds) {
    int count = 0;
    for (int student = 0; student < log->students.count; student++) {
        folds[student] = log->fold[student];
        if (everyone || folds[student] == FOLD_NONE)
            tickets[count++] = (StudentHash){hash_student(log, student, 0), student};
    }
    qsort(tickets, count, sizeof *tickets, by_hash);
    for (int i = 0; i < count; i++)
        folds[tickets[i].student] = (int8_t)(i % FOLD_COUNT);
}

static Split side_of(int own, int fold, bool leaky, bool has_held_out) {
    if (fold == FOLD_WHOLE_CLASS)
        return own == FOLD_COUNT - 1 ? SPLIT_VALID : SPLIT_TRAIN;
    int scored = has_held_out ? FOLD_HELD_OUT : fold;
    if (own == scored)
        return leaky ? SPLIT_VALID : SPLIT_TEST;
    int validating = has_held_out ? fold : (fold + 1) % FOLD_COUNT;
    return own == validating && !leaky ? SPLIT_VALID : SPLIT_TRAIN;
}

bool division_check_size(const char *dataset, int students, int fold, Error *error) {
    if (!students)
        return error_set(error, _("the dataset '%s' has no answers to train on"), dataset);
    return fold == FOLD_WHOLE_CLASS || students >= FOLD_COUNT ||
           error_set(error,
                     _("the dataset '%s' has %d students, too few to split into five folds; "
                       "import more, or fit on the whole class with --whole-class"),
                     dataset, students);
}

static bool check_sides(const StudentSplit *division, const Log *log, int fold, bool leaky,
                        Error *error) {
    static const char *const MESSAGES[] = {
        N_("with fold %d, no student of '%s' is left to train on; give folds 0 to 4 some students "
           "each, or import the file without its fold column"),
        N_("with fold %d, no student of '%s' is left to validate on; give folds 0 to 4 some "
           "students each, or import the file without its fold column"),
        N_("with fold %d, no student of '%s' is left to test on; give folds 0 to 4 some students "
           "each, or import the file without its fold column")};
    Split last = fold == FOLD_WHOLE_CLASS ? SPLIT_TRAIN : leaky ? SPLIT_VALID : SPLIT_TEST;
    for (Split side = SPLIT_TRAIN; side <= last; side++)
        if (!division_size(division, side))
            return error_set(error, _(MESSAGES[side]), fold, log->name);
    return true;
}

bool division_make(StudentSplit *division, const Log *log, int fold, bool leaky, Arena *arena,
                   Error *error) {
    int students = log->students.count, count = 0;
    *division = (StudentSplit){.students = ARENA_NEW(arena, int, students)};
    int8_t *folds = ARENA_NEW(arena, int8_t, students);
    StudentHash *tickets = ARENA_NEW(arena, StudentHash, students);
    if (!arena_ok(arena, error) || !division_check_size(log->name, students, fold, error))
        return false;
    deal_folds(log, fold == FOLD_WHOLE_CLASS, tickets, folds);
    bool has_held_out = memchr(folds, FOLD_HELD_OUT, students);
    for (Split side = SPLIT_TRAIN; side < SPLIT_ALL; division->first[++side] = count) {
        for (int student = 0; student < students; student++) {
            if (side_of(folds[student], fold, leaky, has_held_out) != side)
                continue;
            division->students[count++] = student;
            division->fingerprint += hash_student(log, student, side + 1);
        }
    }
    return check_sides(division, log, fold, leaky, error);
}

static int rows_of(const Log *log, size_t response) {
    const int *first = log->concept_first + log->question[response];
    return MAX(1, first[1] - first[0]);
}

bool log_expand(const Log *log, Log *expanded, Arena *arena, Error *error) {
    size_t rows = 0;
    for (size_t i = 0; i < log->responses; i++)
        rows += rows_of(log, i);
    *expanded = *log;
    expanded->storage = (Arena){0};
    expanded->first = ARENA_NEW(arena, size_t, log->students.count + 1);
    size_t *sources = calloc(rows + 1, sizeof *sources), row = 0;
    arena->failed |= !sources;
    for (int student = 0; !arena->failed && student < log->students.count;
         expanded->first[++student] = row)
        for (size_t i = log->first[student]; i < log->first[student + 1]; i++)
            for (int copy = rows_of(log, i); copy--;)
                sources[row++] = i;
    expanded->all = responses_gather(&log->all, sources, row, arena);
    free(sources);
    return arena_ok(arena, error);
}
