#include "store/catalog.h"

#include "base/numeric.h"

#include <stdlib.h>

static int out_of_memory(Catalog *catalog) {
    catalog->storage.failed = true;
    return -1;
}

int catalog_student(Catalog *catalog, const char *id) {
    int count = (int)catalog->students.count;
    int index = catalog->storage.failed ? -1 : names_add(&catalog->student_ids, id);
    if (index < count)
        return index < 0 ? out_of_memory(catalog) : index;
    CatalogStudent student = {
        .number = catalog->next.students++, .fold = FOLD_NONE, .changed = true};
    return ARRAY_PUSH(catalog->students, student) ? index : out_of_memory(catalog);
}

int catalog_question(Catalog *catalog, const char *id) {
    int count = (int)catalog->questions.count;
    int index = catalog->storage.failed ? -1 : names_add(&catalog->question_ids, id);
    if (index < count)
        return index < 0 ? out_of_memory(catalog) : index;
    CatalogQuestion question = {
        .number = catalog->next.questions++, .assessment = -1, .changed = true};
    return ARRAY_PUSH(catalog->questions, question) ? index : out_of_memory(catalog);
}

int catalog_assessment(Catalog *catalog, const char *name, double time) {
    int index = catalog->storage.failed ? -1 : names_add(&catalog->assessment_names, name);
    if (index < 0 || (index == (int)catalog->assessment_times.count &&
                      !(ARRAY_PUSH(catalog->assessment_times, time) &&
                        ARRAY_PUSH(catalog->assessment_numbers, catalog->next.assessments++))))
        return out_of_memory(catalog);
    catalog->assessment_times.items[index] = fmin(catalog->assessment_times.items[index], time);
    return index;
}

const char *catalog_label(const Catalog *catalog, int question) {
    const char *id = catalog->question_ids.text[question];
    int assessment = catalog->questions.items[question].assessment;
    return assessment < 0 ? id
                          : id + strnlen(id, strlen(catalog->assessment_names.text[assessment]) +
                                                 strlen(SCOPE_SEPARATOR));
}

int catalog_choice(Catalog *catalog, const char *text) {
    int index = names_add(&catalog->choices, text);
    return index < 0 ? out_of_memory(catalog) : index;
}

void catalog_enrol(Catalog *catalog, int assessment, int student) {
    size_t count = catalog->roll.count;
    if ((!count || catalog->roll.items[count - 1].assessment != assessment ||
         catalog->roll.items[count - 1].student != student) &&
        !ARRAY_PUSH(catalog->roll, (RollEntry){assessment, student}))
        out_of_memory(catalog);
}

void catalog_set_strand(Catalog *catalog, int concept, const char *strand) {
    while ((int)catalog->strands.count <= concept)
        if (!ARRAY_PUSH(catalog->strands, NULL)) {
            out_of_memory(catalog);
            return;
        }
    catalog->strands.items[concept] =
        strand && *strand ? arena_text(&catalog->storage, strand) : NULL;
}

const char *catalog_strand(const Catalog *catalog, int concept) {
    return concept < (int)catalog->strands.count ? catalog->strands.items[concept] : NULL;
}

int catalog_add_concept(Catalog *catalog, int question, const char *concept) {
    CatalogQuestion *entry = &catalog->questions.items[question];
    int index = names_add(&catalog->concepts, concept), count = entry->concept_count;
    if (index < 0)
        return out_of_memory(catalog);
    for (int i = 0; i < count; i++)
        if (entry->concepts[i] == index)
            return index;
    if (!(count & (count - 1))) { /* the room doubles at each power of two */
        int *grown = ARENA_NEW(&catalog->storage, int, MAX(1, 2 * count));
        if (!grown)
            return -1;
        for (int i = 0; i < count; i++)
            grown[i] = entry->concepts[i];
        entry->concepts = grown;
    }
    entry->concepts[entry->concept_count++] = index;
    entry->changed = true;
    return index;
}

void catalog_set_value(Catalog *catalog, int question, const char *attribute, const char *value) {
    CatalogQuestion *entry = &catalog->questions.items[question];
    int index = names_add(&catalog->attributes, attribute);
    QuestionValue **link = &entry->values;
    while (*link && (*link)->attribute != index)
        link = &(*link)->next;
    if (*link && !strcmp((*link)->value, value))
        return;
    const char *copy = arena_text(&catalog->storage, value);
    if (index < 0 || !copy ||
        (!*link && !(*link = ARENA_NEW(&catalog->storage, QuestionValue, 1)))) {
        out_of_memory(catalog);
        return;
    }
    (*link)->attribute = index;
    (*link)->value = copy;
    entry->changed = true;
}

const char *catalog_value(const Catalog *catalog, int question, int attribute) {
    const QuestionValue *at = catalog->questions.items[question].values;
    while (at && at->attribute != attribute)
        at = at->next;
    return at ? at->value : NULL;
}

/* Entries start with their numbers, which ascend, and equal their indexes until one is removed. */
static int find_numbered(const void *entries, size_t count, size_t size, int64_t number) {
#define NUMBER_AT(index) (*(const int *)((const char *)entries + size * (index)))
    if (number >= 0 && (size_t)number < count && NUMBER_AT(count - 1) == (int)count - 1)
        return (int)number;
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (NUMBER_AT(middle) < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && NUMBER_AT(low) == number ? (int)low : -1;
}

int catalog_student_numbered(const Catalog *catalog, int64_t number) {
    return find_numbered(catalog->students.items, catalog->students.count, sizeof(CatalogStudent),
                         number);
}

int catalog_question_numbered(const Catalog *catalog, int64_t number) {
    return find_numbered(catalog->questions.items, catalog->questions.count,
                         sizeof(CatalogQuestion), number);
}

int catalog_assessment_numbered(const Catalog *catalog, int64_t number) {
    return find_numbered(catalog->assessment_numbers.items, catalog->assessment_numbers.count,
                         sizeof(int), number);
}

void catalog_free(Catalog *catalog) {
    names_free(&catalog->student_ids);
    names_free(&catalog->question_ids);
    names_free(&catalog->assessment_names);
    names_free(&catalog->concepts);
    names_free(&catalog->attributes);
    names_free(&catalog->choices);
    free(catalog->assessment_numbers.items);
    free(catalog->assessment_dropped.items);
    free(catalog->strands.items);
    free(catalog->roll.items);
    free(catalog->moves.items);
    free(catalog->students.items);
    free(catalog->questions.items);
    free(catalog->assessment_times.items);
    arena_free(&catalog->storage);
    *catalog = (Catalog){0};
}
