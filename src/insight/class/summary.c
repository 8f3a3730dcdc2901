#include "insight/class/summary.h"

#include "base/i18n.h"
#include "base/numeric.h"

#include <stdlib.h>

bool class_names(const Log *log, Names *names, Error *error) {
    for (int s = 0; s < log->students.count; s++)
        if (*log->student_group[s] && names_add(names, log->student_group[s]) < 0)
            return error_memory(error);
    return true;
}

bool class_members(const Log *log, const char *class_name, Arena *arena, int **students, int *count,
                   Error *error) {
    *students = ARENA_NEW(arena, int, log->students.count);
    *count = 0;
    if (!arena_ok(arena, error))
        return false;
    for (int s = 0; s < log->students.count; s++)
        if (log_in_class(log, s, class_name))
            (*students)[(*count)++] = s;
    if (*count || !class_name)
        return true;
    for (int s = 0; s < log->students.count; s++)
        if (*log->student_group[s])
            return error_set(error, _("dataset '%s' has no class '%s'; one of its classes is '%s'"),
                             log->name, class_name, log->student_group[s]);
    return error_set(error, _("dataset '%s' has no classes; import it with a class column"),
                     log->name);
}

static int compare(float a, float b, int otherwise) {
    return a != b ? (a > b ? 1 : -1) : otherwise;
}

static int weakest_concept_first(const void *left, const void *right) {
    const ConceptSummary *a = left, *b = right;
    return compare(a->mastery, b->mastery, a->concept - b->concept);
}

static void summarise_concepts(const ClassMastery *mastery, ClassSummary *summary, Arena *arena) {
    int concepts = mastery->log->concepts.count;
    ConceptSummary *rows = summary->concepts = ARENA_NEW(arena, ConceptSummary, concepts);
    double *sums = ARENA_NEW(arena, double, concepts);
    if (arena->failed)
        return;
    for (int i = 0; i < summary->student_count; i++) {
        const size_t *first = mastery->first + summary->students[i];
        for (size_t k = first[0]; k < first[1]; k++) {
            const Mastery *cell = &mastery->cells[k];
            rows[cell->concept].students++;
            rows[cell->concept].weak_students += cell->level == LEVEL_WEAK;
            rows[cell->concept].secure_students += cell->level == LEVEL_SECURE;
            rows[cell->concept].answers += cell->answers;
            sums[cell->concept] += cell->mastery;
        }
    }
    for (int c = 0; c < concepts; c++)
        if (rows[c].students) {
            rows[c].concept = c;
            rows[c].mastery = (float)(sums[c] / rows[c].students);
            rows[summary->concept_count++] = rows[c];
        }
    qsort(rows, summary->concept_count, sizeof *rows, weakest_concept_first);
}

bool class_summarise(const ClassMastery *mastery, const char *class_name, Arena *arena,
                     ClassSummary *summary, Error *error) {
    *summary = (ClassSummary){0};
    if (!class_members(mastery->log, class_name, arena, &summary->students, &summary->student_count,
                       error))
        return false;
    summarise_concepts(mastery, summary, arena);
    return arena_ok(arena, error);
}
