#include "store/catalog.h"

#include "base/numeric.h"
#include "store/query.h"

#include <stdlib.h>

enum { ENTRIES_A_TRANSACTION = 10000 };

static int out_of_memory(Catalog *catalog) {
    catalog->storage.failed = true;
    return -1;
}

int catalog_student(Catalog *catalog, const char *id) {
    int count = (int)catalog->students.count;
    int index = catalog->storage.failed ? -1 : names_add(&catalog->student_ids, id);
    if (index < count)
        return index < 0 ? out_of_memory(catalog) : index;
    CatalogStudent student = {.number = count ? catalog->students.items[count - 1].number + 1 : 0,
                              .fold = FOLD_NONE,
                              .changed = true};
    return ARRAY_PUSH(catalog->students, student) ? index : out_of_memory(catalog);
}

int catalog_question(Catalog *catalog, const char *id) {
    int count = (int)catalog->questions.count;
    int index = catalog->storage.failed ? -1 : names_add(&catalog->question_ids, id);
    if (index < count)
        return index < 0 ? out_of_memory(catalog) : index;
    CatalogQuestion question = {.number =
                                    count ? catalog->questions.items[count - 1].number + 1 : 0,
                                .assessment = -1,
                                .changed = true};
    return ARRAY_PUSH(catalog->questions, question) ? index : out_of_memory(catalog);
}

int catalog_assessment(Catalog *catalog, const char *name, double time) {
    int index = catalog->storage.failed ? -1 : names_add(&catalog->assessment_names, name);
    if (index < 0 || (index == (int)catalog->assessment_times.count &&
                      !ARRAY_PUSH(catalog->assessment_times, time)))
        return out_of_memory(catalog);
    catalog->assessment_times.items[index] = fmin(catalog->assessment_times.items[index], time);
    return index;
}

int catalog_choice(Catalog *catalog, const char *text) {
    int index = names_add(&catalog->choices, text);
    return index < 0 ? out_of_memory(catalog) : index;
}

void catalog_enrol(Catalog *catalog, int assessment, int student) {
    const RollEntry *last =
        catalog->roll.count ? &catalog->roll.items[catalog->roll.count - 1] : NULL;
    if ((!last || last->assessment != assessment || last->student != student) &&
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

static const char *optional_text(Catalog *catalog, Query *row, int column) {
    return query_is_null(row, column) ? NULL
                                      : arena_text(&catalog->storage, query_text(row, column));
}

static void load_assessment(Catalog *catalog, Query *row) {
    catalog_assessment(catalog, query_text(row, 0), query_real(row, 1));
}

static void load_student(Catalog *catalog, Query *row) {
    int index = catalog_student(catalog, query_text(row, 1));
    if (index >= 0)
        catalog->students.items[index] = (CatalogStudent){
            .number = (int)query_int(row, 0),
            .name = optional_text(catalog, row, 2),
            .group = optional_text(catalog, row, 3),
            .fold = (int8_t)(query_is_null(row, 4) ? FOLD_NONE : query_int(row, 4)),
        };
}

static void load_question(Catalog *catalog, Query *row) {
    int index = catalog_question(catalog, query_text(row, 1));
    if (index >= 0)
        catalog->questions.items[index] = (CatalogQuestion){
            .number = (int)query_int(row, 0),
            .assessment = names_find(&catalog->assessment_names, query_text(row, 2)),
            .text = optional_text(catalog, row, 3),
            .predicted = query_int(row, 4),
        };
}

static void load_concept(Catalog *catalog, Query *row) {
    int question = catalog_question_numbered(catalog, query_int(row, 0));
    if (question >= 0)
        catalog_add_concept(catalog, question, query_text(row, 1));
}

static void load_value(Catalog *catalog, Query *row) {
    int question = catalog_question_numbered(catalog, query_int(row, 0));
    if (question >= 0)
        catalog_set_value(catalog, question, query_text(row, 1), query_text(row, 2));
}

bool catalog_load(Workspace *workspace, int64_t dataset, Catalog *catalog, Error *error) {
    static const struct {
        const char *sql;
        void (*load)(Catalog *, Query *);
    } PARTS[] = {
        {"SELECT name, time FROM assessments WHERE dataset = ? ORDER BY number", load_assessment},
        {"SELECT number, id, name, class, fold FROM students WHERE dataset = ? ORDER BY number",
         load_student},
        {"SELECT number, id, assessment, text, concepts_predicted FROM questions"
         " WHERE dataset = ? ORDER BY number",
         load_question},
        {"SELECT question, concept FROM question_concepts WHERE dataset = ?"
         " ORDER BY question, place",
         load_concept},
        {"SELECT question, name, value FROM question_attributes WHERE dataset = ?"
         " ORDER BY question, name",
         load_value},
    };
    for (int part = 0; part < COUNT_OF(PARTS); part++) {
        Query query = query_start(workspace, PARTS[part].sql, "l", dataset);
        while (query_row(&query))
            PARTS[part].load(catalog, &query);
        if (!query_finish(&query, error) || !arena_ok(&catalog->storage, error))
            return false;
    }
    for (size_t q = 0; q < catalog->questions.count; q++)
        catalog->questions.items[q].changed = false;
    return true;
}

enum { PUT_ASSESSMENT, PUT_STUDENT, PUT_QUESTION, CLEAR_CONCEPTS, PUT_CONCEPT, PUT_VALUE, WRITES };

static bool save_student(Query *writes, int64_t dataset, const Catalog *catalog, int index) {
    const CatalogStudent *student = &catalog->students.items[index];
    return !student->changed ||
           query_repeat(&writes[PUT_STUDENT], "litttd", dataset, student->number,
                        catalog->student_ids.text[index], student->name, student->group,
                        student->fold == FOLD_NONE ? NAN : (double)student->fold);
}

static bool save_question(Query *writes, int64_t dataset, const Catalog *catalog, int index) {
    const CatalogQuestion *question = &catalog->questions.items[index];
    if (!question->changed)
        return true;
    const char *assessment =
        question->assessment < 0 ? NULL : catalog->assessment_names.text[question->assessment];
    bool ok = query_repeat(&writes[PUT_QUESTION], "littti", dataset, question->number,
                           catalog->question_ids.text[index], assessment, question->text,
                           question->predicted) &&
              query_repeat(&writes[CLEAR_CONCEPTS], "li", dataset, question->number);
    for (int i = 0; ok && i < question->concept_count; i++)
        ok = query_repeat(&writes[PUT_CONCEPT], "liit", dataset, question->number, i,
                          catalog->concepts.text[question->concepts[i]]);
    for (const QuestionValue *at = question->values; ok && at; at = at->next)
        ok = query_repeat(&writes[PUT_VALUE], "litt", dataset, question->number,
                          catalog->attributes.text[at->attribute], at->value);
    return ok;
}

/* Writes the entries of each kind whose indexes are in the slice that starts at `first`. */
static bool save_slice(Workspace *workspace, int64_t dataset, const Catalog *catalog, int first,
                       Error *error) {
    static const char *const SQL[WRITES] = {
        [PUT_ASSESSMENT] = "REPLACE INTO assessments VALUES (?, ?, ?, ?)",
        [PUT_STUDENT] = "REPLACE INTO students VALUES (?, ?, ?, ?, ?, ?)",
        [PUT_QUESTION] = "REPLACE INTO questions VALUES (?, ?, ?, ?, ?, ?)",
        [CLEAR_CONCEPTS] = "DELETE FROM question_concepts WHERE dataset = ? AND question = ?",
        [PUT_CONCEPT] = "INSERT INTO question_concepts VALUES (?, ?, ?, ?)",
        [PUT_VALUE] = "REPLACE INTO question_attributes VALUES (?, ?, ?, ?)",
    };
    Query writes[WRITES];
    for (int i = 0; i < WRITES; i++)
        writes[i] = query_start(workspace, SQL[i], "");
    bool ok = true;
    for (int i = first; ok && i < first + ENTRIES_A_TRANSACTION; i++)
        ok =
            (i >= catalog->assessment_names.count ||
             query_repeat(&writes[PUT_ASSESSMENT], "litd", dataset, i,
                          catalog->assessment_names.text[i], catalog->assessment_times.items[i])) &&
            (i >= catalog->student_ids.count || save_student(writes, dataset, catalog, i)) &&
            (i >= catalog->question_ids.count || save_question(writes, dataset, catalog, i));
    for (int i = 0; i < WRITES; i++)
        ok = query_finish(&writes[i], error) && ok;
    return ok;
}

bool catalog_save(Workspace *workspace, int64_t dataset, const Catalog *catalog, Error *error) {
    int most = MAX(catalog->assessment_names.count,
                   MAX(catalog->student_ids.count, catalog->question_ids.count));
    bool ok = arena_ok(&catalog->storage, error);
    for (int first = 0; ok && first < most; first += ENTRIES_A_TRANSACTION)
        ok = workspace_begin(workspace, error) &&
             workspace_end(workspace, save_slice(workspace, dataset, catalog, first, error), error);
    return ok;
}

void catalog_free(Catalog *catalog) {
    names_free(&catalog->student_ids);
    names_free(&catalog->question_ids);
    names_free(&catalog->assessment_names);
    names_free(&catalog->concepts);
    names_free(&catalog->attributes);
    names_free(&catalog->choices);
    free(catalog->strands.items);
    free(catalog->roll.items);
    free(catalog->moves.items);
    free(catalog->students.items);
    free(catalog->questions.items);
    free(catalog->assessment_times.items);
    arena_free(&catalog->storage);
    *catalog = (Catalog){0};
}
