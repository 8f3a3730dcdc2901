#include "cli/data/verbs.h"

#include "base/text.h"

extern const Verb IMPORT_VERB, DATASETS_VERB, DATASET_SHOW_VERB, DATASET_RESPONSES_VERB,
    DATASET_EXPORT_VERB, DATASET_CORRECT_VERB, DATASET_CONCEPTS_VERB, DATASET_KEY_VERB,
    DATASET_FULL_MARKS_VERB, DATASET_WORDING_VERB, DATASET_RENAME_CONCEPT_VERB, DATASET_STRAND_VERB,
    DATASET_ADD_STUDENTS_VERB, DATASET_MERGE_STUDENTS_VERB, DATASET_MOVE_VERB, DATASET_HISTORY_VERB,
    DATASET_UNDO_VERB, DATASET_FORGET_VERB, DATASET_READMIT_VERB, DATASET_DELETE_VERB,
    TEST_NEW_VERB, TEST_MARKS_VERB, TEST_RENAME_VERB, TEST_REDATE_VERB, TEST_REMOVE_VERB;

const Verb *const DATA_VERBS[] = {&IMPORT_VERB,
                                  &DATASETS_VERB,
                                  &DATASET_SHOW_VERB,
                                  &DATASET_RESPONSES_VERB,
                                  &DATASET_EXPORT_VERB,
                                  &DATASET_CORRECT_VERB,
                                  &DATASET_CONCEPTS_VERB,
                                  &DATASET_KEY_VERB,
                                  &DATASET_FULL_MARKS_VERB,
                                  &DATASET_WORDING_VERB,
                                  &DATASET_RENAME_CONCEPT_VERB,
                                  &DATASET_STRAND_VERB,
                                  &DATASET_ADD_STUDENTS_VERB,
                                  &DATASET_MERGE_STUDENTS_VERB,
                                  &DATASET_MOVE_VERB,
                                  &DATASET_HISTORY_VERB,
                                  &DATASET_UNDO_VERB,
                                  &DATASET_FORGET_VERB,
                                  &DATASET_READMIT_VERB,
                                  &DATASET_DELETE_VERB,
                                  &TEST_NEW_VERB,
                                  &TEST_MARKS_VERB,
                                  &TEST_RENAME_VERB,
                                  &TEST_REDATE_VERB,
                                  &TEST_REMOVE_VERB,
                                  NULL};

bool with_dataset(Call *call, bool (*act)(Call *, const Dataset *, Error *), Error *error) {
    Arena arena = {0};
    Dataset dataset;
    Workspace *workspace = call_workspace(call, error);
    bool ok = workspace && datasets_find(workspace, call->operands[0], &arena, &dataset, error) &&
              act(call, &dataset, error);
    arena_free(&arena);
    return ok;
}

void dataset_columns(Table *table) {
    static const Column COLUMNS[] = {
        {"name", 0}, {"students", 0}, {"questions", 0}, {"concepts", 0}, {"responses", 0}};
    table_columns(table, COLUMNS, COUNT_OF(COLUMNS));
}

void dataset_cells(Table *table, const Dataset *dataset) {
    table_text(table, dataset->name);
    table_integer(table, dataset->students);
    table_integer(table, dataset->questions);
    table_integer(table, dataset->concepts);
    table_integer(table, dataset->responses);
}

bool print_lines(const char *text, Error *error) {
    Buffer visible = {0};
    while (*text) {
        int32_t character = text_next(&text);
        text_add_character(&visible, character == '\n' ? character : text_visible(character));
    }
    cli_progress_erase();
    fputs(buffer_text(&visible), stdout);
    bool ok = buffer_ok(&visible, error);
    buffer_free(&visible);
    return ok;
}

bool print_dataset(const Dataset *dataset, Error *error) {
    Buffer line = {0};
    buffer_printf(&line, _("'%s' has %d students, %d questions, %d concepts and %lld responses."),
                  dataset->name, dataset->students, dataset->questions, dataset->concepts,
                  (long long)dataset->responses);
    buffer_add(&line, "\n", 1);
    bool ok = buffer_ok(&line, error) && print_lines(line.bytes, error);
    buffer_free(&line);
    return ok;
}
