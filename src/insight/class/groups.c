#include "insight/class/groups.h"

#include "base/system.h"

#include <stdlib.h>

typedef struct {
    const char *class_name;
    int student;
    const Mastery *cell;
} Need;

static int compare_levels(float a, float b, int otherwise) {
    return a != b ? (a > b ? 1 : -1) : otherwise;
}

static int by_class_and_concept(const Need *a, const Need *b) {
    int order = compare_naturally(a->class_name, b->class_name);
    return order ? order : a->cell->concept - b->cell->concept;
}

static int by_need(const void *left, const void *right) {
    const Need *a = left, *b = right;
    int order = by_class_and_concept(a, b);
    return order ? order
                 : compare_levels(a->cell->mastery, b->cell->mastery, a->student - b->student);
}

static int weakest_group_first(const void *left, const void *right) {
    const NeedGroup *a = left, *b = right;
    int order = compare_naturally(a->class_name, b->class_name);
    return order ? order : compare_levels(a->mastery, b->mastery, a->students[0] - b->students[0]);
}

/* Or NULL. With `sharing`, a count by concept, only among the concepts that someone needs. */
static const Mastery *weakest_cell(const ClassMastery *mastery, int student, const int *sharing) {
    const Mastery *weakest = NULL;
    for (size_t k = mastery->first[student]; k < mastery->first[student + 1]; k++) {
        const Mastery *cell = &mastery->cells[k];
        if (cell->level == LEVEL_WEAK && (!sharing || sharing[cell->concept]) &&
            (!weakest || cell->mastery < weakest->mastery))
            weakest = cell;
    }
    return weakest;
}

/* The needs are one class's. `sharing` is zero before and after. */
static void find_company(const ClassMastery *mastery, Need *needs, int count, int *sharing) {
    for (int i = 0; i < count; i++)
        sharing[needs[i].cell->concept]++;
    for (Need *need = needs; need < needs + count; need++) {
        if (sharing[need->cell->concept] > 1)
            continue;
        sharing[need->cell->concept]--;
        const Mastery *shared = weakest_cell(mastery, need->student, sharing);
        need->cell = shared ? shared : need->cell;
        sharing[need->cell->concept]++;
    }
    for (int i = 0; i < count; i++)
        sharing[needs[i].cell->concept] = 0;
}

/* Into as few groups as will do, whose sizes differ by one at most. */
static void split(const Need *needs, int count, int *members, NeedGroups *groups) {
    for (int parts = (count + LARGEST_GROUP - 1) / LARGEST_GROUP; parts; parts--) {
        NeedGroup *group = &groups->items[groups->count++];
        *group = (NeedGroup){needs->class_name, needs->cell->concept, 0, count / parts, members};
        for (int i = 0; i < group->count; i++, needs++, count--) {
            *members++ = needs->student;
            group->mastery += needs->cell->mastery / (float)group->count;
        }
    }
}

bool groups_form(const ClassMastery *mastery, const int *students, int count, Arena *arena,
                 NeedGroups *groups, Error *error) {
    Need *needs = ARENA_NEW(arena, Need, count);
    int *members = ARENA_NEW(arena, int, count), needy = 0;
    int *sharing = ARENA_NEW(arena, int, mastery->log->concepts.count);
    *groups = (NeedGroups){0, ARENA_NEW(arena, NeedGroup, count)};
    if (!arena_ok(arena, error))
        return false;
    for (int i = 0; i < count; i++) {
        needs[needy] = (Need){mastery->log->student_group[students[i]], students[i],
                              weakest_cell(mastery, students[i], NULL)};
        needy += needs[needy].cell != NULL;
    }
    qsort(needs, needy, sizeof *needs, by_need);
    for (int from = 0, to = 0; from < needy; from = to) {
        while (to < needy && !strcmp(needs[to].class_name, needs[from].class_name))
            to++;
        find_company(mastery, needs + from, to - from, sharing);
    }
    qsort(needs, needy, sizeof *needs, by_need);
    for (int from = 0, to = 0; from < needy; from = to) {
        while (to < needy && !by_class_and_concept(&needs[to], &needs[from]))
            to++;
        split(needs + from, to - from, members + from, groups);
    }
    qsort(groups->items, groups->count, sizeof(NeedGroup), weakest_group_first);
    return true;
}
