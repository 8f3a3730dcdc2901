#include "formats/export/listing.h"

#include "base/i18n.h"
#include "base/system.h"
#include "formats/cells/dates.h"
#include "formats/cells/values.h"
#include "store/pseudonyms.h"
#include "store/student_index.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 20, EXACT_QUESTION = 1u << 29 };

void listing_columns(Table *table) {
    static const Column COLUMNS[] = {{"student", 0},  {"name", 0},    {"question", 0},
                                     {"concepts", 0}, {"correct", 0}, {"points", 0},
                                     {"time", 0},     {"choice", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
}

void listing_add_concepts(Buffer *out, const Catalog *catalog, int question) {
    const CatalogQuestion *entry = &catalog->questions.items[question];
    for (int i = 0; i < entry->concept_count; i++)
        concepts_join(out, catalog->concepts.text[entry->concepts[i]]);
}

void listing_add(Table *table, const Catalog *catalog, int student, int question,
                 const Response *response) {
    Buffer concepts = {0}, points = {0}, time = {0};
    listing_add_concepts(&concepts, catalog, question);
    points_add_text(&points, response->points, response->maximum);
    date_add_text(&time, response->time);
    table_text(table, catalog->student_ids.text[student]);
    table_text(table, catalog->students.items[student].name);
    table_text(table, catalog->question_ids.text[question]);
    table_text(table, concepts.bytes);
    table_integer(table, response->correct);
    table_text(table, points.bytes);
    table_text(table, time.bytes);
    table_text(table, response->choice >= 0 && response->choice < catalog->choices.count
                          ? catalog->choices.text[response->choice]
                          : NULL);
    table->failed |= concepts.failed || points.failed || time.failed;
    buffer_free(&concepts);
    buffer_free(&points);
    buffer_free(&time);
}

/* Each condition is a bit; a response matches when its student, question and mark have them all. */
typedef struct {
    Search *search;
    Table *table;
    Catalog catalog;
    uint32_t wanted, *by_student, *by_question, by_mark[2];
} Searcher;

static bool holds(const char *text, const char *word) {
    return text && contains_in_any_case(text, word);
}

static void mark_word(Searcher *searcher, const char *word, uint32_t bit) {
    const Catalog *catalog = &searcher->catalog;
    searcher->wanted |= bit;
    int verdict = word_place(word, "wrong|right|错|对|答错|答对");
    if (verdict >= 0) {
        searcher->by_mark[verdict % 2] |= bit;
        return;
    }
    for (int s = 0; s < catalog->student_ids.count; s++) {
        const CatalogStudent *student = &catalog->students.items[s];
        bool named = holds(catalog->student_ids.text[s], word) || holds(student->name, word);
        if ((named && !searcher->search->anonymous && !searcher->search->pseudonyms) ||
            holds(student->group, word))
            searcher->by_student[s] |= bit;
    }
    for (int q = 0; q < catalog->question_ids.count; q++) {
        const CatalogQuestion *question = &catalog->questions.items[q];
        bool found = holds(catalog->question_ids.text[q], word) || holds(question->text, word);
        for (int i = 0; i < question->concept_count; i++)
            found |= holds(catalog->concepts.text[question->concepts[i]], word);
        searcher->by_question[q] |= found ? bit : 0;
    }
}

static bool mark_conditions(Searcher *searcher, Error *error) {
    const Search *search = searcher->search;
    Catalog *catalog = &searcher->catalog;
    searcher->by_student = ARENA_NEW(&catalog->storage, uint32_t, catalog->students.count);
    searcher->by_question = ARENA_NEW(&catalog->storage, uint32_t, catalog->questions.count);
    char *words = arena_text(&catalog->storage, search->words ? search->words : ""), *rest;
    if (!arena_ok(&catalog->storage, error))
        return false;
    int count = 0;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (count == MOST_WORDS)
            return error_usage(error, _("search for %d words at most"), MOST_WORDS);
        mark_word(searcher, word, 1u << count++);
    }
    int question = search->question ? names_find(&catalog->question_ids, search->question) : 0;
    if (question < 0)
        return error_set(error,
                         _("the dataset has no question '%s'; 'ktlab dataset export --format "
                           "questions' lists them"),
                         search->question);
    if (search->question)
        searcher->by_question[question] |= EXACT_QUESTION;
    searcher->wanted |= search->question ? EXACT_QUESTION : 0;
    return true;
}

static bool consider(void *context, const Response *response, Error *error) {
    Searcher *searcher = context;
    Search *search = searcher->search;
    int student, question;
    if (!responses_locate(&searcher->catalog, response, &student, &question, error))
        return false;
    if ((searcher->by_student[student] | searcher->by_question[question] |
         searcher->by_mark[response->correct]) != searcher->wanted)
        return true;
    search->more = search->most && search->responses.count == search->most;
    if (search->more)
        return false;
    listing_add(searcher->table, &searcher->catalog, student, question, response);
    return !search->most || ARRAY_PUSH(search->responses, *response) || error_memory(error);
}

static bool list_student(Workspace *workspace, int64_t dataset, int student, Searcher *searcher,
                         Error *error) {
    ResponseRows rows = {0};
    bool ok = student_index_read(workspace, dataset, student, &rows, error);
    for (size_t i = 0; ok && i < rows.count; i++)
        ok = consider(searcher, &rows.items[i], error);
    free(rows.items);
    return ok;
}

static bool search_dataset(Workspace *workspace, int64_t dataset, Searcher *searcher,
                           Progress *progress, Error *error) {
    const Search *search = searcher->search;
    Catalog *catalog = &searcher->catalog;
    CatalogBounds bounds = {INT_MAX, INT_MAX, INT_MAX, 0};
    int64_t student = -1;
    if (search->student &&
        !datasets_need_student(workspace, dataset, search->student, &student, error))
        return false;
    if (search->student && !search->pseudonyms) { /* which need every name, to clear the titles */
        bounds.first_student = (int)student;
        bounds.students = (int)student + 1;
    }
    const int *rank = NULL;
    if (!catalog_load_within(workspace, dataset, &bounds, catalog, error) ||
        !mark_conditions(searcher, error) ||
        ((search->anonymous || search->pseudonyms) &&
         !(rank = (search->pseudonyms ? pseudonyms_catalog : pseudonyms_rank)(workspace, catalog,
                                                                              error))))
        return false;
    if (search->student)
        return list_student(workspace, dataset, (int)student, searcher, error);
    return rank ? responses_scan_ranked(workspace, dataset, catalog, rank, consider, searcher,
                                        progress, error)
                : responses_scan(workspace, dataset, consider, searcher, progress, error);
}

bool listing_search(Workspace *workspace, int64_t dataset, Search *search, Table *table,
                    Progress *progress, Error *error) {
    Searcher searcher = {.search = search, .table = table};
    listing_columns(table);
    progress_begin(progress, _("Searching"), 0);
    if (!workspace_begin_read(workspace, error))
        return false;
    bool ok = search_dataset(workspace, dataset, &searcher, progress, error) || search->more;
    catalog_free(&searcher.catalog);
    return workspace_end(workspace, ok, error) && (!table->failed || error_memory(error));
}
