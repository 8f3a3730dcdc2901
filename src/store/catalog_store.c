/* Loading and saving a Catalog. */
#include "base/numeric.h"
#include "store/catalog.h"
#include "store/query.h"

#include <limits.h>

enum { ENTRIES_A_TRANSACTION = 10000, MOST_RESERVED = 1 << 20 };

static void load_assessment(Catalog *catalog, Query *row) {
    catalog->next.assessments = (int)query_int(row, 0);
    catalog_assessment(catalog, query_text(row, 1), query_real(row, 2));
}

static void load_student(Catalog *catalog, Query *row) {
    int index = catalog_student(catalog, query_text(row, 1));
    if (index >= 0)
        catalog->students.items[index] = (CatalogStudent){
            .number = (int)query_int(row, 0),
            .name = query_copy(row, 2, &catalog->storage),
            .group = query_copy(row, 3, &catalog->storage),
            .fold = (int8_t)(query_is_null(row, 4) ? FOLD_NONE : query_int(row, 4)),
        };
}

static void load_question(Catalog *catalog, Query *row) {
    int index = catalog_question(catalog, query_text(row, 1));
    if (index >= 0)
        catalog->questions.items[index] = (CatalogQuestion){
            .number = (int)query_int(row, 0),
            .assessment = names_find(&catalog->assessment_names, query_text(row, 2)),
            .text = query_copy(row, 3, &catalog->storage),
            .predicted = query_int(row, 4),
            .answer = query_copy(row, 5, &catalog->storage),
            .options = query_copy(row, 6, &catalog->storage),
            .full_marks = query_is_null(row, 7) ? 0 : query_real(row, 7),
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

static void load_choice(Catalog *catalog, Query *row) {
    catalog->stored_choices = catalog_choice(catalog, query_text(row, 0)) + 1;
}

static void load_strand(Catalog *catalog, Query *row) {
    int concept = names_find(&catalog->concepts, query_text(row, 0));
    if (concept >= 0)
        catalog_set_strand(catalog, concept, query_text(row, 1));
}

static void load_roll_entry(Catalog *catalog, Query *row) {
    int assessment = catalog_assessment_numbered(catalog, query_int(row, 0));
    int student = catalog_student_numbered(catalog, query_int(row, 1));
    if (assessment >= 0 && student >= 0)
        catalog_enrol(catalog, assessment, student);
}

static void load_move(Catalog *catalog, Query *row) {
    ClassMove move = {catalog_student_numbered(catalog, query_int(row, 0)), query_real(row, 1),
                      query_copy(row, 2, &catalog->storage)};
    catalog->storage.failed |= move.student >= 0 && !ARRAY_PUSH(catalog->moves, move);
}

static void load_next_numbers(Catalog *catalog, Query *row) {
    catalog->next =
        (CatalogBounds){(int)query_int(row, 0), (int)query_int(row, 1), (int)query_int(row, 2), 0};
}

bool catalog_load_within(Workspace *workspace, int64_t dataset, const CatalogBounds *bounds,
                         Catalog *catalog, Error *error) {
    /* The values are the dataset, the first student, and the bounds of the three kinds. */
    static const struct {
        const char *sql;
        void (*load)(Catalog *, Query *);
    } PARTS[] = {
        {"SELECT number, name, time FROM assessments WHERE dataset = ?1 AND number < ?5"
         " ORDER BY number",
         load_assessment},
        {"SELECT number, id, name, class, fold FROM students"
         " WHERE dataset = ?1 AND number >= ?2 AND number < ?3 ORDER BY number",
         load_student},
        {"SELECT number, id, assessment, text, concepts_predicted, answer, options, full_marks"
         " FROM questions WHERE dataset = ?1 AND number < ?4 ORDER BY number",
         load_question},
        {"SELECT question, concept FROM question_concepts WHERE dataset = ?"
         " ORDER BY question, place",
         load_concept},
        {"SELECT question, name, value FROM question_attributes WHERE dataset = ?"
         " ORDER BY question, name",
         load_value},
        {"SELECT text FROM choices WHERE dataset = ? ORDER BY number", load_choice},
        {"SELECT concept, strand FROM strands WHERE dataset = ? AND strand <> ''", load_strand},
        {"SELECT assessment, student FROM rolls WHERE dataset = ?1 AND assessment IN"
         " (SELECT number FROM assessments WHERE dataset = ?1) AND student >= ?2 AND student < ?3",
         load_roll_entry},
        {"SELECT student, time, class_before FROM class_moves"
         " WHERE dataset = ?1 AND student >= ?2 AND student < ?3 ORDER BY student, time",
         load_move},
        {"SELECT next_student, next_question, next_assessment FROM datasets WHERE id = ?",
         load_next_numbers},
    };
    /* Room for all the questions at once, in huge pages if they are many. Without it, it grows. */
    if (!catalog->questions.items && bounds->questions > 0 && bounds->questions < MOST_RESERVED &&
        (catalog->questions.items = memory_large(bounds->questions * sizeof(CatalogQuestion))))
        catalog->questions.capacity = bounds->questions;
    for (int part = 0; part < COUNT_OF(PARTS); part++) {
        Query query =
            query_start(workspace, PARTS[part].sql, "liiii", dataset, bounds->first_student,
                        bounds->students, bounds->questions, bounds->assessments);
        while (query_row(&query))
            PARTS[part].load(catalog, &query);
        if (!query_finish(&query, error) || !arena_ok(&catalog->storage, error))
            return false;
    }
    for (size_t q = 0; q < catalog->questions.count; q++)
        catalog->questions.items[q].changed = false;
    return true;
}

bool catalog_load(Workspace *workspace, int64_t dataset, Catalog *catalog, Error *error) {
    return catalog_load_within(workspace, dataset, &(CatalogBounds){INT_MAX, INT_MAX, INT_MAX, 0},
                               catalog, error);
}

enum {
    PUT_ASSESSMENT,
    PUT_STUDENT,
    PUT_QUESTION,
    CLEAR_CONCEPTS,
    PUT_CONCEPT,
    PUT_VALUE,
    PUT_CHOICE,
    PUT_STRAND,
    PUT_ROLL_ENTRY,
    WRITES
};

/* Each saves the entry of its kind with this index, if there is one. */
static bool save_assessment(Query *writes, int64_t dataset, const Catalog *catalog, size_t index) {
    return index >= catalog->assessment_numbers.count ||
           (index < catalog->assessment_dropped.count &&
            catalog->assessment_dropped.items[index]) ||
           query_repeat(
               &writes[PUT_ASSESSMENT], "litd", dataset, catalog->assessment_numbers.items[index],
               catalog->assessment_names.text[index], catalog->assessment_times.items[index]);
}

static bool save_student(Query *writes, int64_t dataset, const Catalog *catalog, size_t index) {
    if (index >= catalog->students.count || !catalog->students.items[index].changed)
        return true;
    const CatalogStudent *student = &catalog->students.items[index];
    return query_repeat(&writes[PUT_STUDENT], "litttd", dataset, student->number,
                        catalog->student_ids.text[index], student->name, student->group,
                        student->fold == FOLD_NONE ? NAN : (double)student->fold);
}

static bool save_question(Query *writes, int64_t dataset, const Catalog *catalog, size_t index) {
    if (index >= catalog->questions.count || !catalog->questions.items[index].changed)
        return true;
    const CatalogQuestion *question = &catalog->questions.items[index];
    const char *assessment =
        question->assessment < 0 ? NULL : catalog->assessment_names.text[question->assessment];
    bool ok = query_repeat(&writes[PUT_QUESTION], "litttittd", dataset, question->number,
                           catalog->question_ids.text[index], assessment, question->text,
                           question->predicted, question->answer, question->options,
                           question->full_marks > 0 ? question->full_marks : NAN) &&
              query_repeat(&writes[CLEAR_CONCEPTS], "li", dataset, question->number);
    for (int i = 0; ok && i < question->concept_count; i++)
        ok = query_repeat(&writes[PUT_CONCEPT], "liit", dataset, question->number, i,
                          catalog->concepts.text[question->concepts[i]]);
    for (const QuestionValue *at = question->values; ok && at; at = at->next)
        ok = query_repeat(&writes[PUT_VALUE], "litt", dataset, question->number,
                          catalog->attributes.text[at->attribute], at->value);
    return ok;
}

static bool save_others(Query *writes, int64_t dataset, const Catalog *catalog, size_t index) {
    int choice = catalog->stored_choices + (int)index;
    const char *strand = catalog_strand(catalog, (int)index);
    const RollEntry *entry = index < catalog->roll.count ? &catalog->roll.items[index] : NULL;
    return (choice >= catalog->choices.count ||
            query_repeat(&writes[PUT_CHOICE], "lit", dataset, choice,
                         catalog->choices.text[choice])) &&
           (!strand || query_repeat(&writes[PUT_STRAND], "ltt", dataset,
                                    catalog->concepts.text[index], strand)) &&
           (!entry || query_repeat(&writes[PUT_ROLL_ENTRY], "lii", dataset,
                                   catalog->assessment_numbers.items[entry->assessment],
                                   catalog->students.items[entry->student].number));
}

/* Writes the entries of each kind whose indexes are from `first` up to `end`. What is stored
 * already is not written again, so that it stays out of the history. */
static bool save_slice(Workspace *workspace, int64_t dataset, const Catalog *catalog, size_t first,
                       size_t end, Error *error) {
    static const char *const SQL[WRITES] = {
        [PUT_ASSESSMENT] = "INSERT INTO assessments VALUES (?1, ?2, ?3, ?4)"
                           " ON CONFLICT DO UPDATE SET time = ?4 WHERE time IS NOT ?4",
        [PUT_STUDENT] = "REPLACE INTO students VALUES (?, ?, ?, ?, ?, ?)",
        [PUT_QUESTION] = "REPLACE INTO questions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [CLEAR_CONCEPTS] = "DELETE FROM question_concepts WHERE dataset = ? AND question = ?",
        [PUT_CONCEPT] = "INSERT INTO question_concepts VALUES (?, ?, ?, ?)",
        [PUT_VALUE] = "REPLACE INTO question_attributes VALUES (?, ?, ?, ?)",
        [PUT_CHOICE] = "INSERT INTO choices VALUES (?, ?, ?)",
        [PUT_STRAND] = "INSERT INTO strands VALUES (?1, ?2, ?3, 0) ON CONFLICT"
                       " DO UPDATE SET strand = ?3, predicted = 0 WHERE strand <> ?3",
        [PUT_ROLL_ENTRY] = "INSERT INTO rolls VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
    };
    Query writes[WRITES];
    for (int i = 0; i < WRITES; i++)
        writes[i] = query_start(workspace, SQL[i], "");
    bool ok = true;
    for (size_t i = first; ok && i < end; i++)
        ok = save_assessment(writes, dataset, catalog, i) &&
             save_student(writes, dataset, catalog, i) &&
             save_question(writes, dataset, catalog, i) && save_others(writes, dataset, catalog, i);
    for (int i = 0; i < WRITES; i++)
        ok = query_finish(&writes[i], error) && ok;
    return ok;
}

bool catalog_save(Workspace *workspace, int64_t dataset, const Catalog *catalog, Error *error) {
    const size_t counts[] = {catalog->assessment_numbers.count,
                             catalog->students.count,
                             catalog->questions.count,
                             catalog->strands.count,
                             catalog->roll.count,
                             catalog->choices.count - catalog->stored_choices};
    size_t most = 0;
    for (int i = 0; i < COUNT_OF(counts); i++)
        most = MAX(most, counts[i]);
    bool ok = arena_ok(&catalog->storage, error);
    for (size_t first = 0; ok && first < most; first += ENTRIES_A_TRANSACTION)
        ok = workspace_begin(workspace, error) &&
             workspace_end(workspace,
                           save_slice(workspace, dataset, catalog, first,
                                      MIN(most, first + ENTRIES_A_TRANSACTION), error),
                           error);
    return ok;
}
